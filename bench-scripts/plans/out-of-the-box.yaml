# What changing each library's defaults gains, when the handler blocks. Each setup runs as shipped, and then with one change.
name: out-of-the-box
matrix:
  defaults: library
  path: direct
  workload: sleep:10ms
  concurrency: 32
  provider-jvm: small
  consumer-jvm: small
cases:
  - {server: [hsha, threaded-selector, thread-pool]}
  - {server: [hsha, threaded-selector], workers: 64}
  - {server: [hsha, thread-pool], backlog: 1024}
  - {server: threaded-selector, selectors: 4}
  # Dubbo's 200 threads run out only with more calls in flight than that.
  - {server: dubbo, workload: "sleep:50ms", concurrency: 256}
  - {server: dubbo, workload: "sleep:50ms", concurrency: 256, workers: 512}
  - {server: dubbo, workload: "sleep:50ms", concurrency: 256, queue: 256}
  # The client's pool, before a server that has enough workers.
  - {server: threaded-selector, workers: 64, path: consumer}
  - {server: threaded-selector, workers: 64, path: consumer, pool-size: 64}
  - {server: threaded-selector, workers: 64, path: consumer, min-idle: 8}
rounds: auto
budget: 90s
