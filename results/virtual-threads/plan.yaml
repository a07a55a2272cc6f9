name: virtual-threads
matrix:
  defaults: tuned
  payload: 1k
  shape: string
  driver: builtin
  path: direct
  pipeline: 1
  rate: none
  stages: none
  abort-on: none
  keep-alive: true
  rtt: 0s
  driver-threads: 1
  driver-timeout: auto
  idle: 0
  leak: none
  provider-jvm: small
  provider-java: /usr/lib/jvm/temurin-25-jdk-amd64
  provider-open-files: inherited
  outage: none
  replica: 1
  timeout: 5s
  retries: 0
  source-ports: all
  consumers: 1
  providers: 1
cases:
- server: netty
  concurrency: 50
  workload: cpu:50us
  dispatch: workers
  reply-order: in-order
  threads: platform
  workers: 200
  queue: 1000
  max-queue-wait: none
  selectors: 2
  backlog: 1024
  protocol: binary
- server: dubbo
  concurrency: 50
  workload: cpu:50us
  dubbo-dispatcher: all
  dubbo-pool: fixed
  threads: platform
  workers: 200
  queue: 1000
  selectors: 2
  serialization: hessian2
- server: netty
  concurrency: 50
  workload: sleep:20ms
  dispatch: workers
  reply-order: in-order
  threads: platform
  workers: 200
  queue: 1000
  max-queue-wait: none
  selectors: 2
  backlog: 1024
  protocol: binary
- server: netty
  concurrency: 1000
  workload: sleep:20ms
  dispatch: workers
  reply-order: in-order
  threads: platform
  workers: 200
  queue: 1000
  max-queue-wait: none
  selectors: 2
  backlog: 1024
  protocol: binary
- server: dubbo
  concurrency: 50
  workload: sleep:20ms
  dubbo-dispatcher: all
  dubbo-pool: fixed
  threads: platform
  workers: 200
  queue: 1000
  selectors: 2
  serialization: hessian2
- server: dubbo
  concurrency: 1000
  workload: sleep:20ms
  dubbo-dispatcher: all
  dubbo-pool: fixed
  threads: platform
  workers: 200
  queue: 1000
  selectors: 2
  serialization: hessian2
- server: thread-pool
  concurrency: 50
  workload: cpu:50us
  threads: platform
  workers: 2000
  queue: 0
  backlog: 1024
  protocol: binary
- server: thread-pool
  concurrency: 50
  workload: sleep:20ms
  threads: platform
  workers: 2000
  queue: 0
  backlog: 1024
  protocol: binary
- server: thread-pool
  concurrency: 1000
  workload: sleep:20ms
  threads: platform
  workers: 2000
  queue: 0
  backlog: 1024
  protocol: binary
- server: netty
  concurrency: 50
  workload: cpu:50us
  dispatch: workers
  reply-order: in-order
  threads: virtual
  workers: unbounded
  queue: unbounded
  max-queue-wait: none
  selectors: 2
  backlog: 1024
  protocol: binary
- server: dubbo
  concurrency: 50
  workload: cpu:50us
  dubbo-dispatcher: all
  threads: virtual
  selectors: 2
  serialization: hessian2
- server: thread-pool
  concurrency: 50
  workload: cpu:50us
  threads: virtual
  workers: unbounded
  queue: unbounded
  backlog: 1024
  protocol: binary
- server: netty
  concurrency: 50
  workload: sleep:20ms
  dispatch: workers
  reply-order: in-order
  threads: virtual
  workers: unbounded
  queue: unbounded
  max-queue-wait: none
  selectors: 2
  backlog: 1024
  protocol: binary
- server: netty
  concurrency: 1000
  workload: sleep:20ms
  dispatch: workers
  reply-order: in-order
  threads: virtual
  workers: unbounded
  queue: unbounded
  max-queue-wait: none
  selectors: 2
  backlog: 1024
  protocol: binary
- server: dubbo
  concurrency: 50
  workload: sleep:20ms
  dubbo-dispatcher: all
  threads: virtual
  selectors: 2
  serialization: hessian2
- server: dubbo
  concurrency: 1000
  workload: sleep:20ms
  dubbo-dispatcher: all
  threads: virtual
  selectors: 2
  serialization: hessian2
- server: thread-pool
  concurrency: 50
  workload: sleep:20ms
  threads: virtual
  workers: unbounded
  queue: unbounded
  backlog: 1024
  protocol: binary
- server: thread-pool
  concurrency: 1000
  workload: sleep:20ms
  threads: virtual
  workers: unbounded
  queue: unbounded
  backlog: 1024
  protocol: binary
forks: 1
rounds: auto
within: 5%
budget: 80s
slice: auto
compare:
- threads
duration: auto
warmup: auto
warmup-cap: 120s
seed: 1426124003
