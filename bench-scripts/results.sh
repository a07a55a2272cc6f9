#!/usr/bin/env bash
# Makes the reference runs in results/ again, from a clean commit. It takes about an hour, and three-consumers needs root.
# Run nothing else meanwhile. virtual-threads runs its providers on the JDK that JAVA21_HOME names, which is 21 or later.
#   results.sh [PLAN]...
set -euo pipefail
# shellcheck source=bench-scripts/measuring.sh
. "$(dirname "$0")/measuring.sh"
[ $# -gt 0 ] || set -- quick server-models pooling ab-classic wrk three-consumers timeouts slow-tail restart hold soak \
  dubbo-models out-of-the-box overload virtual-threads cold-start
case " $* " in *" virtual-threads "*) : "${JAVA21_HOME:?set it to a JDK 21 or later, for virtual-threads}" ;; esac
if [ -n "$(git -C "$checkout" status --porcelain --untracked-files=no)" ]; then
  echo 'error: commit your changes first, so that each run names the code that made it' >&2
  exit 2
fi

in_lab() {
  local status=0
  "$checkout/bench-scripts/lab.sh" up "$work/lab" 4
  PATH=$work/lab/bin:$PATH "$@" || status=$?
  "$checkout/bench-scripts/lab.sh" down "$work/lab"
  return $status
}

for name; do
  case $name in
    three-consumers) in_lab "$rpcbench" run "$name" --out "$work/$name" ;;
    overload) "$rpcbench" capacity "$name" --slo 'p99<100ms' --survive 1s --out "$work/$name" ;;
    # Its gate fails, since the providers lose calls.
    cold-start) "$rpcbench" rehearse "$name" --out "$work/$name" || [ $? = 1 ] ;;
    restart) "$rpcbench" run "$name" --set duration=12s --out "$work/$name" ;;
    soak) "$rpcbench" run "$name" --set duration=3m --out "$work/$name" ;;
    virtual-threads) "$rpcbench" run "$name" --set "provider-java=$JAVA21_HOME" --out "$work/$name" ;;
    *) "$rpcbench" run "$name" --out "$work/$name" ;;
  esac
done

# Only now, since a changed file would mark the later runs as dirty.
for name; do
  rm -rf "${checkout:?}/results/$name"
  cp -r "$work/$name" "$checkout/results/$name"
  # A plan that starts a command stores its own folder, which is another one in each checkout.
  if grep -qF "$checkout/" "$work/$name/run.json"; then
    sed -i "s|$checkout/||g" "$checkout/results/$name"/{run.json,plan.yaml}
    "$rpcbench" report "$checkout/results/$name" >/dev/null
  fi
done
