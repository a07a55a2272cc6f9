#!/usr/bin/env bash
# Checks versus, watching and launch: on the example's HTTP shop; docs/how-it-works/checks.md has the figures.
# Needs jq and "mvn package", and takes over an hour. Run nothing else meanwhile.
#   gate.sh [slower|same|watching|options]...
set -euo pipefail
# shellcheck source=bench-scripts/measuring.sh
. "$(dirname "$0")/measuring.sh"
[ $# -gt 0 ] || set -- slower same watching options
cp "$checkout/example/target/shop.jar" "$work"
cd "$work"

# tries NAME WORK: runs the gate ten times, against a build that does this much work in place of 1,000,000 steps.
tries() {
  local began took
  slowest=0
  for run in $(seq 10); do
    began=$SECONDS
    "$rpcbench" versus 'java -Dwork=1000000 -Dserver.port={{port}} -jar shop.jar' "java -Dwork=$2 -Dserver.port={{port}} -jar shop.jar" \
      --url 'http://127.0.0.1:{{port}}/find' --max-regression 5% --out "$1-$run" --json "$1-$run.json" >run.log 2>&1 || true
    took=$((SECONDS - began))
    slowest=$((took > slowest ? took : slowest))
    jq -r "\"  $took s, \(.launches) starts: \(.summary)\"" "$1-$run.json"
  done
}

# count NAME VERDICT
count() {
  jq -s "map(select(.verdict == \"$2\")) | length" "$1"-*.json
}

slower() {
  tries slower 1115000
  check "a build that is 10% slower fails $(count slower regression) of 10 gates, in at most $slowest s" \
    "$(count slower regression) >= 9 and $slowest <= 600"
}

same() {
  tries same 1000000
  check "the same build passes $(count same pass) of 10 gates and fails $(count same regression), in at most $slowest s" \
    "$(count same pass) >= 9 and $(count same regression) == 0 and $slowest <= 600"
}

# One process is both targets. It is watched in the windows of one of them.
watching() {
  java -Dserver.port=0 -jar shop.jar 2>shop.log &
  local shop=$! port
  until port=$(grep -oPm1 'port \K[0-9]+' shop.log); do
    kill -0 $shop
    sleep 0.2
  done
  plan watching <<PLAN
target: [{name: watched, url: 'http://127.0.0.1:$port/find', pid: $shop}, {name: alone, url: 'http://127.0.0.1:$port/find'}]
rounds: 40
duration: 1s
PLAN
  kill $shop
  check "a watched service keeps $(jq -c '.comparisons[0] | [.ratio, .interval]' watching/summary.json) of its throughput" \
    "$(jq '.comparisons[0].ratio' watching/summary.json) > 0.97"
}

options() {
  plan options <<'PLAN'
launch:
  command: java {{gc}} -Xmx256m -Dwork=1000000 -Dthreads={{threads}} -Dserver.port={{port}} -jar shop.jar
  options: {gc: [-XX:+UseG1GC, -XX:+UseParallelGC], threads: [1, 4, 32]}
target: 'http://127.0.0.1:{{port}}/find'
budget: 60s
PLAN
  check "two collectors and three thread counts give: $(grep -m1 -- '-jar shop.jar' options/report.md)" \
    "$(jq '.recommendations | length' options/summary.json) == 1"
}

for name; do
  case $name in
    slower) slower ;; same) same ;; watching) watching ;; options) options ;;
    *) echo "error: unknown check $name" >&2; exit 2 ;;
  esac
done
finish
