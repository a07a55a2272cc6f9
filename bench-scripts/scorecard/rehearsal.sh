# shellcheck shell=bash disable=SC2154
# What do a start, a stop and a slow dependency cost the callers?

# rehearse NAME COMMAND FLAG...: rehearses into the folder NAME, NAME.json and NAME.log, and prints the exit code.
rehearse() {
  local status=0
  "$rpcbench" rehearse "${@:2}" --out "$1" --json "$1.json" >"$1.log" 2>&1 || status=$?
  echo $status
}

# Starts the database and the stock service. Sets orders, the arguments that rehearse an order service in front of them.
orders_with_stock() {
  example database stock
  orders=("${orders_command/$stock_address/\{\{stock\}\}} $*" --url 'dubbo://127.0.0.1:{{port}}' "${find_orders[@]}"
    --slo 'p99<500ms' --dependency "stock=$stock_address")
}

# The order service gets one core, and all else the other. Its callers then take no CPU from it, whoever they are.
# Sets orders, the arguments that rehearse it, and cold, the stem of the files of a rehearsal that the rows of one scorecard share.
orders_on_own_core() {
  taskset -cp 1 $BASHPID
  example database stock
  orders_command="taskset -c 0 $orders_command"
  orders=("$orders_command" --url 'dubbo://127.0.0.1:{{port}}' "${find_orders[@]}" --slo 'p99<500ms' --rate 800)
  cold=$work/cold
}

# Dubbo's own consumer loads four starts. The first only warms the consumer and the stock service. Like a rehearsal, it makes no retries.
row_cold_start() {
  orders_on_own_core
  local port driver service ours theirs
  port=$(free_port)
  "$start" driver "--driver.orders=127.0.0.1:$port" --driver.rate=800 --driver.mix=find --driver.duration=20s \
    --driver.retries=0 --driver.starts=4 >driver.log &
  driver=$!
  for count in 1 2 3 4; do
    sh -c "exec ${orders_command/\{\{port\}\}/$port}" >"orders-$count.log" 2>&1 &
    service=$!
    until [ "$(grep -c '^{' driver.log)" = $count ]; do
      kill -0 $service && kill -0 $driver
      sleep 0.5
    done
    kill -KILL $service
    wait $service || true
  done
  [ -f "$cold.json" ] || rehearse "$cold" "${orders[@]}"
  ours=$(jq -c '[.start.each[].failed]' "$cold.json")
  theirs=$(grep '^{' driver.log | jq -sc '[.[1:][].failed]')
  judge "three cold starts failed $ours calls; for Dubbo's own consumer, $theirs" \
    "($theirs | add) as \$known | \$known > 0 and (($ours | add) / \$known - 1 | fabs) <= 0.25"
}

row_warming() {
  orders_on_own_core
  local calls failed
  [ -f "$cold.json" ] || rehearse "$cold" "${orders[@]}"
  calls=$(jq .start.warm_calls "$cold.json")
  if [ "$calls" = null ]; then
    answer undecided "no warming was advised"
    return
  fi
  rehearse warmed "${orders[@]}" --warm-calls "$calls" --starts 2
  failed=$(jq -c '[.start.each[].failed]' warmed.json)
  judge "after the advised $calls warming calls, new instances failed $failed" "$failed | add == 0"
}

row_rehearsal_time() {
  orders_with_stock
  local began=$SECONDS seconds
  rehearse run "${orders[@]}" --rate 350
  seconds=$((SECONDS - began))
  judge "it expected $(grep -om1 'about [0-9]*m [0-9]*s' run.log), and took $seconds s" \
    "$seconds <= 900 and $(jq '.dependencies[0].tolerated_delay_ms > 0' run.json)"
}

# stops ABRUPT GRACEFUL FLAG...: rehearses the stop of each command, and judges both.
stops() {
  local flags=("${@:3}" --rate 40 --slo 'p99<2s' --starts 1 --warm-calls 40) abrupt graceful lost
  abrupt=$(rehearse abrupt "$1" "${flags[@]}")
  graceful=$(rehearse graceful "$2" "${flags[@]}")
  lost=$(jq -sc 'map(.stop.failed)' abrupt.json graceful.json)
  judge "an abrupt and a graceful stop lost $lost calls, and exited $abrupt and $graceful" \
    "$lost | .[0] > 0 and .[1] == 0 and $abrupt == 1 and $graceful == 0"
}

row_stop_spring_mvc() {
  example stock orders --stock.delay=300ms
  local gateway="'$start' gateway --gateway.port={{port}} --gateway.orders=$orders_address"
  stops "$gateway --server.shutdown=immediate" "$gateway --server.shutdown=graceful" --url 'http://127.0.0.1:{{port}}/orders/42'
}

row_stop_dubbo() {
  example database stock --stock.delay=300ms
  stops "$orders_command --spring.main.register-shutdown-hook=false" "$orders_command" \
    --url 'dubbo://127.0.0.1:{{port}}' "${find_orders[@]}"
}

# A call holds one of 10 connections while it waits. At 200 calls/s it may do so for 50 ms, less the time that it takes anyway.
row_slow_dependency() {
  orders_with_stock --orders.remote-call-in-transaction=true --orders.pool=10
  rehearse run "${orders[@]}" --rate 200 --starts 1 --warm-calls 6000
  local found known
  found=$(jq '.dependencies[0].tolerated_delay_ms' run.json)
  known=$(jq '50 - .cells[0].latency_ms.p50 | round' run.json)
  judge "it tolerates $found ms; Little's law gives $known ms" "($found / $known - 1 | fabs) <= 0.2"
}

# descendants PID
descendants() {
  local child
  for child in $(pgrep -P "$1"); do
    echo "$child"
    descendants "$child"
  done
}

# Prints the ports on which any of these processes listen.
ports_of() {
  ss -Hltnp | grep -E "pid=($(tr ' ' '|' <<<"$*"))," | awk '{print $4}' || true
}

row_rehearsal_killed() {
  orders_with_stock
  "$rpcbench" rehearse "${orders[@]}" --rate 50 --out run >run.log 2>&1 &
  local harness=$! processes ports left
  until grep -q 'ms slower' run.log; do
    kill -0 $harness
    sleep 0.5
  done
  mapfile -t processes < <(descendants $harness)
  ports=$(ports_of "${processes[@]}")
  kill -KILL $harness
  sleep 6
  left=$({ ps -o stat= -p "${processes[*]}" | grep -v Z; ss -Hltn | awk '{print $4}' | grep -xF "$ports"; } | wc -l || true)
  judge "of ${#processes[@]} processes and $(wc -w <<<"$ports") ports, $left were left after kill -9" \
    "$left == 0 and $(wc -w <<<"$ports") >= 2"
}

row_readme_jobs() {
  local jobs
  jobs=$(sed -n '1,/^## /p' "$checkout/README.md" | grep -oE '^\./rpcbench (run|versus|rehearse)' | sort -u | wc -l)
  judge "the README leads with $jobs of the 3 jobs, in $(wc -l <"$checkout/README.md") lines" "$jobs == 3"
}
