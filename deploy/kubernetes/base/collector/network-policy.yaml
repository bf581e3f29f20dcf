# Nothing reaches a collector, and it reaches only DNS and the ingest service.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: collector
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: pinwatch
          podSelector:
            matchLabels:
              app.kubernetes.io/name: ingest
      ports:
        - port: 8080
    # To any address, since a node may have a DNS cache of its own. OpenShift's DNS is on 5353.
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
        - {port: 5353, protocol: UDP}
        - {port: 5353, protocol: TCP}
