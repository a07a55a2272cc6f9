# For cluster.sh: every "kubectl exec" runs as a local process.
apiVersion: kwok.x-k8s.io/v1alpha1
kind: ClusterExec
metadata:
  name: local
spec:
  execs:
    - local: {}
