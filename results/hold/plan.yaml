name: hold
matrix:
  payload: 1k
  shape: string
  driver: builtin
  path: direct
  concurrency: 10
  pipeline: 1
  rate: 1000
  arrival: even
  keep-alive: true
  driver-threads: 1
  driver-timeout: auto
  workload: none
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
- server: nonblocking
  backlog: 1024
  protocol: binary
  idle: 0
- server: nonblocking
  backlog: 1024
  protocol: binary
  idle: 5000
- server: nonblocking
  backlog: 1024
  protocol: binary
  idle: 15000
- server: hsha
  workers: 64
  queue: unbounded
  backlog: 1024
  protocol: binary
  idle: 0
- server: hsha
  workers: 64
  queue: unbounded
  backlog: 1024
  protocol: binary
  idle: 5000
- server: hsha
  workers: 64
  queue: unbounded
  backlog: 1024
  protocol: binary
  idle: 15000
- server: threaded-selector
  workers: 64
  queue: unbounded
  selectors: 2
  backlog: 1024
  protocol: binary
  idle: 0
- server: threaded-selector
  workers: 64
  queue: unbounded
  selectors: 2
  backlog: 1024
  protocol: binary
  idle: 5000
- server: threaded-selector
  workers: 64
  queue: unbounded
  selectors: 2
  backlog: 1024
  protocol: binary
  idle: 15000
- server: netty
  dispatch: event-loop
  selectors: 2
  backlog: 1024
  protocol: binary
  idle: 0
- server: netty
  dispatch: event-loop
  selectors: 2
  backlog: 1024
  protocol: binary
  idle: 5000
- server: netty
  dispatch: event-loop
  selectors: 2
  backlog: 1024
  protocol: binary
  idle: 15000
- server: dubbo
  workers: 64
  queue: unbounded
  selectors: 2
  serialization: hessian2
  idle: 0
- server: dubbo
  workers: 64
  queue: unbounded
  selectors: 2
  serialization: hessian2
  idle: 5000
- server: dubbo
  workers: 64
  queue: unbounded
  selectors: 2
  serialization: hessian2
  idle: 15000
- server: triple
  workers: 64
  queue: unbounded
  selectors: 2
  serialization: hessian2
  idle: 0
- server: triple
  workers: 64
  queue: unbounded
  selectors: 2
  serialization: hessian2
  idle: 5000
- server: triple
  workers: 64
  queue: unbounded
  selectors: 2
  serialization: hessian2
  idle: 15000
- server: thread-pool
  workers: 4100
  queue: unbounded
  backlog: 1024
  protocol: binary
  idle: 0
- server: thread-pool
  workers: 4100
  queue: unbounded
  backlog: 1024
  protocol: binary
  idle: 4000
forks: 1
rounds: 3
duration: auto
warmup: auto
warmup-cap: 120s
seed: 186998
