name: dubbo-models
matrix:
  server: dubbo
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
  selectors: 2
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
- workload: sum:10000
  dubbo-dispatcher: all
  dubbo-pool: fixed
  threads: platform
  workers: 64
  queue: 1000
  serialization: hessian2
- workload: sum:10000
  dubbo-dispatcher: direct
  serialization: hessian2
- workload: sum:10000
  dubbo-dispatcher: message
  dubbo-pool: fixed
  threads: platform
  workers: 64
  queue: 1000
  serialization: hessian2
- workload: sum:10000
  dubbo-dispatcher: execution
  dubbo-pool: fixed
  threads: platform
  workers: 64
  queue: 1000
  serialization: hessian2
- workload: sum:10000
  dubbo-dispatcher: connection
  dubbo-pool: fixed
  threads: platform
  workers: 64
  queue: 1000
  serialization: hessian2
- workload: sum:10000
  dubbo-dispatcher: all
  dubbo-pool: fixed
  threads: platform
  workers: 64
  queue: 1000
  serialization: fastjson2
- workload: sum:10000
  dubbo-dispatcher: direct
  serialization: fastjson2
- workload: sleep:5ms
  dubbo-dispatcher: all
  dubbo-pool: fixed
  threads: platform
  workers: 64
  queue: 1000
  serialization: hessian2
- workload: sleep:5ms
  dubbo-dispatcher: all
  dubbo-pool: eager
  threads: platform
  workers: 64
  queue: 1000
  serialization: hessian2
- workload: sleep:5ms
  dubbo-dispatcher: all
  dubbo-pool: cached
  threads: platform
  workers: 64
  queue: 0
  serialization: hessian2
- workload: sleep:5ms
  dubbo-dispatcher: all
  dubbo-pool: limited
  threads: platform
  workers: 64
  queue: 0
  serialization: hessian2
- workload: sleep:5ms
  dubbo-dispatcher: direct
  serialization: hessian2
- workload: sleep:5ms
  dubbo-dispatcher: direct
  serialization: fastjson2
- workload: sleep:5ms
  dubbo-dispatcher: all
  dubbo-pool: fixed
  threads: platform
  workers: 64
  queue: 1000
  serialization: fastjson2
forks: 1
rounds: auto
within: 5%
budget: 90s
slice: auto
duration: auto
warmup: auto
warmup-cap: 120s
seed: 2038392093
