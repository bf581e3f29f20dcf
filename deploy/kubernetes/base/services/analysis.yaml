# One replica: several would share the work, but each could answer only for its own share of the jobs.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: analysis
spec:
  replicas: 1
  serviceName: services
  selector:
    matchLabels:
      app.kubernetes.io/name: analysis
  template:
    metadata:
      labels:
        app.kubernetes.io/name: analysis
    spec:
      # It saves its state as it stops.
      terminationGracePeriodSeconds: 60
      containers:
        - name: main
          args: [/opt/pinwatch/analysis/quarkus-run.jar]
          env:
            - name: PINWATCH_STATE_DIR
              value: /var/lib/pinwatch/state
          resources:
            requests: {cpu: 250m, memory: 768Mi}
            limits: {memory: 2Gi}
          volumeMounts:
            - {name: state, mountPath: /var/lib/pinwatch}
  volumeClaimTemplates:
    - metadata:
        name: state
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: analysis
spec:
  selector:
    app.kubernetes.io/name: analysis
  ports:
    - {name: http, port: 8080}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: analysis
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: analysis
