# No lower level admits the host's PID namespace. Keep everything else out of here.
apiVersion: v1
kind: Namespace
metadata:
  name: pinwatch-collector
  labels:
    pod-security.kubernetes.io/enforce: privileged
