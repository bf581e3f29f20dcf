# The collectors and the three services. An overlay adds Kafka's address and the monitoring.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - collector
  - services
labels:
  - pairs:
      app.kubernetes.io/part-of: pinwatch
    includeTemplates: true
