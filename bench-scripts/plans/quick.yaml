# The default plan. It asks which server to run and how to connect to it, under conditions in which the answers differ.
name: quick
matrix:
  workers: 200
  queue: 1000
  provider-jvm: small
  consumer-jvm: small
  concurrency: 32
cases:
  # Servers are called directly, since a consumer's HTTP hop would hide their differences.
  # One of them runs handlers on its I/O threads, to show what that gains and where it breaks.
  - path: direct
    server: &servers [threaded-selector, hsha, netty, dubbo]
    dispatch: &dispatch [workers, event-loop]
    serialization: &serializations [hessian2, fastjson2]
  - {path: direct, server: *servers, dispatch: *dispatch, serialization: *serializations, payload: 100k, workload: [sum:10000, sleep:5ms]}
  - {path: direct, server: *servers, dispatch: *dispatch, serialization: *serializations, concurrency: 400, workload: [sum:10000, sleep:5ms]}
  # This server spends a worker on each connection, and a connection in its queue would never be served.
  - {path: direct, server: thread-pool, workers: 1000, queue: 0}
  - {path: direct, server: thread-pool, workers: 1000, queue: 0, payload: 100k, workload: [sum:10000, sleep:5ms]}
  - {path: direct, server: thread-pool, workers: 1000, queue: 0, concurrency: 400, workload: [sum:10000, sleep:5ms]}
  # Clients are called through the Spring Boot consumer. netty runs the calls of one connection at once; threaded-selector does not.
  - server: threaded-selector
    client: &clients [pooled, per-call, shared-locked, multiplexed]
  - {server: [threaded-selector, netty], dispatch: workers, client: *clients, workload: sleep:5ms, rtt: 2ms}
compare: client
budget: 90s
