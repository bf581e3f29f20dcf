apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: pinwatch
resources:
  - namespace.yaml
  - ingest.yaml
  - analysis.yaml
  - alert.yaml
  - discovery.yaml
  - network-policies.yaml
components:
  - ../../restricted
patches:
  - path: shared.yaml
    target:
      kind: Deployment|StatefulSet
configMapGenerator:
  - name: settings
    literals:
      - KAFKA_BOOTSTRAP_SERVERS=kafka:9092
