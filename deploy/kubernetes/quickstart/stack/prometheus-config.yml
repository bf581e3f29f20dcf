global:
  scrape_interval: 5s
  evaluation_interval: 15s
rule_files:
  - /etc/pinwatch/rules/rules.yml
alerting:
  alertmanagers:
    - static_configs:
        - targets: ["alertmanager:9093"]
scrape_configs:
  - job_name: pinwatch
    authorization:
      credentials_file: /etc/pinwatch/token/read
    # Every replica by itself, since each has its own share of the jobs.
    dns_sd_configs:
      - names: [services]
        type: A
        port: 8080
        refresh_interval: 5s
