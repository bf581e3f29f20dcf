apiVersion: apps/v1
kind: Deployment
metadata:
  name: ingest
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: ingest
  template:
    metadata:
      labels:
        app.kubernetes.io/name: ingest
    spec:
      containers:
        - name: main
          args: [/opt/pinwatch/ingest/quarkus-run.jar]
          env:
            - name: PINWATCH_FRAME_TOKEN
              valueFrom:
                secretKeyRef: {name: pinwatch-tokens, key: frame}
            - name: PINWATCH_UPLOAD_TOKEN
              valueFrom:
                secretKeyRef: {name: pinwatch-tokens, key: upload}
          # The limit leaves room to read the largest upload.
          resources:
            requests: {cpu: 100m, memory: 384Mi}
            limits: {memory: 2Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: ingest
spec:
  selector:
    app.kubernetes.io/name: ingest
  ports:
    - {name: http, port: 8080}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: ingest
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: ingest
