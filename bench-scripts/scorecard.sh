#!/usr/bin/env bash
# Puts questions with known answers to rpcbench, with default flags, on the example's order service and on Zipkin.
# It prints right, wrong or undecided for each, with the time, and exits 1 unless all are right.
# Needs jq. A row takes up to 10 minutes. Run nothing else meanwhile.
#   scorecard.sh [ROW]...    those rows, or with none, all; name a row five times to ask it five times
#   scorecard.sh --list
# A row is a function row_NAME in a file of scorecard/. It runs in an empty folder, and ends with "answer".
set -euo pipefail
for file in "$(dirname "$0")"/scorecard/*.sh; do
  # shellcheck source=/dev/null
  . "$file"
done
mapfile -t rows < <(compgen -A function row_ | sed 's/^row_//; s/_/-/g')
if [ "${1:-}" = --list ]; then
  printf '%s\n' "${rows[@]}"
  exit
fi
[ $# -gt 0 ] || set -- "${rows[@]}"
for row; do
  [[ " ${rows[*]} " == *" $row "* ]] || { echo "error: $row is none of: ${rows[*]}" >&2 && exit 2; }
done

# shellcheck source=bench-scripts/measuring.sh
. "$(dirname "$0")/measuring.sh"
use_example

number=0
for row; do
  folder=$(realpath "$work")/$((++number))-$row
  mkdir "$folder"
  began=$SECONDS
  (
    trap 'jobs -p | xargs -r kill 2>/dev/null || true; wait' EXIT
    cd "$folder"
    "row_${row//-/_}"
  ) >"$folder/row.log" 2>&1 &
  wait $! || true
  if [ -f "$folder/answer" ]; then
    read -r result text <"$folder/answer"
  else
    result=wrong text="no answer: $(tail -n 1 "$folder/row.log")"
  fi
  printf '%-24s %-9s %4d s  %s\n' "$row" "$result" $((SECONDS - began)) "$text"
  [ "$result" = right ] || missed=1
done
finish
