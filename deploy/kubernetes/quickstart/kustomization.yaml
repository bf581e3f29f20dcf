# Pinwatch with a Kafka, Prometheus, Alertmanager and Grafana of its own, one replica of each.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../base
  - stack
configMapGenerator:
  - name: settings
    namespace: pinwatch
    behavior: merge
    literals:
      - PINWATCH_ALERTMANAGER=http://alertmanager:9093
      - PINWATCH_PUBLIC_URL=http://localhost:8080
      - PINWATCH_PARTITIONS=4
      - PINWATCH_BACKLOG=1h
# For another registry, change each newName.
images:
  - name: localhost/pinwatch-collector
    newName: localhost/pinwatch-collector
  - name: localhost/pinwatch-services
    newName: localhost/pinwatch-services
