apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      containers:
        - name: main
          env:
            - name: KAFKA_SASL_JAAS_CONFIG
              valueFrom:
                secretKeyRef: {name: pinwatch-kafka, key: sasl.jaas.config}
          volumeMounts:
            - {name: kafka, mountPath: /etc/pinwatch/kafka, readOnly: true}
      volumes:
        - name: kafka
          secret:
            secretName: pinwatch-kafka
            items:
              - {key: ca.crt, path: ca.crt}
