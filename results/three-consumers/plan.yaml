name: three-consumers
matrix:
  server: threaded-selector
  payload: 1k
  shape: string
  driver: builtin
  path: direct
  concurrency: 2
  pipeline: 1
  rate: none
  keep-alive: true
  driver-threads: 1
  driver-timeout: auto
  workload: sum:10000
  workers: 64
  queue: unbounded
  selectors: 2
  backlog: 1024
  protocol: binary
  idle: 0
  leak: none
  provider-jvm: small
  provider-open-files: inherited
  outage: none
  replica: 1
  timeout: 5s
  source-ports: all
  providers: 1
cases:
- consumers: 1
- consumers: 2
- consumers: 3
forks: 1
rounds: 6
duration: auto
warmup: auto
warmup-cap: 120s
seed: 406154
hosts:
  providers:
  - ssh: host1
    cpus: '0'
  consumers:
  - ssh: host2
    cpus: '1'
  - ssh: host3
    cpus: '1'
  - ssh: host4
    cpus: '1'
