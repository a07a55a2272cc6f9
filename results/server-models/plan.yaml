name: server-models
matrix:
  payload: 1k
  shape: string
  driver: builtin
  path: direct
  concurrency: 32
  pipeline: 1
  rate: none
  keep-alive: true
  driver-threads: 1
  driver-timeout: auto
  workload: sum:10000
  idle: 0
  leak: none
  provider-jvm: small
  provider-open-files: inherited
  outage: none
  replica: 1
  timeout: 5s
  source-ports: all
  consumers: 1
  providers: 1
cases:
- server: threaded-selector
  workers: 2
  queue: unbounded
  selectors: 2
  backlog: 1024
  protocol: binary
- server: threaded-selector
  workers: 8
  queue: unbounded
  selectors: 2
  backlog: 1024
  protocol: binary
- server: threaded-selector
  workers: 64
  queue: unbounded
  selectors: 2
  backlog: 1024
  protocol: binary
- server: hsha
  workers: 2
  queue: unbounded
  backlog: 1024
  protocol: binary
- server: hsha
  workers: 8
  queue: unbounded
  backlog: 1024
  protocol: binary
- server: hsha
  workers: 64
  queue: unbounded
  backlog: 1024
  protocol: binary
- server: dubbo
  workers: 4
  queue: unbounded
  selectors: 2
  serialization: hessian2
- server: dubbo
  workers: 64
  queue: unbounded
  selectors: 2
  serialization: hessian2
- server: triple
  workers: 4
  queue: unbounded
  selectors: 2
  serialization: hessian2
- server: triple
  workers: 64
  queue: unbounded
  selectors: 2
  serialization: hessian2
- server: thread-pool
  workers: 32
  queue: unbounded
  backlog: 1024
  protocol: binary
- server: thread-pool
  workers: 64
  queue: unbounded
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
  workers: 8
  queue: unbounded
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
seed: 389732
