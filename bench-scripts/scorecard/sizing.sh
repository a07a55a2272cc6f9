# shellcheck shell=bash disable=SC2154
# How large should the pool be, and how much will the service carry?

# pools FOLDER FLAG...: prints the throughput with 40 database connections over that with 10.
pools() {
  "$rpcbench" run plan.yaml --out "$@" >&2
  jq '[.cells[].throughput] | .[1] / .[0]' "$1/summary.json"
}

row_pool_size() {
  example database stock --stock.delay=20ms
  cat >plan.yaml <<PLAN
launch:
  command: >-
    $orders_command --orders.remote-call-in-transaction=true --orders.pool={{pool}}
  options: {pool: [10, 40]}
target: {url: 'dubbo://127.0.0.1:{{port}}', api-jar: '${api[1]}', interface: ${api[3]}, method: find, data: [42]}
PLAN
  local found known
  found=$(pools default)
  known=$(pools picked --set concurrency=64)
  judge "$(printf 'a pool of 40 carries %.2f times what one of 10 does; 64 callers find %.2f' "$found" "$known")" \
    "$found / $known | . > 0.9 and . < 1.1"
}

row_capacity_holds() {
  example database stock orders --stock.delay=20ms --orders.remote-call-in-transaction=true
  "$rpcbench" capacity "dubbo://$orders_address" "${find_orders[@]}" --slo 'p99<100ms,errors<0.1%' --out run --json capacity.json || true
  local rate held
  rate=$(jq .rate capacity.json)
  if [ "$(jq -n "$rate > 0")" != true ]; then
    answer undecided "no rate met the objective"
    return
  fi
  # Dubbo's consumer is slow while it is cold, and at this rate the backlog takes a while to drain.
  held=$("$start" driver "--driver.orders=$orders_address" "--driver.rate=$rate" --driver.mix=find --driver.warmup=60s --driver.duration=2m | tail -n 1)
  judge "at $rate/s, Dubbo's own consumer saw $held" "$held | .p99_ms < 100 and .failed < .ok / 1000"
}
