# Dubbo's own dispatchers, thread pools and serialisations, for a handler that computes and for one that blocks.
name: dubbo-models
matrix:
  server: dubbo
  dubbo-dispatcher: all
  dubbo-pool: fixed
  queue: 1000
  path: direct
  concurrency: 32
  provider-jvm: small
cases:
  - {workload: "sum:10000", dubbo-dispatcher: [all, direct, message, execution, connection]}
  - {workload: "sum:10000", serialization: fastjson2, dubbo-dispatcher: [all, direct]}
  - {workload: "sleep:5ms", dubbo-pool: [fixed, eager]}
  # These pools add a thread only when their queue is full.
  - {workload: "sleep:5ms", dubbo-pool: [cached, limited], queue: 0}
  - {workload: "sleep:5ms", dubbo-dispatcher: direct, serialization: [hessian2, fastjson2]}
  - {workload: "sleep:5ms", serialization: fastjson2}
rounds: auto
budget: 90s
