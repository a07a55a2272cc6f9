name: timeouts
matrix:
  server: hsha
  payload: 1k
  shape: string
  driver: builtin
  path: direct
  concurrency: 100
  pipeline: 1
  rate: none
  keep-alive: true
  driver-threads: 1
  driver-timeout: auto
  queue: unbounded
  backlog: 1024
  protocol: binary
  idle: 0
  leak: none
  provider-jvm: small
  provider-open-files: inherited
  outage: none
  replica: 1
  source-ports: all
  consumers: 1
  providers: 1
cases:
- workload: sleep:50ms
  workers: 10
  timeout: 80ms
- workload: sleep:50ms
  workers: 10
  timeout: 400ms
- workload: sleep:50ms
  workers: 10
  timeout: 2s
- workload: sleep:100ms
  workers: 10
  timeout: 80ms
- workload: sleep:100ms
  workers: 10
  timeout: 400ms
- workload: sleep:100ms
  workers: 10
  timeout: 2s
- workload: sleep:50ms
  workers: 40
  timeout: 80ms
- workload: sleep:50ms
  workers: 40
  timeout: 400ms
- workload: sleep:50ms
  workers: 40
  timeout: 2s
- workload: sleep:100ms
  workers: 40
  timeout: 80ms
- workload: sleep:100ms
  workers: 40
  timeout: 400ms
- workload: sleep:100ms
  workers: 40
  timeout: 2s
- workload: sleep:50ms
  workers: 200
  timeout: 80ms
- workload: sleep:50ms
  workers: 200
  timeout: 400ms
- workload: sleep:50ms
  workers: 200
  timeout: 2s
- workload: sleep:100ms
  workers: 200
  timeout: 80ms
- workload: sleep:100ms
  workers: 200
  timeout: 400ms
- workload: sleep:100ms
  workers: 200
  timeout: 2s
forks: 1
rounds: 3
duration: auto
warmup: auto
warmup-cap: 20s
seed: 214590
