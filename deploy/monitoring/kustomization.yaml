# The settings that the quickstart overlay shares with deploy/compose.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: prometheus-rules
    files: [rules.yml]
  - name: alertmanager
    files: [alertmanager.yml, pinwatch.tmpl]
  - name: grafana-datasource
    files: [grafana/datasource.yml]
  - name: grafana-provider
    files: [grafana/provider.yml]
