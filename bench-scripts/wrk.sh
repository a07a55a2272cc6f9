#!/bin/sh
# Runs wrk against a consumer that you started. Its "Requests/sec" includes non-2xx replies.
#   wrk.sh [SIZE] [CONNECTIONS] [TIME] [WRK FLAG]...     for example: wrk.sh 1k 50 30s -H 'Connection: close'
set -eu
size=${1:-1k} connections=${2:-10} time=${3:-10s}
shift $(($# < 3 ? $# : 3))
exec wrk --latency --timeout 12s -t 1 -c "$connections" -d "$time" "$@" "${CONSUMER:-http://127.0.0.1:8091}/consumer/stressTest/string$size"
