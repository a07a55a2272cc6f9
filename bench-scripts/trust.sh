#!/usr/bin/env bash
# Checks rpcbench against cases whose answer is known; docs/how-it-works/checks.md has the figures.
# Needs jq, and takes about 4 minutes. Run nothing else meanwhile.
#   trust.sh [stall|rate|killed|stages|abort|workers|overhead]...
set -euo pipefail
# shellcheck source=bench-scripts/measuring.sh
. "$(dirname "$0")/measuring.sh"
[ $# -gt 0 ] || set -- stall rate killed stages abort workers overhead

figure() {
  jq -r "$1" "$work/${2:-load.json}"
}

# Ten seconds at 1,000 requests/s, with any further flags. Returns after the first four, with the generator's id in load.
start_load() {
  : >"$work/load.log"
  "$rpcbench" load "$url" --rate 1000 -d 10s --warmup 3s "$@" --json "$work/load.json" >"$work/load.log" 2>&1 &
  load=$!
  until grep -q ' 4\.0s ' "$work/load.log"; do
    kill -0 $load
    sleep 0.1
  done
}

stall() {
  provider "$rpcbench" provider --server hsha
  start_load
  kill -STOP "$pid" && sleep 1 && kill -CONT "$pid"
  wait $load
  kill "$pid"
  local p95 p99 total
  p95=$(figure '.latency_ms.p95 | round') p99=$(figure '.latency_ms.p99 | round') total=$(figure '.requests.ok + .requests.failed')
  check "a 1 s stall gives p95 $p95 ms and p99 $p99 ms (from the send: $(figure .send_latency_ms.p99) ms), of $total requests" \
    "($p95 / 500 - 1 | fabs) < 0.15 and ($p99 / 900 - 1 | fabs) < 0.1 and $total == 10000"
}

rate() {
  provider "$rpcbench" provider --server hsha
  start_load
  wait $load
  kill "$pid"
  check "asked for 1,000 requests/s, a healthy server returns $(figure .throughput)" "($(figure .throughput) / 1000 - 1 | fabs) <= 0.01"
}

killed() {
  provider "$rpcbench" provider --server hsha
  start_load
  kill -KILL "$pid"
  wait $load 2>/dev/null
  check "with the server killed, $(figure .requests.ok) requests are ok and $(figure .requests.failed) failed" "$(figure '.requests.ok + .requests.failed') == 10000"
}

stages() {
  provider "$rpcbench" provider --server hsha
  "$rpcbench" load "$url" -c 50 --stages '100:3s,100..500:4s,1000:3s' --json "$work/load.json" >"$work/load.log" 2>&1
  kill "$pid"
  local counts
  counts=$(figure '[.stages[].requests.ok] | tojson')
  check "stages that schedule 300, 1,200 and 3,000 requests get $counts replies" \
    "[$counts, [300, 1200, 3000]] | transpose | all((.[0] / .[1] - 1 | fabs) <= 0.01)"
}

abort() {
  provider "$rpcbench" provider --server hsha
  start_load --abort-on 'errors>5%'
  kill -KILL "$pid"
  local began=$EPOCHREALTIME took
  wait $load 2>/dev/null || true
  took=$(jq -n "($EPOCHREALTIME - $began) * 10 | round / 10")
  check "the load has ended $took s after its target began to fail: $(figure .stopped_because)" "$took <= 5 and $(figure .seconds) < 9"
}

workers() {
  plan workers <<'PLAN'
matrix: {server: hsha, path: direct, workload: "sleep:300ms", workers: 10, concurrency: 100, timeout: 10s}
rounds: 1
duration: 20s
PLAN
  local rate finding
  rate=$(figure '.cells[0].throughput' workers/summary.json)
  finding=$(figure '.cells[0].findings[] | select(.id == "provider-workers") | .evidence + "; " + .advice' workers/summary.json)
  check "10 workers at 300 ms carry $rate calls/s: $finding" "($rate / 33 - 1 | fabs) <= 0.05 and ${#finding} > 0"
}

overhead() {
  plan overhead <<<'rounds: 3'
  compile_programs
  local -A nanos
  local sample share
  read -r "nanos[provider]" "nanos[consumer]" sample < <("${JAVA_HOME:+$JAVA_HOME/bin/}java" -cp "$classes" rpcbench.bench.MeterCost)
  for role in provider consumer; do
    # A one-second window takes two samples.
    share=$(figure ".cells[0] | (${nanos[$role]} + 2 * $sample / .throughput) / 10 / .$role.cpu_us_per_call * 100 | round / 100" overhead/summary.json)
    check "the $role's meters take ${nanos[$role]} ns a call and $sample ns a sample: $share% of its $(figure ".cells[0].$role.cpu_us_per_call | round" overhead/summary.json) us" "$share < 3"
  done
}

for name; do
  case $name in
    stall) stall ;; rate) rate ;; killed) killed ;; workers) workers ;;
    stages) stages ;; abort) abort ;; overhead) overhead ;;
    *) echo "error: unknown check $name" >&2; exit 2 ;;
  esac
done
finish
