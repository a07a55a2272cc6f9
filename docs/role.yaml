# All that a user of rpcbench needs in the namespace where its pods run.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: rpcbench
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, get, delete]
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [create]
