# Offers the OpenMP probe to jobs, in the one folder of the host that the collector may write to.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - patch: |
      apiVersion: apps/v1
      kind: DaemonSet
      metadata:
        name: collector
        namespace: pinwatch-collector
      spec:
        template:
          spec:
            containers:
              - name: collector
                env:
                  - {name: PINWATCH_PROBE_DIR, value: /var/lib/pinwatch-probe}
                volumeMounts:
                  - {name: probe, mountPath: /var/lib/pinwatch-probe}
            volumes:
              - name: probe
                hostPath: {path: /var/lib/pinwatch-probe, type: DirectoryOrCreate}
