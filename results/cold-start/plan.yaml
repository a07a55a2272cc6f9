name: cold-start
matrix:
  payload: 1k
  shape: string
  driver: builtin
  path: direct
  concurrency: auto
  pipeline: 1
  rate: 500
  stages: none
  abort-on: none
  arrival: poisson
  keep-alive: true
  rtt: 0s
  driver-threads: 1
  driver-timeout: auto
  workload: sum:10000
  idle: 0
  replica: 1
  timeout: 1s
  retries: 0
  consumers: 1
cases:
- target:
    url: thrift://127.0.0.1:{{port}}
    name: thrift
    command: ./rpcbench provider --server "$SERVER" --workload sleep:50ms --workers
      200 --provider-jvm small --port {{port}}
    folder: ../..
    plan-folder: bench-scripts/plans
    env:
    - SERVER=${RPCBENCH_SERVER}
  protocol: binary
- target:
    url: dubbo://127.0.0.1:{{port}}
    name: dubbo
    command: ./rpcbench provider --server "$SERVER" --workload sleep:50ms --workers
      200 --provider-jvm small --port {{port}}
    folder: ../..
    plan-folder: bench-scripts/plans
    env:
    - SERVER=${RPCBENCH_SERVER_2}
  serialization: hessian2
forks: 1
rounds: 1
duration: auto
warmup: auto
warmup-cap: 120s
seed: 206245781
