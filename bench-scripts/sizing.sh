#!/usr/bin/env bash
# Runs the checks in docs/how-it-works/checks.md. Needs jq, and takes about 50 minutes. Run nothing else meanwhile.
#   sizing.sh [capacity|safe-rate|compare|leak|soak]...
set -euo pipefail
# shellcheck source=bench-scripts/measuring.sh
. "$(dirname "$0")/measuring.sh"
[ $# -gt 0 ] || set -- capacity safe-rate compare leak soak

capacity() {
  provider "$rpcbench" provider --server hsha --workers 10 --workload sleep:20ms
  local began=$SECONDS rate
  "$rpcbench" capacity "$url" --slo 'p99<100ms' --out "$work/capacity" --json "$work/capacity.json" >"$work/run.log" 2>&1
  rate=$(jq .rate "$work/capacity.json")
  check "capacity found $rate/s in $((SECONDS - began)) s" "$rate >= 425 and $rate <= 505 and $((SECONDS - began)) <= 220"
  kill "$pid"
}

# survives LEAST MOST RETRIES PROVIDER_FLAG...
survives() {
  provider "$rpcbench" provider --server netty --workers 10 --workload sleep:20ms "${@:4}"
  local began=$SECONDS out rate
  out=$(mktemp -d -p "$work")
  "$rpcbench" capacity "$url" --slo 'p99<100ms' --timeout 200ms --retries "$3" --survive 1s \
    --out "$out/run" --json "$out/found.json" >"$work/run.log" 2>&1
  rate=$(jq .safe_rate "$out/found.json")
  check "with $3 retries ${*:4}: the safe rate is $rate/s, found in $((SECONDS - began)) s" \
    "$rate > $1 and $rate < $2 and $((SECONDS - began)) < 450"
  kill "$pid"
}

safe_rate() {
  survives 400 505 0
  survives 90 167 2
  survives 400 505 2 --queue 20
  survives 400 505 2 --max-queue-wait 100ms
}

compare() {
  local name status
  for name in base:10000 same:10000 heavy:20000; do
    plan "${name%:*}" <<<"matrix: {path: direct, workload: 'sum:${name#*:}'}"
  done
  for name in same:0 heavy:1; do
    status=0
    "$rpcbench" compare "$work/base" "$work/${name%:*}" >"$work/compare.txt" || status=$?
    check "compare exits $status for the ${name%:*} run: $(grep -E 'calls/s  |handler CPU us  ' "$work/compare.txt" | tr -s ' \n' ' ')" "$status == ${name#*:}"
  done
}

# growth NAME EXPECTED ARGUMENT...
growth() {
  plan "$1" "${@:3}" <"$checkout/bench-scripts/plans/soak.yaml"
  jq -r '.cells[0].trends[] | "  \(.figure): \(.start) to \(.end) \(.unit)"' "$work/$1/summary.json"
  check "$1: growth is $2" "$(jq '.cells[0].findings | any(.id == "growth")' "$work/$1/summary.json") == $2"
}

for name; do
  case $name in
    capacity) capacity ;;
    safe-rate) safe_rate ;;
    compare) compare ;;
    leak) growth leak true --set leak=64b --set duration=2m ;;
    soak) growth soak false ;;
    *) echo "unknown check: $name" >&2 && exit 2 ;;
  esac
done
finish
