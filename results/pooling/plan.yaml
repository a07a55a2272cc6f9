name: pooling
matrix:
  defaults: tuned
  payload: 1k
  shape: string
  driver: builtin
  path: consumer
  concurrency: 20
  pipeline: 1
  rate: none
  stages: none
  abort-on: none
  keep-alive: true
  rtt: 0s
  driver-threads: 1
  driver-timeout: auto
  workload: sum:10000
  selectors: 2
  backlog: 1024
  protocol: binary
  idle: 0
  leak: none
  provider-jvm: g1-2g
  provider-java: inherited
  provider-open-files: inherited
  outage: none
  replica: 1
  timeout: 5s
  retries: 0
  source-ports: all
  consumer-threads: 200
  consumer-jvm: g1-4g
  consumer-open-files: inherited
  consumers: 1
  providers: 1
cases:
- server: threaded-selector
  client: pooled
  threads: platform
  workers: 64
  queue: 1000
  pool-size: 64
  pool-wait: 5s
  min-idle: 0
  validate: false
- server: threaded-selector
  client: per-call
  threads: platform
  workers: 64
  queue: 1000
- server: threaded-selector
  client: thread-local
  threads: platform
  workers: 64
  queue: 1000
- server: threaded-selector
  client: shared-locked
  threads: platform
  workers: 64
  queue: 1000
  pool-wait: 5s
- server: threaded-selector
  client: multiplexed
  threads: platform
  workers: 64
  queue: 1000
  connections: 1
- server: netty
  client: pooled
  dispatch: event-loop
  pool-size: 64
  pool-wait: 5s
  min-idle: 0
  validate: false
- server: netty
  client: per-call
  dispatch: event-loop
- server: netty
  client: thread-local
  dispatch: event-loop
- server: netty
  client: shared-locked
  dispatch: event-loop
  pool-wait: 5s
- server: netty
  client: multiplexed
  dispatch: event-loop
  connections: 1
forks: 1
rounds: auto
within: 5%
budget: 40s
slice: auto
compare:
- client
duration: auto
warmup: auto
warmup-cap: 120s
seed: 956079101
