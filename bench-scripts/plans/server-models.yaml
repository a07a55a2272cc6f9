# Each server model at a few worker counts, ranked at its best. The direct path keeps the HTTP hop from hiding them.
name: server-models
matrix:
  queue: 1000
  path: direct
  concurrency: 32
  provider-jvm: small
cases:
  - {server: [threaded-selector, hsha], workers: [2, 8, 64]}
  - {server: [dubbo, triple], workers: [4, 64]}
  # It spends a worker on each connection, and a connection in its queue would never be served.
  - {server: thread-pool, workers: 1000, queue: 0}
  - {server: nonblocking}
  - {server: netty, dispatch: [event-loop, workers], workers: 8}
budget: 90s
