# shellcheck shell=bash disable=SC2154
# Is the new build worse?

# gate VERDICT OLD NEW FLAG...: the verdict is the right one, and comes within ten minutes.
gate() {
  local began=$SECONDS verdict summary
  "$rpcbench" versus "${@:2}" --out run --json versus.json || true
  verdict=$(jq -r .verdict versus.json)
  summary=$(jq -r .summary versus.json)
  [ $((SECONDS - began)) -le 600 ] || verdict=late summary+=" That took $((SECONDS - began)) s."
  case $verdict in
    "$1") answer right "$summary" ;;
    undecided) answer undecided "$summary" ;;
    *) answer wrong "$summary" ;;
  esac
}

# first_cause_is FIGURE METHOD: after a gate that was right, its first cause is right too.
first_cause_is() {
  local result summary
  read -r result summary <answer
  [ "$result" = right ] || return 0
  judge "$summary First cause: $(jq -r '.causes[0] | if . then "\(.figure) in \(.method)" else "none" end' versus.json)." \
    "$(jq --arg figure "$1" --arg method ".$2" '.causes[0] | .figure == $figure and (.method | endswith($method))' versus.json)"
}

# gate_orders VERDICT PROPERTY: the new build of the order service has that property.
gate_orders() {
  example database stock
  gate "$1" "$orders_command" "$orders_command ${2:-}" --url 'dubbo://127.0.0.1:{{port}}' "${find_orders[@]}"
}

row_gate_same() {
  gate_orders pass
}

row_gate_added_field() {
  gate_orders pass --orders.added-field=true
}

row_gate_wrong_answers() {
  gate_orders different --orders.wrong-answers=true
}

row_gate_leak() {
  gate_orders regression --orders.leak=2KB
}

# With its database and stock service inside it, the process does nearly all of a call's work.
# So 15% more CPU time costs it about 12% of its throughput.
row_gate_slower() {
  local alone="'$start' orders --orders.port={{port}}"
  gate regression "$alone" "$alone --orders.slower-percent=15" --url 'dubbo://127.0.0.1:{{port}}' "${find_orders[@]}"
  first_cause_is cpu SlowerCode.compute
}

row_gate_same_zipkin() {
  use_zipkin
  gate pass "$zipkin_command" "$zipkin_command" "${post_spans[@]}"
}
