#!/usr/bin/env bash
# Measures the harness's own CPU time and memory with 2 and with 16 consumer hosts in the lab, on the direct path.
# Needs root, jq and what lab.sh needs. Run nothing else meanwhile.
set -euo pipefail
# shellcheck source=bench-scripts/measuring.sh
. "$(dirname "$0")/measuring.sh"
lab=$work/lab
"$checkout/bench-scripts/lab.sh" up "$lab" 17
trap '"$checkout/bench-scripts/lab.sh" down "$lab"; rm -r "$work"' EXIT
export PATH=$lab/bin:$PATH

# Prints seconds, CPU seconds and peak megabytes of the harness's own process, last read just before it exits.
measure() {
  cat >"$work/plan.yaml" <<PLAN
matrix: {path: direct, rate: 800, concurrency: 2, provider-jvm: small}
rounds: 5
duration: 1s
warmup: 0s
hosts:
  providers: [{ssh: host1}]
  consumers: [$(seq -s, -f '{ssh: host%g}' 2 $(($1 + 1)))]
PLAN
  local start=$SECONDS reading last
  "$rpcbench" run "$work/plan.yaml" --out "$work/run-$1" >"$work/run.log" 2>&1 &
  while reading=$(awk -v tick="$(getconf CLK_TCK)" 'NR == 1 { cpu = ($14 + $15) / tick } /^VmHWM/ { print cpu, int($2 / 1024) }' "/proc/$!/stat" "/proc/$!/status" 2>/dev/null) && [ -n "$reading" ]; do
    last=$reading
    sleep 0.1
  done
  wait $! || { tail "$work/run.log" >&2; exit 1; }
  echo "$((SECONDS - start)) $last"
}

read -r seconds2 cpu2 mb2 < <(measure 2)
read -r seconds16 cpu16 mb16 < <(measure 16)
check "a run takes $seconds2 s with 2 hosts and $seconds16 s with 16" "$seconds16 <= 8 * $seconds2"
check "the harness uses $cpu2 and $cpu16 CPU-seconds" "$cpu16 <= 8 * $cpu2"
check "its peak memory is $mb2 and $mb16 MB" "$mb16 <= 8 * $mb2"
finish
