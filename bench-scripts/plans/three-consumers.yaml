# One provider host and up to three consumer hosts. These names are those of bench-scripts/lab.sh; use --hosts for your own.
name: three-consumers
matrix:
  queue: 1000
  path: direct
  concurrency: 2
  consumers: [1, 2, 3]
  provider-jvm: small
hosts:
  providers: [{ssh: host1, cpus: 0}]
  consumers: [{ssh: host2, cpus: 1}, {ssh: host3, cpus: 1}, {ssh: host4, cpus: 1}]
rounds: 6
