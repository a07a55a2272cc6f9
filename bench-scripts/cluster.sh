#!/usr/bin/env bash
# Builds a Kubernetes control plane in a network namespace that has only loopback: real etcd, API server and
# scheduler, with KWOK in place of the kubelet, so that "kubectl exec" runs a local process. Needs root.
#
#   cluster.sh up DIR             then: export PATH=DIR/bin:$PATH; that kubectl has only docs/role.yaml, in namespace bench
#   cluster.sh admin DIR ARG...   kubectl with every right
#   cluster.sh pids DIR           lists the processes in the lab
#   cluster.sh down DIR           ends them, and removes the lab
set -euo pipefail
[ $# -ge 2 ] || { sed -n '2,8s/^# \{0,1\}//p' "$0" >&2; exit 2; }
verb=$1 dir=$(realpath -m "$2") here=$(dirname "$0")
# shellcheck source=bench-scripts/namespaces.sh
. "$here/namespaces.sh"

admin() {
  ip netns exec "$lab" "$(cat "$dir/kubectl")" --kubeconfig "$dir/admin.config" --cache-dir "$dir/cache" "$@"
}

daemon() {
  ip netns exec "$lab" setsid -f "$@" </dev/null >"$dir/$1.log" 2>&1
}

add_user() {
  local token
  token=$(openssl rand -hex 16)
  echo "$token,$1,$1,$2" >>"$dir/tokens.csv"
  cat >"$dir/$1.config" <<CONFIG
{apiVersion: v1, kind: Config, current-context: lab, contexts: [{name: lab, context: {cluster: lab, user: $1}}],
 clusters: [{name: lab, cluster: {server: "https://127.0.0.1:6443", certificate-authority: tls.crt}}],
 users: [{name: $1, user: {token: "$token"}}]}
CONFIG
}

add_node() {
  admin create -f - <<NODE
{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "$1", "labels": {"kubernetes.io/hostname": "$1"}},
 "status": {"capacity": {"cpu": "16", "memory": "64Gi", "pods": "50"}, "allocatable": {"cpu": "16", "memory": "64Gi", "pods": "50"}}}
NODE
  admin wait --for=condition=Ready "node/$1"
  admin taint node "$1" node.kubernetes.io/not-ready-
}

up() {
  claim_folder
  command -v kubectl >"$dir/kubectl"
  add_namespace "$lab"
  openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=lab -addext subjectAltName=IP:127.0.0.1 \
    -keyout "$dir/tls.key" -out "$dir/tls.crt" 2>/dev/null
  add_user admin system:masters
  add_user engineer engineers
  daemon etcd --data-dir "$dir/etcd" --unsafe-no-fsync
  daemon kube-apiserver --etcd-servers http://127.0.0.1:2379 --bind-address 127.0.0.1 --advertise-address 127.0.0.1 \
    --endpoint-reconciler-type none --disable-admission-plugins ServiceAccount --kubelet-preferred-address-types InternalIP \
    --service-cluster-ip-range 127.9.0.0/24 --authorization-mode RBAC --token-auth-file "$dir/tokens.csv" \
    --tls-cert-file "$dir/tls.crt" --tls-private-key-file "$dir/tls.key" --service-account-issuer lab \
    --service-account-key-file "$dir/tls.key" --service-account-signing-key-file "$dir/tls.key"
  retry admin get --raw /readyz
  daemon kube-scheduler --kubeconfig "$dir/admin.config" --leader-elect=false --secure-port 0
  TMPDIR=$dir KWOK_WORKDIR=$dir daemon kwok --kubeconfig "$dir/admin.config" --config "$here/kwok.yaml" --manage-all-nodes \
    --node-ip 127.0.0.1 --node-port 10247 --cidr 127.8.0.1/24 --tls-cert-file "$dir/tls.crt" --tls-private-key-file "$dir/tls.key"
  for node in node-1 node-2; do add_node "$node"; done
  admin create namespace bench
  admin label namespace bench pod-security.kubernetes.io/enforce=restricted
  admin create --namespace bench -f "$here/../docs/role.yaml"
  admin create rolebinding rpcbench --namespace bench --role rpcbench --user engineer
  wrap kubectl "$lab" --kubeconfig "$dir/engineer.config" --cache-dir "$dir/cache"
}

case $verb in
  up) up >/dev/null ;;
  admin) admin "${@:3}" ;;
  pids) lab_pids ;;
  down) remove_lab ;;
  *) echo "error: unknown verb $verb" >&2; exit 2 ;;
esac
