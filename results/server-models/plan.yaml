name: server-models
matrix:
  defaults: tuned
  payload: 1k
  shape: string
  driver: builtin
  path: direct
  concurrency: 32
  pipeline: 1
  rate: none
  stages: none
  abort-on: none
  keep-alive: true
  rtt: 0s
  driver-threads: 1
  driver-timeout: auto
  workload: sum:10000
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
  consumers: 1
  providers: 1
cases:
- server: threaded-selector
  threads: platform
  workers: 2
  queue: 1000
  selectors: 2
  backlog: 1024
  protocol: binary
- server: threaded-selector
  threads: platform
  workers: 8
  queue: 1000
  selectors: 2
  backlog: 1024
  protocol: binary
- server: threaded-selector
  threads: platform
  workers: 64
  queue: 1000
  selectors: 2
  backlog: 1024
  protocol: binary
- server: hsha
  threads: platform
  workers: 2
  queue: 1000
  backlog: 1024
  protocol: binary
- server: hsha
  threads: platform
  workers: 8
  queue: 1000
  backlog: 1024
  protocol: binary
- server: hsha
  threads: platform
  workers: 64
  queue: 1000
  backlog: 1024
  protocol: binary
- server: dubbo
  dubbo-dispatcher: all
  dubbo-pool: fixed
  threads: platform
  workers: 4
  queue: 1000
  selectors: 2
  serialization: hessian2
- server: dubbo
  dubbo-dispatcher: all
  dubbo-pool: fixed
  threads: platform
  workers: 64
  queue: 1000
  selectors: 2
  serialization: hessian2
- server: triple
  dubbo-pool: fixed
  threads: platform
  workers: 4
  queue: 1000
  selectors: 2
  serialization: hessian2
- server: triple
  dubbo-pool: fixed
  threads: platform
  workers: 64
  queue: 1000
  selectors: 2
  serialization: hessian2
- server: thread-pool
  threads: platform
  workers: 1000
  queue: 0
  backlog: 1024
  protocol: binary
- server: nonblocking
  backlog: 1024
  protocol: binary
- server: netty
  dispatch: event-loop
  selectors: 2
  backlog: 1024
  protocol: binary
- server: netty
  dispatch: workers
  reply-order: in-order
  threads: platform
  workers: 8
  queue: 1000
  max-queue-wait: none
  selectors: 2
  backlog: 1024
  protocol: binary
forks: 1
rounds: auto
within: 5%
budget: 90s
slice: auto
duration: auto
warmup: auto
warmup-cap: 120s
seed: 1233009735
