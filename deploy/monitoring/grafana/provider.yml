apiVersion: 1
providers:
  - name: pinwatch
    folder: Pinwatch
    type: file
    options:
      path: /etc/pinwatch/dashboards
