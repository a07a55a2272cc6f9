# The default plan. It asks which server to run, and which way to connect to it.
name: quick
matrix:
  concurrency: 32
  provider-jvm: small
  consumer-jvm: small
cases:
  # Servers are called directly, since a consumer's HTTP hop would hide their differences.
  - path: direct
    payload: [1k, 100k]
    server: [threaded-selector, nonblocking, hsha, thread-pool, netty]
  - path: direct
    payload: [1k, 100k]
    server: dubbo
    serialization: [hessian2, fastjson2]
  # Clients are called through the Spring Boot consumer. They hold their connections at the same time.
  - server: threaded-selector
    client: [pooled, per-call, shared-locked, multiplexed]
budget: 85s
