# Binds the collector to the PUs in RESERVED_PUS, which should be the kubelet's reservedSystemCPUs.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configMapGenerator:
  - name: collector-settings
    namespace: pinwatch-collector
    behavior: merge
    literals:
      - RESERVED_PUS=0
patches:
  - target:
      kind: DaemonSet
      name: collector
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/command
        value: [taskset, --cpu-list, $(RESERVED_PUS), /opt/pinwatch/bin/pinwatch]
