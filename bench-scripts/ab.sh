#!/bin/sh
# Runs ab against a consumer that you started. Add its "Non-2xx responses" to its "Failed requests".
#   ab.sh [SIZE] [CONCURRENCY] [REQUESTS] [AB FLAG]...     for example: ab.sh 100k 20 10000 -k
set -eu
size=${1:-1k} concurrency=${2:-10} requests=${3:-10000}
shift $(($# < 3 ? $# : 3))
exec ab -r -c "$concurrency" -n "$requests" "$@" "${CONSUMER:-http://127.0.0.1:8091}/consumer/stressTest/string$size"
