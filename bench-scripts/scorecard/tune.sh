# shellcheck shell=bash disable=SC2154
# What should I change, and what will I gain?

# tune_orders POOL: tunes an order service that holds a connection while it waits 20 ms for the stock service.
tune_orders() {
  example database stock --stock.delay=20ms
  orders_command+=" --orders.remote-call-in-transaction=true"
  orders_flags=(--url 'dubbo://127.0.0.1:{{port}}' "${find_orders[@]}")
  local began=$SECONDS
  "$rpcbench" tune "$orders_command --orders.pool=$1" "${orders_flags[@]}" --out run --json tune.json
  tune_seconds=$((SECONDS - began))
  summary="$(jq -r .summary tune.json) That took $tune_seconds s."
}

# The stock service has 64 threads, so the best pool is about that size, or twice it. The advised one is measured beside both.
row_tune_small_pool() {
  tune_orders 2
  local pool share
  pool=$(jq -r '.best["spring.datasource.hikari.maximum-pool-size"] // 2' tune.json)
  "$rpcbench" run "$orders_command --orders.pool={{pool}}" "${orders_flags[@]}" --set "pool=$pool,64,128" \
    -c 160 --set rounds=8 --warmup 100s --out pools
  share=$(jq '[.cells[].throughput] | 100 * .[0] / max | floor' pools/summary.json)
  judge "$summary It carries $share% of the best pool's load." "$(jq -n "$share >= 90 and $tune_seconds <= 900")"
}

row_tune_well_set() {
  tune_orders 128
  judge "$summary" "$(jq '.verdict == "keep"' tune.json)"
}
