# Lists every replica of every service, ready or not, for Prometheus.
apiVersion: v1
kind: Service
metadata:
  name: services
  labels:
    app.kubernetes.io/component: service
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/component: service
  ports:
    - {name: http, port: 8080}
