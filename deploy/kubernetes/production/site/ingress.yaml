# For collectors outside the cluster, uploads and the pages. Everything behind it asks for a token.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: pinwatch
  annotations:
    # The largest upload. NGINX would refuse anything over 1 MiB.
    nginx.ingress.kubernetes.io/proxy-body-size: 64m
    nginx.org/client-max-body-size: 64m
spec:
  tls:
    - hosts: [pinwatch.example.org]
      secretName: pinwatch-tls
  rules:
    - host: pinwatch.example.org
      http:
        paths:
          - path: /api/v1/frames
            pathType: Prefix
            backend:
              service: {name: ingest, port: {name: http}}
          - path: /api/v1/reports
            pathType: Prefix
            backend:
              service: {name: ingest, port: {name: http}}
          - path: /
            pathType: Prefix
            backend:
              service: {name: analysis, port: {name: http}}
