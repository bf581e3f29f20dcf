apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: pinwatch
resources:
  - ingress.yaml
  - service-monitor.yaml
  - prometheus-rule.yaml
  - ../../../../dashboards
labels:
  # What the operator's Prometheus selects. The chart kube-prometheus-stack wants its release's name.
  - pairs:
      release: kube-prometheus-stack
