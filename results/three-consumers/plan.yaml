name: three-consumers
matrix:
  server: threaded-selector
  defaults: tuned
  payload: 1k
  shape: string
  driver: builtin
  path: direct
  concurrency: 2
  pipeline: 1
  rate: none
  stages: none
  abort-on: none
  keep-alive: true
  rtt: 0s
  driver-threads: 1
  driver-timeout: auto
  workload: sum:10000
  threads: platform
  workers: 64
  queue: 1000
  selectors: 2
  backlog: 1024
  protocol: binary
  idle: 0
  leak: none
  provider-jvm: small
  provider-java: inherited
  provider-open-files: inherited
  outage: none
  replica: 1
  timeout: 5s
  retries: 0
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
seed: 54727638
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
