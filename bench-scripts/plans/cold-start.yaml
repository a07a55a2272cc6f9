# Starts and stops a Thrift and a Dubbo provider under load, to see what a release of each costs its callers.
name: cold-start
rehearse: p99<200ms
launch:
  folder: ../..
  command: ./rpcbench provider --server "$SERVER" --workload sleep:50ms --workers 200 --provider-jvm small --port {{port}}
target:
  - {name: thrift, url: 'thrift://127.0.0.1:{{port}}', env: {SERVER: netty}}
  - {name: dubbo, url: 'dubbo://127.0.0.1:{{port}}', env: {SERVER: dubbo}}
matrix:
  rate: 500
  timeout: 1s
