# Lets people log in through your OpenID Connect provider. Change the settings here, and put the
# client's secret into the Secret pinwatch-oidc, under the key client-secret.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target:
      kind: Deployment|StatefulSet
      name: ingest|analysis
    patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: any
      spec:
        template:
          spec:
            containers:
              - name: main
                env:
                  - {name: PINWATCH_OIDC_URL, value: "https://login.example.org/realms/hpc"}
                  - {name: PINWATCH_OIDC_CLIENT_ID, value: pinwatch}
                  - {name: PINWATCH_OIDC_OPERATORS, value: pinwatch-operators}
                  - {name: PINWATCH_OIDC_NAMESPACE_GROUPS, value: "namespace-*"}
                  - name: PINWATCH_OIDC_CLIENT_SECRET
                    valueFrom:
                      secretKeyRef: {name: pinwatch-oidc, key: client-secret}
  # The session's cookie holds two of the provider's tokens, which may pass NGINX's 4 KiB for headers.
  - target:
      kind: Ingress
    patch: |
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata:
        name: any
        annotations:
          nginx.ingress.kubernetes.io/proxy-buffer-size: 16k
