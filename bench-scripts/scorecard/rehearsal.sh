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

# For the JVMs that share the callers' core. An optimising compiler would fill it, and calls would time out on their way.
quick_compiler=-XX:TieredStopAtLevel=1

# The order service gets one core, and all else the other, so that its callers take no CPU from it. It then fails a cold start at 800 calls/s.
orders_on_own_core() {
  taskset -cp 1 $BASHPID
  JAVA_OPTS=$quick_compiler example database stock
  orders_command="taskset -c 0 $orders_command"
  orders_flags=(--url 'dubbo://127.0.0.1:{{port}}' "${find_orders[@]}" --slo 'p99<500ms')
}

# One start can fail three times as many calls as the next. So the rehearsal and Dubbo's own consumer load the same three starts, each with half of the
# calls and no retries. An earlier start warms that consumer and the stock service.
row_cold_start() {
  orders_on_own_core
  local row=$BASHPID port service rehearsal ours theirs
  port=$(free_port)
  echo "127.0.0.1:$port" >addresses
  JAVA_OPTS=$quick_compiler "$start" driver --driver.rate=400 --driver.mix=find --driver.duration=2m --driver.retries=0 --driver.starts=4 \
    < <(tail --pid $row -s 0.1 -f addresses) >driver.log &
  sh -c "exec ${orders_command/\{\{port\}\}/$port}" >orders.log 2>&1 &
  service=$!
  until grep -q '^{' driver.log; do
    kill -0 $service
    sleep 0.5
  done
  kill -KILL $service
  "$rpcbench" rehearse "echo 127.0.0.1:{{port}} >>addresses; exec $orders_command" "${orders_flags[@]}" --rate 400 --out run >run.log 2>&1 &
  rehearsal=$!
  # The search for a cure is another row's.
  until [ "$(grep -c 'SIGTERM lost' run.log)" = 3 ]; do
    kill -0 $rehearsal
    sleep 0.5
  done
  kill $rehearsal
  wait $rehearsal || true
  ours=$(jq -c '[.start.each[].failed]' run/summary.json)
  theirs=$(grep '^{' driver.log | jq -sc '[.[1:][].failed]')
  judge "three cold starts failed $ours calls; for Dubbo's own consumer, $theirs" \
    "($theirs | add) as \$known | \$known > 0 and (($ours | add) / \$known - 1 | fabs) <= 0.25"
}

row_warming() {
  orders_on_own_core
  local calls failed
  rehearse cold "$orders_command" "${orders_flags[@]}" --rate 800
  calls=$(jq .start.warm_calls cold.json)
  if [ "$calls" = null ]; then
    answer undecided "no warming was advised"
    return
  fi
  rehearse warmed "$orders_command" "${orders_flags[@]}" --rate 800 --warm-calls "$calls" --starts 2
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
