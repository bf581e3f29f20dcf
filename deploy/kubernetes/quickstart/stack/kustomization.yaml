apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: pinwatch
resources:
  - kafka.yaml
  - prometheus.yaml
  - alertmanager.yaml
  - grafana.yaml
  - ../../../monitoring
  - ../../../../dashboards
components:
  - ../../restricted
configMapGenerator:
  - name: prometheus
    files:
      - prometheus.yml=prometheus-config.yml
