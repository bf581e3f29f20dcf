# Lets the replicas of the analysis keep their history in one PostgreSQL. Put its URL into the
# Secret pinwatch-database, under the key url.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target:
      kind: StatefulSet
      name: analysis
    patch: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: any
      spec:
        template:
          spec:
            containers:
              - name: main
                env:
                  - name: PINWATCH_DATABASE_URL
                    valueFrom:
                      secretKeyRef: {name: pinwatch-database, key: url}
