#!/usr/bin/env bash
# Checks that races reach the right answers on real processes; docs/how-it-works/checks.md has the figures.
# Needs jq, and takes about 45 minutes. Run nothing else meanwhile.
#   deciding.sh [default|agreement|luck|tie|heavier]...
set -euo pipefail
# shellcheck source=bench-scripts/measuring.sh
. "$(dirname "$0")/measuring.sh"
[ $# -gt 0 ] || set -- default agreement luck tie heavier

# These checks need many runs of the same code. A JVM with only its first compiler is warm in a second.
printf '%s\n' -Xms256m -Xmx256m -XX:+UseG1GC -XX:+AlwaysPreTouch -XX:TieredStopAtLevel=1 >"$work/quick-start"

# The cells that a summary calls worse than another cell of their question.
worse='[.comparisons[] | if .verdict == "a" then [.b, .a] elif .verdict == "b" then [.a, .b] else empty end]'

# over_runs NAME FILTER: applies a jq filter to the list of the summaries of NAME's runs.
over_runs() {
  jq -sr "$2" "$work/$1"-*/summary.json
}

default() {
  local slowest=0 began took
  for run in 1 2 3 4 5; do
    began=$SECONDS
    "$rpcbench" run --out "$work/default-$run" >"$work/run.log" 2>&1 || { tail -n 20 "$work/run.log" >&2; exit 1; }
    took=$((SECONDS - began))
    slowest=$((took > slowest ? took : slowest))
    jq -r "\"  $took s, \([.cells[].requests.failed] | add) failed: \" + ([.cells[.recommendations[].cell].label] as \$names
      | [.recommendations | to_entries[] | \"\(\$names[.key]) (\(.value.max_loss * 1000 | round / 10)%)\"] | join(\", \"))" \
      "$work/default-$run/summary.json"
  done
  local decided contradicted choices
  decided=$(over_runs default 'map(select(all(.recommendations[]; .decided and .max_loss <= 0.05))) | length')
  # shellcheck disable=SC2016 # $chosen is a variable of jq.
  choices=$(over_runs default 'map(.overall) | map(.settings) as $chosen | map($chosen - [.settings] - .as_good | length) | add')
  contradicted=$(over_runs default "[.[].recommendations[].cell] as \$chosen
    | [.[] | . as \$run | ${worse}[] | select(IN(.[0]; \$chosen[]))
      | select([\$run.cells[.[]].settings | [.path, .payload, .workload, .concurrency, .rtt]] | .[0] == .[1])] | length")
  check "the slowest of five default runs takes $slowest s" "$slowest <= 300"
  check "one run's overall choice is neither the choice of another nor tied with it $choices times" "$choices == 0"
  check "$decided of 5 decide every question within 5%" "$decided >= 4"
  check "a cell that one run recommends is called worse $contradicted times" "$contradicted == 0"
}

# One run has both: in each round, a 2 s window of every cell in shuffled order, and a round of short turns.
agreement() {
  plan agreement <<'PLAN'
matrix: {server: [hsha, dubbo], payload: [1k, 100k], path: [direct, consumer], concurrency: 16, provider-jvm: small, consumer-jvm: small}
rounds: 12
duration: 2s
slice: auto
PLAN
  local name turns windows error
  while IFS=$'\t' read -r name turns windows error; do
    check "$name: hsha over dubbo is $turns in turns, and $windows (within $error%) in windows" \
      "($turns / $windows | log | fabs) <= 0.03 + $error / 100"
  done < <(jq -nr --slurpfile summary "$work/agreement/summary.json" '
    def shown: . * 1000 | round / 1000;
    [inputs | {cell, round, rate: (.drivers[0] | .ok_in_window / .seconds)}] as $windows | $summary[0].cells as $cells
    | range(4) | . as $hsha | (. + 4) as $dubbo
    | [$windows | map(select(.cell == $hsha or .cell == $dubbo)) | group_by(.round)[] | sort_by(.cell) | .[0].rate / .[1].rate | log]
    | (add / length) as $mean | (map(pow(. - $mean; 2)) | add / 11 / 12 | sqrt * 2.201) as $t_interval_of_12
    | if $cells[$hsha].slice_ms then . else error("no short turns for \($cells[$hsha].label)") end
    | [($cells[$hsha].settings | "\(.payload) \(.path)"), ($cells[$hsha].throughput / $cells[$dubbo].throughput | shown),
       ($mean | exp | shown), ($t_interval_of_12 * 1000 | round / 10)] | @tsv' "$work"/agreement/trials/*.json)
}

# repeat NAME COUNT MATRIX KEYS: races one question again and again.
repeat() {
  for run in $(seq "$2"); do
    plan "$1-$run" <<<"{matrix: {path: direct, server: hsha, workers: 8, provider-jvm: quick-start, $3}, warmup: 1s, $4}"
    jq -c '.recommendations[0] | {cell, as_good, max_loss, decided}' "$work/$1-$run/summary.json"
  done
}

# Short races show how often luck makes a winner.
luck() {
  repeat luck 20 'replica: [1, 2, 3]' 'budget: 25s'
  local winners
  winners=$(over_runs luck "map(select($worse | length > 0)) | length")
  check "of 20 short races of three replicas, $winners call one worse" "$winners <= 1"
}

# To show that all three are as good takes the default budget.
tie() {
  for run in 1 2; do
    plan "tie-$run" <<<'matrix: {path: direct, replica: [1, 2, 3]}'
    jq -c '.recommendations[0] | {cell, as_good, max_loss, decided}' "$work/tie-$run/summary.json"
  done
  local equal
  equal=$(over_runs tie 'map(select(.recommendations[0] | .decided and (.as_good | length == 2))) | length')
  check "$equal of 2 races of three replicas are decided, with all three as good" "$equal == 2"
}

heavier() {
  repeat heavier 10 'workload: ["sum:20000", "sum:24000"]' 'compare: workload, budget: 60s'
  local right
  right=$(over_runs heavier 'map(select(.recommendations[0] | .cell == 0 and .as_good == [])) | length')
  check "sum:20000 is recommended, and sum:24000 is not called as good, in $right of 10 races" "$right >= 9"
}

for name; do
  case $name in
    default) default ;; agreement) agreement ;; luck) luck ;; tie) tie ;; heavier) heavier ;;
    *) echo "error: unknown check $name" >&2; exit 2 ;;
  esac
done
finish
