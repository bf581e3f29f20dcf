apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: pinwatch-dashboards
    files: [json/cluster.json, json/job.json, json/node.json, json/pipeline.json]
    options:
      # Grafana reloads them by itself, and an older copy would show twice.
      disableNameSuffixHash: true
      # What the sidecar of Grafana's Helm chart looks for.
      labels:
        grafana_dashboard: "1"
