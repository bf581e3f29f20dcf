rule_files: [../../../../../../../deploy/monitoring/rules.yml]
evaluation_interval: 1m

tests:
  - name: a healthy pipeline raises nothing
    interval: 1m
    input_series:
      - {series: 'up{job="pinwatch",instance="a"}', values: 1x20}
      - {series: 'up{job="other",instance="b"}', values: 0x20}
      - {series: 'pinwatch_node_last_sample_timestamp_seconds{cluster="c",node="n1"}', values: 0+60x20}
      - {series: 'pinwatch_node_blind{cluster="c",node="n1"}', values: 0x20}
      - {series: 'pinwatch_node_dropped_frames_total{cluster="c",node="n1"}', values: 7x20}
      - {series: 'pinwatch_ingest_frames_total{outcome="accepted"}', values: 0+60x20}
      - {series: 'pinwatch_ingest_frames_total{outcome="invalid"}', values: 0x5 1x14}
      - {series: 'pinwatch_analysis_delay_seconds_count{stage="nodes"}', values: 0+60x20}
      - {series: 'pinwatch_analysis_delay_seconds_sum{stage="nodes"}', values: 0+3x20}
      - {series: 'pinwatch_analysis_delay_seconds_count{stage="reports"}', values: 0x20}
      - {series: 'pinwatch_analysis_delay_seconds_sum{stage="reports"}', values: 0x20}
      - {series: 'pinwatch_analysis_dead_letters_total{stage="nodes"}', values: 0x20}
      - {series: 'pinwatch_alert_failures_total{alertmanager="m"}', values: 0x5 2x14}
      - {series: pinwatch_jobs_over_limit, values: 0x20}
      - {series: 'pinwatch_internal_errors_total{stage="nodes"}', values: 3x20}
      # A machine that replaces another shares its name for a moment.
      - {series: 'pinwatch_node_name_shared{cluster="c",node="n1~1f",name="n1"}', values: 1 1 stale}
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[20m])
        eval_time: 20m
        exp_samples: []

  - name: one silent and one blind collector, each told of by two replicas, are one alert each
    interval: 1m
    input_series:
      - {series: 'pinwatch_node_last_sample_timestamp_seconds{cluster="c",node="n1"}', values: 0+60x20}
      - {series: 'pinwatch_node_last_sample_timestamp_seconds{cluster="c",node="n2",instance="a"}', values: 0x20}
      - {series: 'pinwatch_node_last_sample_timestamp_seconds{cluster="c",node="n2",instance="b"}', values: 0x20}
      - {series: 'pinwatch_node_blind{cluster="c",node="n1",reason="hidepid",instance="a"}', values: 1x20}
      - {series: 'pinwatch_node_blind{cluster="c",node="n1",reason="hidepid",instance="b"}', values: 1x20}
    alert_rule_test:
      - {alertname: PinwatchCollectorSilent, eval_time: 2m, exp_alerts: []}
      - alertname: PinwatchCollectorSilent
        eval_time: 5m
        exp_alerts:
          - exp_labels: {cluster: c, node: n2, severity: warning}
            exp_annotations:
              summary: Node n2 has sent no frame for 5m 0s.
              fix: See whether the node is up, and read its collector's log.
      - alertname: PinwatchCollectorBlind
        eval_time: 5m
        exp_alerts:
          - exp_labels: {cluster: c, node: n1, reason: hidepid, severity: warning}
            exp_annotations: {summary: The collector on n1 cannot see every job., fix: hidepid}

  - name: a stalled analysis is blamed, and no collector
    interval: 1m
    input_series:
      - {series: 'pinwatch_node_last_sample_timestamp_seconds{cluster="c",node="n1"}', values: 0x20}
      - {series: 'pinwatch_node_last_sample_timestamp_seconds{cluster="c",node="n2"}', values: 1x20}
      - {series: 'pinwatch_ingest_frames_total{outcome="accepted"}', values: 0+60x20}
      - {series: 'pinwatch_analysis_delay_seconds_count{stage="nodes"}', values: 9x20}
      - {series: 'pinwatch_analysis_dead_letters_total{stage="nodes"}', values: 0x20}
      - {series: pinwatch_jobs_over_limit, values: 0x20}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="PinwatchAnalysisStalled"}', value: 1}

  - name: every other fault has its alert
    interval: 1m
    input_series:
      - {series: 'up{job="pinwatch",instance="a"}', values: 0x20}
      - {series: 'pinwatch_node_dropped_frames_total{cluster="c",node="n1"}', values: 0+1x20}
      - {series: 'pinwatch_ingest_frames_total{outcome="accepted"}', values: 5x20}
      - {series: 'pinwatch_ingest_frames_total{outcome="unavailable"}', values: 0+60x20}
      - {series: 'pinwatch_analysis_delay_seconds_count{stage="jobs"}', values: 0+60x20}
      - {series: 'pinwatch_analysis_delay_seconds_sum{stage="jobs"}', values: 0+2400x20}
      - {series: 'pinwatch_analysis_dead_letters_total{stage="nodes"}', values: 0+1x20}
      - {series: pinwatch_alert_unreadable_statuses_total, values: 0+1x20}
      - {series: 'pinwatch_internal_errors_total{stage="nodes"}', values: 0+1x20}
      - {series: 'pinwatch_node_name_shared{cluster="c",node="n1~1f",name="n1"}', values: 1x20}
      - {series: 'pinwatch_node_name_shared{cluster="c",node="n1~2e",name="n1"}', values: 1x20}
      - {series: 'pinwatch_alert_failures_total{alertmanager="m"}', values: 0+20x20}
    promql_expr_test:
      - expr: count by (alertname, service) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="PinwatchReplicaDown"}', value: 1}
          - {labels: '{alertname="PinwatchServiceDown",service="alert"}', value: 1}
          - {labels: '{alertname="PinwatchCollectorDroppingFrames"}', value: 1}
          - {labels: '{alertname="PinwatchNodeNameShared"}', value: 1}
          - {labels: '{alertname="PinwatchInternalErrors"}', value: 1}
          - {labels: '{alertname="PinwatchNoFrames"}', value: 1}
          - {labels: '{alertname="PinwatchFramesRejected"}', value: 1}
          - {labels: '{alertname="PinwatchAnalysisLagging"}', value: 1}
          - {labels: '{alertname="PinwatchDeadLetters"}', value: 2}
          - {labels: '{alertname="PinwatchAlertsUndelivered"}', value: 1}

  - name: with nothing to scrape, each service is down
    interval: 1m
    promql_expr_test:
      - expr: count(ALERTS{alertname="PinwatchServiceDown",alertstate="firing"})
        eval_time: 5m
        exp_samples:
          - {labels: "{}", value: 3}
