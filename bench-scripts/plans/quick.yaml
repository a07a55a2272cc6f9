# The default plan: a first comparison in a few minutes, on a laptop.
name: quick
matrix:
  client: pooled
  provider-jvm: small
  consumer-jvm: small
cases:
  - server: [threaded-selector, nonblocking, hsha, thread-pool, netty, dubbo]
    payload: [1k, 100k]
  - {server: threaded-selector, client: per-call}
rounds: 6
duration: 500ms
