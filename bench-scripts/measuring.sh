# shellcheck shell=bash
# What the scripts that measure rpcbench itself share. Each exits 1 if a figure misses its target.
checkout=$(cd "$(dirname "$0")/.." && pwd)
rpcbench=$checkout/rpcbench
# Set KEEP to an empty folder to keep the runs there.
work=${KEEP:-$(mktemp -d)}
missed=0
trap 'jobs -p | xargs -r kill 2>/dev/null || true; wait; [ -n "${KEEP:-}" ] || rm -r "$work"' EXIT
"$rpcbench" --version >&2

# provider COMMAND...: starts one on a free port, and sets url and pid.
provider() {
  : >"$work/provider.log"
  "$@" --port 0 --provider-jvm small 2>"$work/provider.log" &
  pid=$!
  until url=$(grep -om1 'thrift://[0-9.:]*' "$work/provider.log"); do
    kill -0 "$pid"
    sleep 0.2
  done
  export url
}

# plan NAME ARGUMENT...: runs the plan on standard input into $work/NAME.
plan() {
  cat >"$work/plan.yaml"
  "$rpcbench" run "$work/plan.yaml" --out "$work/$1" "${@:2}" >"$work/run.log" 2>&1 || { tail -n 20 "$work/run.log" >&2; exit 1; }
}

# check TEXT CONDITION: the condition is a jq expression.
check() {
  if [ "$(jq -n "$2")" = true ]; then echo "met: $1"; else echo "MISSED: $1" && missed=1; fi
}

# Compiles the programs in src, and sets classes to their class path.
compile_programs() {
  local lib=$checkout/dist/target/rpcbench/rpcbench/lib
  classes=$work/classes:$lib/rpcbench-cli.jar:$lib/rpcbench-provider.jar:$lib/rpcbench-client.jar
  "${JAVA_HOME:+$JAVA_HOME/bin/}javac" -parameters -d "$work/classes" -cp "$classes" "$checkout"/bench-scripts/src/main/java/rpcbench/bench/*.java
}

finish() {
  exit "$missed"
}
