# Pods here reach each other, as the replicas of the analysis must. From elsewhere, only what another policy names gets in.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: same-namespace
spec:
  podSelector: {}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: {}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: collectors
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: ingest
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: pinwatch-collector
      ports:
        - port: 8080
---
# For the namespaces of an ingress controller and of Prometheus, once they bear this label.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: clients
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/component: service
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels:
              pinwatch-client: "true"
      ports:
        - port: 8080
