#!/bin/sh
# Runs a service's command ($1), and ends all its processes when the command exits or when standard input closes,
# as it does even after kill -9 of the agent: first with SIGTERM, and two seconds later with SIGKILL.
#
# The service is its process group, and on Linux every process that has its id in the environment, or that has this
# script's own empty file ($2) open as descriptor 9. Those marks stay with a process that daemonises.
id=$RPCBENCH_SUPERVISES
unset RPCBENCH_SUPERVISES
exec 3<&0 8<"$2"
rm "$2"
if command -v setsid >/dev/null; then
  own_group=setsid
else
  own_group=
  set -m
fi
RPCBENCH_SERVICE_ID=$id $own_group sh -c "$1" </dev/null 3<&- 9<&8 8<&- &
service=$!
exec >/dev/null 2>&1
trap : USR1 TERM HUP

marked() {
  grep -lsF "RPCBENCH_SERVICE_ID=$id" /proc/[0-9]*/environ
  for open in /proc/[0-9]*/fd/9; do
    # shellcheck disable=SC3013 # Every shell that runs on Linux has -ef.
    if [ "$open" -ef /proc/self/fd/8 ]; then echo "$open"; fi
  done
}

# Sends the signal once to each process of the service. Fails if there is none.
signal() {
  found=1
  for pid in $(marked | cut -d/ -f3 | sort -u); do
    read -r stat <"/proc/$pid/stat" || continue
    # After its name come its state, its parent and its group.
    group=${stat##*) }
    group=${group#* * }
    group=${group%% *}
    [ "$group" = "$service" ] || kill "-$1" "$pid" || continue
    found=0
  done
  kill "-$1" "-$service" || return $found
}

(
  read -r _ <&3
  while kill -USR1 $$; do sleep 0.1; done
) &
watcher=$!
wait "$service"
status=$?
kill -KILL "$watcher"

if signal TERM; then
  tries=0
  while [ $tries -lt 20 ] && signal 0; do
    sleep 0.1
    tries=$((tries + 1))
  done
  # A process may have started another since it was listed.
  signal KILL && signal KILL
fi
exit "$status"
