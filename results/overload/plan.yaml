name: overload
matrix:
  server: netty
  defaults: tuned
  payload: 1k
  shape: string
  driver: builtin
  path: direct
  concurrency: 10
  pipeline: 1
  stages: none
  abort-on: none
  arrival: poisson
  keep-alive: true
  rtt: 0s
  driver-threads: 1
  driver-timeout: auto
  workload: sleep:20ms
  dispatch: workers
  reply-order: in-order
  threads: platform
  workers: 10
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
  source-ports: all
  consumers: 1
  providers: 1
cases:
- queue: unbounded
  max-queue-wait: none
  timeout: 200ms
  retries: 2
- queue: unbounded
  max-queue-wait: none
  timeout: 200ms
  retries: 0
- queue: 20
  max-queue-wait: none
  timeout: 200ms
  retries: 2
- queue: unbounded
  max-queue-wait: none
  timeout: 2s
  retries: 2
- queue: unbounded
  max-queue-wait: 100ms
  timeout: 200ms
  retries: 2
forks: 1
rounds: 1
duration: auto
warmup: auto
warmup-cap: 20s
seed: 313378077
