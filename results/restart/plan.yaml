name: restart
matrix:
  defaults: tuned
  payload: 1k
  shape: string
  driver: builtin
  path: consumer
  concurrency: 100
  pipeline: 1
  rate: 500
  stages: none
  abort-on: none
  arrival: poisson
  keep-alive: true
  rtt: 0s
  driver-threads: 1
  driver-timeout: auto
  workload: sleep:20ms
  threads: platform
  workers: 64
  queue: 1000
  selectors: 2
  idle: 0
  leak: none
  provider-jvm: small
  provider-java: inherited
  provider-open-files: inherited
  outage: restart
  replica: 1
  timeout: 5s
  retries: 0
  consumer-threads: 200
  consumer-jvm: small
  consumer-open-files: inherited
  consumers: 1
  providers: 1
cases:
- server: threaded-selector
  client: pooled
  backlog: 1024
  protocol: binary
  pool-size: 64
  pool-wait: 5s
  min-idle: 0
  validate: false
  source-ports: all
- server: threaded-selector
  client: pooled
  backlog: 1024
  protocol: binary
  pool-size: 64
  pool-wait: 5s
  min-idle: 0
  validate: true
  source-ports: all
- server: threaded-selector
  client: per-call
  backlog: 1024
  protocol: binary
  source-ports: all
- server: threaded-selector
  client: thread-local
  backlog: 1024
  protocol: binary
  source-ports: all
- server: threaded-selector
  client: multiplexed
  backlog: 1024
  protocol: binary
  connections: 32
  source-ports: all
- server: dubbo
  client: multiplexed
  dubbo-dispatcher: all
  dubbo-pool: fixed
  serialization: hessian2
  connections: 1
forks: 1
rounds: 3
duration: 12s
warmup: auto
warmup-cap: 120s
seed: 1724179027
