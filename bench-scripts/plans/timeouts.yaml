# Workers, service time and the callers' time-out, with what queueing predicts beside what was measured.
name: timeouts
matrix:
  path: direct
  server: hsha
  provider-jvm: small
  concurrency: 100
  workers: [10, 40, 200]
  workload: ["sleep:50ms", "sleep:100ms"]
  timeout: [80ms, 400ms, 2s]
rounds: 3
warmup-cap: 20s
