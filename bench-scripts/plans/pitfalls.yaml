# Provokes each classic failure, safely and without root, beside healthy cells. Its rates mean nothing.
name: pitfalls
matrix:
  provider-jvm: small
  consumer-jvm: small
  workload: none
  timeout: 500ms
cases:
  # Healthy.
  - {client: pooled}
  - {client: per-call}
  # provider-down
  - {outage: down}
  # out-of-sequence: one Thrift client, shared by all threads
  - {client: shared-unsafe}
  # ports: each closed socket keeps its port for a minute
  - {client: per-call, source-ports: 200}
  # open-files, on the provider's side and then on the consumer's
  - {path: direct, provider-open-files: 200, concurrency: 300}
  - {client: thread-local, consumer-open-files: 256, concurrency: 110, workload: "sleep:50ms", workers: 200}
  # accept-queue: connections arrive faster than this server takes them
  - {path: direct, server: simple, keep-alive: false, backlog: 1, concurrency: 30, workload: "sleep:5ms"}
  # past-knee: the second has more concurrency, and only more latency
  - {path: direct, server: hsha, workers: 4, workload: "sleep:10ms", concurrency: [8, 64]}
rounds: 3
duration: 1s
warmup: 1s
