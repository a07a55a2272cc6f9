name: ab-classic
matrix:
  shape: string
  driver: ab
  path: consumer
  pipeline: 1
  rate: none
  keep-alive: false
  driver-timeout: auto
  workload: sum:10000
  workers: 64
  queue: unbounded
  selectors: 2
  idle: 0
  leak: none
  provider-jvm: g1-2g
  provider-open-files: inherited
  outage: none
  replica: 1
  timeout: 5s
  consumer-threads: 200
  consumer-jvm: g1-4g
  consumer-open-files: inherited
  consumers: 1
  providers: 1
cases:
- server: threaded-selector
  client: pooled
  payload: 1k
  concurrency: 10
  backlog: 1024
  protocol: binary
  pool-size: 64
  pool-wait: 5s
  min-idle: 0
  validate: false
  source-ports: all
- server: threaded-selector
  client: pooled
  payload: 100k
  concurrency: 10
  backlog: 1024
  protocol: binary
  pool-size: 64
  pool-wait: 5s
  min-idle: 0
  validate: false
  source-ports: all
- server: threaded-selector
  client: pooled
  payload: 1k
  concurrency: 20
  backlog: 1024
  protocol: binary
  pool-size: 64
  pool-wait: 5s
  min-idle: 0
  validate: false
  source-ports: all
- server: threaded-selector
  client: pooled
  payload: 100k
  concurrency: 20
  backlog: 1024
  protocol: binary
  pool-size: 64
  pool-wait: 5s
  min-idle: 0
  validate: false
  source-ports: all
- server: dubbo
  client: multiplexed
  payload: 1k
  concurrency: 10
  serialization: hessian2
  connections: 1
- server: dubbo
  client: multiplexed
  payload: 100k
  concurrency: 10
  serialization: hessian2
  connections: 1
- server: dubbo
  client: multiplexed
  payload: 1k
  concurrency: 20
  serialization: hessian2
  connections: 1
- server: dubbo
  client: multiplexed
  payload: 100k
  concurrency: 20
  serialization: hessian2
  connections: 1
forks: 1
rounds: auto
within: 5%
budget: 60s
slice: auto
requests: 3000
warmup: auto
warmup-cap: 120s
seed: 263588
