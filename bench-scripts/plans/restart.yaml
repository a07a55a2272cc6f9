# Kills the provider in each trial and starts it again, to see what that costs each client.
name: restart
matrix:
  queue: 1000
  outage: restart
  workload: "sleep:20ms"
  rate: 500
  # Bursts leave recently used connections idle in a pool, and those are the ones that validation finds dead.
  arrival: poisson
  concurrency: 100
  provider-jvm: small
  consumer-jvm: small
cases:
  - {client: pooled, validate: [false, true]}
  - client: [per-call, thread-local]
  - {client: multiplexed, connections: 32}
  - {server: dubbo}
rounds: 3
