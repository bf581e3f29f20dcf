# A first alert: four busy processes bound to one PU for three minutes. It uses that one PU.
apiVersion: v1
kind: Pod
metadata:
  name: stacked
spec:
  restartPolicy: Never
  activeDeadlineSeconds: 300
  terminationGracePeriodSeconds: 1
  automountServiceAccountToken: false
  securityContext:
    runAsNonRoot: true
    runAsUser: 4242
    runAsGroup: 4242
    seccompProfile:
      type: RuntimeDefault
  containers:
    - name: main
      image: docker.io/library/busybox:1.37.0
      command:
        - sh
        - -c
        - |
          pu=$(sed -n 's/^Cpus_allowed_list:[^0-9]*\([0-9]*\).*/\1/p' /proc/self/status)
          exec taskset -c "$pu" sh -c 'for i in 1 2 3 4; do while :; do :; done & done; sleep 180'
      env:
        - {name: PINWATCH_JOB, value: stacked}
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop: [ALL]
