# Fits the workloads of a kustomization to the restricted Pod Security level. Each has one container,
# named main.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: pod.yaml
    target:
      kind: Deployment|StatefulSet
