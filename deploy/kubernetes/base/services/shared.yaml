# What the three services have in common.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
  labels:
    app.kubernetes.io/component: service
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/component: service
    spec:
      securityContext:
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/component: service
          matchLabelKeys: [app.kubernetes.io/name]
      containers:
        - name: main
          image: localhost/pinwatch-services:0.1.0
          envFrom:
            - configMapRef:
                name: settings
          env:
            - name: PINWATCH_READ_TOKEN
              valueFrom:
                secretKeyRef: {name: pinwatch-tokens, key: read}
            - name: PINWATCH_REPLICA
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
          ports:
            - {name: http, containerPort: 8080}
          # It listens only once it has reached Kafka.
          startupProbe:
            httpGet: {path: /q/health/live, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /q/health/live, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /q/health/ready, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          securityContext:
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 256Mi}
