groups:
  - name: pinwatch-pipeline
    rules:
      # Against the newest frame of any node, so that lag or an outage does not blame every collector.
      - alert: PinwatchCollectorSilent
        expr: |
          scalar(max(pinwatch_node_last_sample_timestamp_seconds))
            - max by (cluster, node) (pinwatch_node_last_sample_timestamp_seconds) > 60
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: Node {{ $labels.node }} has sent no frame for {{ $value | humanizeDuration }}.
          fix: See whether the node is up, and read its collector's log.

      - alert: PinwatchCollectorBlind
        expr: max by (cluster, node, reason) (pinwatch_node_blind) == 1
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: The collector on {{ $labels.node }} cannot see every job.
          fix: "{{ $labels.reason }}"

      - alert: PinwatchCollectorDroppingFrames
        expr: max by (cluster, node) (increase(pinwatch_node_dropped_frames_total[10m])) > 0
        labels:
          severity: warning
        annotations:
          summary: The collector on {{ $labels.node }} has given up on frames.
          fix: Its spool is full or cannot be written, or the server refuses its frames. Read its log.

      - alert: PinwatchNodeNameShared
        expr: max by (cluster, name) (pinwatch_node_name_shared) == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: More than one machine reports as node {{ $labels.name }}.
          fix: Give each its own host name, or its collector its own --node. Until then, the others go by that name and the start of their boot id.

      - alert: PinwatchNoFrames
        expr: sum(rate(pinwatch_ingest_frames_total{outcome="accepted"}[2m])) == 0
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: No frame has been accepted for minutes.
          fix: Read a collector's log. Its token or its server's address may be wrong, or Kafka may be down.

      - alert: PinwatchFramesRejected
        expr: sum by (outcome) (rate(pinwatch_ingest_frames_total{outcome!~"accepted|deferred"}[2m])) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The ingest service refuses {{ $value | humanize }} frames a second as {{ $labels.outcome }}.
          fix: For busy or unavailable, look at Kafka. Otherwise a collector's log names the fault in its token or its frames.

      - alert: PinwatchHistoryBehind
        expr: min(pinwatch_history_up) == 0 or max(pinwatch_history_lag_records) > 10000
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The job list and the totals are out of date.
          fix: Look at the database, and at the log of the analysis. Findings and alerts are not affected.

      - alert: PinwatchAnalysisLagging
        expr: |
          sum by (stage) (rate(pinwatch_analysis_delay_seconds_sum[2m]))
            / sum by (stage) (rate(pinwatch_analysis_delay_seconds_count[2m])) > 30
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The {{ $labels.stage }} stage is {{ $value | humanizeDuration }} behind. Past a minute, findings open no alerts.
          fix: Add a replica of the analysis, or give it more cores and raise PINWATCH_ANALYSIS_THREADS to match.

      # A stage that takes no records reports no delay.
      - alert: PinwatchAnalysisStalled
        expr: |
          sum(rate(pinwatch_analysis_delay_seconds_count{stage="nodes"}[2m])) == 0
            and sum(rate(pinwatch_ingest_frames_total{outcome="accepted"}[2m])) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Frames arrive, and the analysis takes none.
          fix: Read its log. It may be restoring its state, or have lost Kafka.

      - alert: PinwatchDeadLetters
        expr: |
          sum by (stage) (increase(pinwatch_analysis_dead_letters_total[10m])) > 0
            or label_replace(sum(increase(pinwatch_alert_unreadable_statuses_total[10m])), "stage", "alert", "", "") > 0
        labels:
          severity: warning
        annotations:
          summary: The {{ $labels.stage }} stage has set records aside that it cannot read or analyse.
          fix: The topic of dead letters has each with its reason. Upgrade the alert service first, then the analysis, then the ingest service.

      - alert: PinwatchInternalErrors
        expr: sum by (stage) (increase(pinwatch_internal_errors_total[10m])) > 0
        labels:
          severity: warning
        annotations:
          summary: The {{ $labels.stage }} stage has failed on a job, and goes on with the others.
          fix: This is a bug in Pinwatch. The service's log names the job and has the stack trace.

      - alert: PinwatchAlertsUndelivered
        expr: sum by (alertmanager) (rate(pinwatch_alert_failures_total[2m])) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Findings do not reach the Alertmanager at {{ $labels.alertmanager }}.
          fix: Check PINWATCH_ALERTMANAGER, and read the alert service's log.

      - alert: PinwatchReplicaDown
        expr: up{job="pinwatch"} == 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: Prometheus cannot scrape {{ $labels.instance }}.
          fix: See whether it runs, and whether Prometheus has the read token.

      # Each of these series exists for as long as any replica of its service does.
      - alert: PinwatchServiceDown
        expr: |
          label_replace(absent(pinwatch_ingest_frames_total), "service", "ingest", "", "")
            or label_replace(absent(pinwatch_analysis_dead_letters_total), "service", "analysis", "", "")
            or label_replace(absent(pinwatch_jobs_over_limit), "service", "alert", "", "")
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: No replica of the {{ $labels.service }} service answers.
          fix: Read its log. It does not start without Kafka or a token.
