global:
  scrape_interval: 5s
  evaluation_interval: 15s
rule_files:
  - /etc/pinwatch/rules/rules.yml
alerting:
  alertmanagers:
    - static_configs:
        - targets: ["127.0.0.1:9093"]
scrape_configs:
  - job_name: pinwatch
    authorization:
      credentials_file: /run/secrets/token
    static_configs:
      - targets: ["127.0.0.1:8080"]
