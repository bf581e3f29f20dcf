apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: collector
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: collector
  updateStrategy:
    rollingUpdate:
      maxUnavailable: 10%
  template:
    metadata:
      labels:
        app.kubernetes.io/name: collector
    spec:
      hostPID: true
      automountServiceAccountToken: false
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
        - operator: Exists
      containers:
        - name: collector
          image: localhost/pinwatch-collector:0.1.0
          args: [collect, --server, $(PINWATCH_SERVER), --node, $(NODE), --spool, /spool/frames]
          envFrom:
            - configMapRef:
                name: collector-settings
          env:
            - name: NODE
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
            - name: PINWATCH_TOKEN_FILE
              value: /etc/pinwatch/frame
          # Never Guaranteed, so the static CPU manager keeps it off the cores that pods hold alone.
          resources:
            requests: {cpu: 20m, memory: 96Mi}
            limits: {memory: 512Mi}
          securityContext:
            # A pod's added capabilities hold only for root.
            runAsUser: 0
            runAsGroup: 0
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
              # The first two read other users' environments, for their ranks. The third traces switches.
              add: [SYS_PTRACE, DAC_READ_SEARCH, PERFMON]
            seccompProfile:
              type: RuntimeDefault
            # The usual profiles of both forbid reading the processes of the host and of other pods.
            appArmorProfile:
              type: Unconfined
            seLinuxOptions:
              type: spc_t
          volumeMounts:
            - {name: cgroups, mountPath: /sys/fs/cgroup, readOnly: true}
            - {name: pod-logs, mountPath: /var/log/pods, readOnly: true}
            - {name: token, mountPath: /etc/pinwatch, readOnly: true}
            - {name: spool, mountPath: /spool}
      volumes:
        - name: cgroups
          hostPath: {path: /sys/fs/cgroup, type: Directory}
        # Only the folders' names are read: they hold the pods' names.
        - name: pod-logs
          hostPath: {path: /var/log/pods, type: Directory}
        - name: token
          secret: {secretName: pinwatch-tokens}
        # The collector keeps its spool under 1 GiB.
        - name: spool
          emptyDir: {sizeLimit: 1100Mi}
