apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: pinwatch
spec:
  selector:
    matchLabels:
      app.kubernetes.io/component: service
  # The dashboards and rules look for job="pinwatch".
  jobLabel: app.kubernetes.io/part-of
  endpoints:
    - port: http
      path: /metrics
      interval: 5s
      authorization:
        credentials: {name: pinwatch-tokens, key: read}
      # The namespace label is that of a job, not of the pod that tells of it.
      relabelings:
        - action: labeldrop
          regex: namespace
