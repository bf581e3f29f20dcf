apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: pinwatch-collector
resources:
  - namespace.yaml
  - daemonset.yaml
  - network-policy.yaml
configMapGenerator:
  - name: collector-settings
    literals:
      - PINWATCH_SERVER=http://ingest.pinwatch.svc:8080
      - PINWATCH_CLUSTER=default
