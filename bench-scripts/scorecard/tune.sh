# shellcheck shell=bash disable=SC2154
# What should I change, and what will I gain?

# The order service holds a connection while it waits 20 ms for the stock service.
slow_stock() {
  example database stock --stock.delay=20ms
  orders_command+=" --orders.remote-call-in-transaction=true"
  orders=(--url 'dubbo://127.0.0.1:{{port}}' "${find_orders[@]}")
}

# Of the pools 32, 64, 128 and 200, on two cores, none carries clearly more than this one.
best_pool=64

# The gate must then rule out that tune's settings lose over 10% against the best pool.
row_tune_small_pool() {
  slow_stock
  "$rpcbench" tune "$orders_command --orders.pool=2" "${orders[@]}" --out run --json tune.json
  local summary pool
  summary=$(jq -r .summary tune.json)
  pool=$(jq -r '.best["spring.datasource.hikari.maximum-pool-size"] // 2' tune.json)
  judge "$summary" "$(jq -n "$pool >= $best_pool")"
}

row_tune_well_set() {
  slow_stock
  "$rpcbench" tune "$orders_command --orders.pool=$best_pool" "${orders[@]}" --out run --json tune.json
  judge "$(jq -r .summary tune.json)" "$(jq '.verdict == "keep"' tune.json)"
}
