# Which cure keeps a burst from becoming an overload that never ends? Each setup can carry 500 calls a second.
# This plan is for a search, which takes about 20 minutes:
#   ./rpcbench capacity overload --slo 'p99<100ms' --survive 1s
name: overload
matrix:
  path: direct
  server: netty
  provider-jvm: small
  workers: 10
  workload: "sleep:20ms"
  timeout: 200ms
  retries: 2
cases:
  - {} # no cure
  - {retries: 0}
  - {queue: 20}
  - {timeout: 2s}
  - {max-queue-wait: 100ms}
warmup-cap: 20s
