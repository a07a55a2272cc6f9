# Each server model at a few worker counts, ranked at its best. The direct path keeps the HTTP hop from hiding them.
name: server-models
matrix:
  path: direct
  concurrency: 32
  provider-jvm: small
cases:
  - {server: [threaded-selector, hsha], workers: [2, 8, 64]}
  - {server: [dubbo, triple], workers: [4, 64]}
  # It spends a worker on each connection, so with fewer than 32 some would never be served.
  - {server: thread-pool, workers: [32, 64]}
  - {server: nonblocking}
  - {server: netty, dispatch: [event-loop, workers], workers: 8}
budget: 90s
