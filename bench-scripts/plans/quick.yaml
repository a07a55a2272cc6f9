# The default plan. It asks which server to run, and which way to connect to it.
# Every setup is safe to paste: its handlers may block, it serves hundreds of connections, and its queue has a bound.
name: quick
matrix:
  concurrency: 32
  workers: 200
  queue: 1000
  dispatch: workers
  provider-jvm: small
  consumer-jvm: small
cases:
  # Servers are called directly, since a consumer's HTTP hop would hide their differences.
  - path: direct
    payload: [1k, 100k]
    server: [threaded-selector, hsha, netty]
  # It spends a worker on each connection, and a connection in its queue would never be served.
  - path: direct
    payload: [1k, 100k]
    server: thread-pool
    workers: 1000
    queue: 0
  - path: direct
    payload: [1k, 100k]
    server: dubbo
    serialization: [hessian2, fastjson2]
  # Clients are called through the Spring Boot consumer. They hold their connections at the same time.
  - server: threaded-selector
    client: [pooled, per-call, shared-locked, multiplexed]
budget: 85s
