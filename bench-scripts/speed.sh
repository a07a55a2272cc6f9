#!/usr/bin/env bash
# Measures the table in docs/performance.md, with servers on core 0 and generators on core 1.
# Needs Linux, nginx, wrk and jq, and takes about 25 minutes. Run nothing else meanwhile.
#   speed.sh [none|pipelined|large|bare|http|thrift|idl|garbage|memory]...
set -euo pipefail
# shellcheck source=bench-scripts/measuring.sh
. "$(dirname "$0")/measuring.sh"
[ $# -gt 0 ] || set -- none pipelined large bare http thrift idl garbage memory

start_nginx() {
  cat >"$work/nginx.conf" <<CONFIG
daemon off;
master_process off;
pid $work/nginx.pid;
events {}
http {
  access_log off;
  keepalive_requests 1000000000;
  server { listen 127.0.0.1:$1; location / { return 200 true; } }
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

rows=()
for row; do [ "$row" = memory ] || rows+=("$row"); done
if [ ${#rows[@]} -gt 0 ]; then
  port=${NGINX_PORT:-18080}
  start_nginx "$port"
  compile_programs
  echo '| what | ours | against | ratio (range) | target |'
  echo '| --- | ---: | --- | --- | --- |'
  taskset -c 1 "${JAVA_HOME:+$JAVA_HOME/bin/}java" -XX:+UseSerialGC -Xms64m -Xmn16m -cp "$classes" \
    rpcbench.bench.SpeedTable "$rpcbench" "http://127.0.0.1:$port/" "$work" "${rows[@]}" || missed=1
fi
[ ${#rows[@]} -eq $# ] || memory
finish
