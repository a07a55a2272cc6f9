#!/usr/bin/env bash
# Measures the CPU times in docs/how-it-works/checks.md, with servers on core 0 and generators on core 1.
# Needs Linux, nginx, wrk, h2load and jq, and a C compiler for the floor. Run nothing else meanwhile.
#   speed.sh [ROW]...
# The rows are those of all_rows below, which is the default, and memory, which takes 10 minutes.
# The row virtual needs JAVA_HOME to be Java 21 or later.
set -euo pipefail
# shellcheck source=bench-scripts/measuring.sh
. "$(dirname "$0")/measuring.sh"
all_rows=(floor none pipelined large workers virtual bare http http2 thrift idl variables expect replay dubbo dubbo-large triple multiplexed garbage relay)
[ $# -gt 0 ] || set -- "${all_rows[@]}"

# start_nginx PORT: HTTP/1.1 on that port, and HTTP/2 on the next.
start_nginx() {
  cat >"$work/nginx.conf" <<CONFIG
daemon off;
master_process off;
pid $work/nginx.pid;
events {}
http {
  access_log off;
  keepalive_requests 1000000000;
  keepalive_timeout 1h;
  server {
    listen 127.0.0.1:$1;
    listen 127.0.0.1:$(($1 + 1)) http2;
    location / { return 200 true; }
    location /large- { root $work; default_type application/json; }
    location = /status { stub_status; }
  }
}
CONFIG
  taskset -c 0 nginx -e stderr -c "$work/nginx.conf" &
}

resident_mb() {
  awk '/^VmRSS/ { print int($2 / 1024) }' "/proc/$1/status"
}

memory() {
  provider taskset -c 0 "$rpcbench" provider --server netty --workload none
  taskset -c 1 "$rpcbench" load "$url" -c 32 -d 605s >"$work/load.txt" 2>&1 &
  local load=$! early late
  sleep 60
  early=$(resident_mb $load)
  sleep 540
  late=$(resident_mb $load)
  wait $load
  grep '^requests' "$work/load.txt"
  check "the generator is resident in $early MB after 1 minute and $late MB after 10" "$late <= 1.1 * $early and $late < 300"
}

# The recording relay shares the generator's core. Windows with and without it take turns, and the median difference counts.
relay() {
  provider taskset -c 0 "$rpcbench" provider --server netty --workload none
  local idl=$checkout/idl/src/main/thrift/bench.thrift record relay added
  taskset -c 1 "$rpcbench" record "$url" --listen 0 --idl "$idl" --out "$work/relayed.jsonl" >"$work/record.txt" 2>&1 &
  record=$!
  until relay=$(grep -oPm1 'ready on \K\S+' "$work/record.txt"); do
    kill -0 $record
    sleep 0.2
  done
  for round in 0 1 2 3 4 5; do
    for side in "relay=$relay" "url=$url"; do
      taskset -c 1 "$rpcbench" load "${side#*=}" --idl "$idl" --method Bench.echo --data "{\"payload\": \"$(printf '%0200d' 0)\"}" \
        --rate 5000 -c 32 --warmup 5s -d 10s --json "$work/${side%%=*}-$round.json" >"$work/load.txt" 2>&1
    done
  done
  kill $record
  wait $record
  added=$(for round in 1 2 3 4 5; do
    jq -s '.[0].latency_ms.mean - .[1].latency_ms.mean' "$work/relay-$round.json" "$work/url-$round.json"
  done | jq -s 'sort | .[2] * 1000 | round / 1000')
  check "at 5,000 calls/s the relay adds $added ms to a call, and $(grep -o '^recorded [0-9,]* calls' "$work/record.txt")" \
    "$added < 0.3 and $(grep -c dropped "$work/record.txt") == 0"
}

rows=()
for row; do [[ $row =~ ^(memory|relay)$ ]] || rows+=("$row"); done
if [ ${#rows[@]} -gt 0 ]; then
  port=${NGINX_PORT:-18080}
  start_nginx "$port"
  compile_programs
  if command -v cc >/dev/null; then
    cc -O2 -o "$work/echo" "$checkout/bench-scripts/src/main/c/echo.c"
  else
    echo 'There is no C compiler, so the floor is left out.' >&2
  fi
  taskset -c 1 "${JAVA_HOME:+$JAVA_HOME/bin/}java" -XX:+UseSerialGC -Xms64m -Xmn16m -cp "$classes" \
    rpcbench.bench.SpeedTable "$rpcbench" "$port" "$work" "${rows[@]}" || missed=1
fi
[[ " $* " != *" relay "* ]] || relay
[[ " $* " != *" memory "* ]] || memory
finish
