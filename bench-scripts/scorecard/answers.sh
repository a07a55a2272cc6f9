# shellcheck shell=bash
# How a row gives its answer.

# answer right|wrong|undecided TEXT
answer() {
  echo "$1 $2" >answer
}

# judge TEXT CONDITION: right if the jq expression is true, and otherwise wrong.
judge() {
  if [ "$(jq -n "$2")" = true ]; then answer right "$1"; else answer wrong "$1"; fi
}
