# What idle connections cost each server model, and what they do to the latency of live calls.
name: hold
matrix:
  path: direct
  provider-jvm: small
  workload: none
  rate: 1000
cases:
  - server: [nonblocking, hsha, threaded-selector, netty, dubbo, triple]
    idle: [0, 5000, 15000]
  # A thread for each connection.
  - {server: thread-pool, workers: 4100, idle: [0, 4000]}
rounds: 3
