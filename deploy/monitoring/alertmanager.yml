templates: [pinwatch.tmpl]

route:
  receiver: operators
  # The pipeline's own alerts: a hundred silent nodes are one message.
  group_by: [alertname, cluster]
  # A finding that closes within this time is never sent.
  group_wait: 30s
  group_interval: 5m
  repeat_interval: 12h
  routes:
    # Findings, by owner and kind: an array of 2,000 tasks is one message.
    # A route above this one can pick some by alertname (such as PinwatchOverhead), account or program.
    - matchers: ['job_id != ""']
      receiver: findings
      group_by: [alertname, cluster, user, namespace]

receivers:
  # Without settings, its alerts show only on Alertmanager's page.
  - name: operators
  - name: findings
    # A webhook gets each finding's summary, fix and link among its annotations:
    # webhook_configs:
    #   - url: https://hooks.example.org/pinwatch
    #     max_alerts: 20
    #
    # Mail to the job's owner, which needs smtp_smarthost and smtp_from under global:
    # email_configs:
    #   - to: '{{ or .GroupLabels.user "operators" }}@example.org'
    #     headers: {Subject: '{{ template "pinwatch.title" . }}'}
    #     text: '{{ template "pinwatch.text" . }}'
    #     html: ''
