# It keeps no state, but a replica that comes back under its old name gets its jobs back at once.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: alert
spec:
  serviceName: services
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app.kubernetes.io/name: alert
  template:
    metadata:
      labels:
        app.kubernetes.io/name: alert
    spec:
      containers:
        - name: main
          args: [/opt/pinwatch/alert/quarkus-run.jar]
          resources:
            requests: {cpu: 50m, memory: 256Mi}
            limits: {memory: 1Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: alert
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: alert
