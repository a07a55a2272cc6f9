# What each way of holding connections costs a Spring Boot consumer.
name: pooling
matrix:
  queue: 1000
  server: [threaded-selector, netty]
  client: [pooled, per-call, thread-local, shared-locked, multiplexed]
  concurrency: 20
compare: client
budget: 40s
