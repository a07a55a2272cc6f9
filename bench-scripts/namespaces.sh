# shellcheck shell=bash
# What lab.sh and cluster.sh share. A lab's namespaces are named after its folder, $dir.
# shellcheck disable=SC2034 # For the scripts that source this one.
lab=rpcbench-$(echo "${dir:?}" | cksum | cut -d' ' -f1)

# Takes a new folder, and removes the lab again if the script fails while building it.
claim_folder() {
  mkdir "$dir" "$dir/bin"
  : >"$dir/namespaces"
  trap '[ $? -eq 0 ] || { tail -n 5 "$dir"/*.log >&2; remove_lab; }' EXIT
}

add_namespace() {
  ip netns add "$1"
  echo "$1" >>"$dir/namespaces"
  ip -n "$1" link set lo up
}

# wrap PROGRAM NAMESPACE ARGUMENT...: puts a PROGRAM in the lab's bin folder that runs inside the namespace.
wrap() {
  printf '#!/usr/bin/env bash\nexec %s"$@"\n' "$(printf '%q ' "$(command -v ip)" netns exec "$2" "$(command -v "$1")" "${@:3}")" >"$dir/bin/$1"
  chmod +x "$dir/bin/$1"
}

retry() {
  for _ in $(seq 120); do
    "$@" >/dev/null 2>&1 && return
    sleep 0.5
  done
  "$@"
}

lab_pids() {
  xargs -r -n 1 ip netns pids <"$dir/namespaces"
}

remove_lab() {
  [ -f "$dir/namespaces" ] || { echo "error: $dir is not a lab" >&2; exit 2; }
  lab_pids | xargs -r kill -KILL 2>/dev/null || true
  xargs -r -n 1 ip netns delete <"$dir/namespaces"
  rm -r "$dir"
}
