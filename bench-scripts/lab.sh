#!/usr/bin/env bash
# Builds test hosts on this machine: network namespaces on a bridge of their own, each with a real sshd
# and a clock that disagrees with the others. Nothing is added to the machine's own network. Needs root.
#
#   lab.sh up DIR [N]          host1 to hostN (5 by default); then: export PATH=DIR/bin:$PATH
#   lab.sh delay DIR HOST MS   delays each direction of a host's link
#   lab.sh cut DIR HOST        drops everything on a host's link, until: lab.sh mend DIR HOST
#   lab.sh pids DIR            lists the processes in the lab
#   lab.sh down DIR            ends them, and removes the lab
set -euo pipefail
[ $# -ge 2 ] || { sed -n '2,9s/^# \{0,1\}//p' "$0" >&2; exit 2; }
verb=$1 dir=$(realpath -m "$2")
# shellcheck source=bench-scripts/namespaces.sh
. "$(dirname "$0")/namespaces.sh"
hub=$lab-hub

add_host() {
  local name=host$1 address=198.18.0.$(($1 + 1))
  add_namespace "$lab-$name"
  ip -n "$hub" link add "$name" type veth peer name eth0 netns "$lab-$name"
  ip -n "$hub" link set "$name" master lan up
  ip -n "$lab-$name" address add "$address/24" dev eth0
  ip -n "$lab-$name" link set eth0 up
  printf 'Host %s\n  HostName %s\n' "$name" "$address" >>"$dir/ssh_config"
  echo "$address $(cat "$dir/host_key.pub")" >>"$dir/known_hosts"
  ip netns exec "$lab-$name" unshare --time --fork --monotonic $(($1 * 1000)) "$(command -v sshd)" -f /dev/null \
    -h "$dir/host_key" -E "$dir/$name.log" -o "ListenAddress=$address" -o PidFile=none -o StrictModes=no \
    -o "AuthorizedKeysFile=$dir/user_key.pub" -o PasswordAuthentication=no -o "SetEnv=XDG_CACHE_HOME=$dir/$name"
}

up() {
  claim_folder
  mkdir -p /run/sshd
  ssh-keygen -q -t ed25519 -N '' -f "$dir/host_key"
  ssh-keygen -q -t ed25519 -N '' -f "$dir/user_key"
  printf 'IdentityFile %s\nUserKnownHostsFile %s\nStrictHostKeyChecking yes\n' "$dir/user_key" "$dir/known_hosts" >"$dir/ssh_config"
  add_namespace "$hub"
  ip -n "$hub" link add lan type bridge
  ip -n "$hub" address add 198.18.0.1/24 dev lan
  ip -n "$hub" link set lan up
  for index in $(seq "${1:-5}"); do add_host "$index"; done
  wrap ssh "$hub" -F "$dir/ssh_config"
  retry "$dir/bin/ssh" "host$index" true
}

# The link goes through a pair of taps and wirefilter, which works on kernels without netem too.
delay() {
  ip -n "$hub" link add "$1-lan" type bridge
  for tap in a b; do
    ip -n "$hub" tuntap add "$1-$tap" mode tap
    ip -n "$hub" link set "$1-$tap" up
  done
  ip -n "$hub" link set "$1-lan" up
  ip -n "$hub" link set "$1" master "$1-lan"
  ip -n "$hub" link set "$1-a" master "$1-lan"
  ip -n "$hub" link set "$1-b" master lan
  ip netns exec "$hub" vde_switch --daemon --hub --tap "$1-a" --sock "$dir/$1.vde" </dev/null >"$dir/$1-vde.log" 2>&1
  # shellcheck disable=SC2016 # The inner shell expands them.
  ip netns exec "$hub" setsid -f sh -c 'sleep infinity | wirefilter -v "$1" -d "$2"' sh "$dir/$1.vde:tap://$1-b" "$2" \
    </dev/null >>"$dir/$1-vde.log" 2>&1
  retry "$dir/bin/ssh" -oConnectTimeout=2 "$1" true
}

cut_link() {
  ip netns exec "$lab-$1" nft -f - <<'RULES'
table inet cut {
  chain in { type filter hook input priority 0; iifname eth0 drop; }
  chain out { type filter hook output priority 0; oifname eth0 drop; }
}
RULES
}

case $verb in
  up) up "${3:-}" ;;
  delay) delay "$3" "$4" ;;
  cut) cut_link "$3" ;;
  mend) ip netns exec "$lab-$3" nft delete table inet cut ;;
  pids) lab_pids ;;
  down) remove_lab ;;
  *) echo "error: unknown verb $verb" >&2; exit 2 ;;
esac
