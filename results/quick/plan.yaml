name: quick
matrix:
  shape: string
  driver: builtin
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
  payload: 1k
  path: direct
  workers: 64
  queue: unbounded
  selectors: 2
  backlog: 1024
  protocol: binary
- server: nonblocking
  payload: 1k
  path: direct
  backlog: 1024
  protocol: binary
- server: hsha
  payload: 1k
  path: direct
  workers: 64
  queue: unbounded
  backlog: 1024
  protocol: binary
- server: thread-pool
  payload: 1k
  path: direct
  workers: 64
  queue: unbounded
  backlog: 1024
  protocol: binary
- server: netty
  payload: 1k
  path: direct
  dispatch: event-loop
  selectors: 2
  backlog: 1024
  protocol: binary
- server: threaded-selector
  payload: 100k
  path: direct
  workers: 64
  queue: unbounded
  selectors: 2
  backlog: 1024
  protocol: binary
- server: nonblocking
  payload: 100k
  path: direct
  backlog: 1024
  protocol: binary
- server: hsha
  payload: 100k
  path: direct
  workers: 64
  queue: unbounded
  backlog: 1024
  protocol: binary
- server: thread-pool
  payload: 100k
  path: direct
  workers: 64
  queue: unbounded
  backlog: 1024
  protocol: binary
- server: netty
  payload: 100k
  path: direct
  dispatch: event-loop
  selectors: 2
  backlog: 1024
  protocol: binary
- server: dubbo
  payload: 1k
  path: direct
  workers: 64
  queue: unbounded
  selectors: 2
  serialization: hessian2
- server: dubbo
  payload: 1k
  path: direct
  workers: 64
  queue: unbounded
  selectors: 2
  serialization: fastjson2
- server: dubbo
  payload: 100k
  path: direct
  workers: 64
  queue: unbounded
  selectors: 2
  serialization: hessian2
- server: dubbo
  payload: 100k
  path: direct
  workers: 64
  queue: unbounded
  selectors: 2
  serialization: fastjson2
- server: threaded-selector
  client: pooled
  payload: 1k
  path: consumer
  workers: 64
  queue: unbounded
  selectors: 2
  backlog: 1024
  protocol: binary
  pool-size: 64
  pool-wait: 5s
  min-idle: 0
  validate: false
  consumer-threads: 200
  consumer-jvm: small
  consumer-open-files: inherited
- server: threaded-selector
  client: per-call
  payload: 1k
  path: consumer
  workers: 64
  queue: unbounded
  selectors: 2
  backlog: 1024
  protocol: binary
  consumer-threads: 200
  consumer-jvm: small
  consumer-open-files: inherited
- server: threaded-selector
  client: shared-locked
  payload: 1k
  path: consumer
  workers: 64
  queue: unbounded
  selectors: 2
  backlog: 1024
  protocol: binary
  pool-wait: 5s
  consumer-threads: 200
  consumer-jvm: small
  consumer-open-files: inherited
- server: threaded-selector
  client: multiplexed
  payload: 1k
  path: consumer
  workers: 64
  queue: unbounded
  selectors: 2
  backlog: 1024
  protocol: binary
  connections: 1
  consumer-threads: 200
  consumer-jvm: small
  consumer-open-files: inherited
forks: 1
rounds: auto
within: 5%
budget: 85s
slice: auto
duration: auto
warmup: auto
warmup-cap: 120s
seed: 483865
