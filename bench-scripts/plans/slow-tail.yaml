# One call in a hundred is slow. Which servers and clients let it hold up the rest?
name: slow-tail
matrix:
  queue: 1000
  workload: "sleep:5ms,1%:500ms"
  rate: 50
  concurrency: 50
  provider-jvm: small
  consumer-jvm: small
cases:
  - server: [threaded-selector, nonblocking, dubbo]
  - {server: thread-pool, workers: 1000, queue: 0}
  - {server: threaded-selector, client: [multiplexed, shared-locked]}
  - {server: netty, client: multiplexed, reply-order: [in-order, any]}
rounds: 3
