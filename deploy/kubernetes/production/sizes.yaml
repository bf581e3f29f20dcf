# For a few thousand nodes; see docs/sizing.md.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ingest
  namespace: pinwatch
spec:
  replicas: 2
  template:
    spec:
      containers:
        - name: main
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 2Gi}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: analysis
  namespace: pinwatch
spec:
  replicas: 2
  template:
    spec:
      containers:
        - name: main
          resources:
            requests: {cpu: "2", memory: 3Gi}
            limits: {memory: 4Gi}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: alert
  namespace: pinwatch
spec:
  replicas: 2
  template:
    spec:
      containers:
        - name: main
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 1Gi}
