# Replicas share the partitions, keep copies of each other's state, and ask each other at their pods' addresses.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: analysis
spec:
  serviceName: services
  podManagementPolicy: Parallel
  # In a rolling restart, time to catch up on its copies before the next replica stops.
  minReadySeconds: 30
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
