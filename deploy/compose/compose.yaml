# Prometheus, Alertmanager and Grafana beside `pinwatch up`. That listens on the loopback address
# alone, so they share the host's network, and listen there too.
name: pinwatch

services:
  prometheus:
    image: docker.io/prom/prometheus:v3.5.1
    network_mode: host
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --web.listen-address=127.0.0.1:9090
    secrets: [token]
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro,z
      - ../monitoring/rules.yml:/etc/pinwatch/rules/rules.yml:ro,z
      - prometheus:/prometheus

  alertmanager:
    image: docker.io/prom/alertmanager:v0.28.1
    network_mode: host
    command:
      - --config.file=/etc/alertmanager/alertmanager.yml
      - --storage.path=/alertmanager
      - --web.listen-address=127.0.0.1:9093
      - --cluster.listen-address=
    volumes:
      - ../monitoring/alertmanager.yml:/etc/alertmanager/alertmanager.yml:ro,z
      - ../monitoring/pinwatch.tmpl:/etc/alertmanager/pinwatch.tmpl:ro,z
      - alertmanager:/alertmanager

  grafana:
    image: docker.io/grafana/grafana:12.3.1
    network_mode: host
    environment:
      PROMETHEUS_URL: http://127.0.0.1:9090
      GF_SERVER_HTTP_ADDR: 127.0.0.1
      GF_SECURITY_ADMIN_PASSWORD: ${PINWATCH_TOKEN:?set it to the token of pinwatch up}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/pinwatch/dashboards/cluster.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    volumes:
      - ../monitoring/grafana/datasource.yml:/etc/grafana/provisioning/datasources/pinwatch.yml:ro,z
      - ../monitoring/grafana/provider.yml:/etc/grafana/provisioning/dashboards/pinwatch.yml:ro,z
      - ../../dashboards/json:/etc/pinwatch/dashboards:ro,z
      - grafana:/var/lib/grafana

# From the environment, since the token's file is closed to the containers' users.
secrets:
  token:
    environment: PINWATCH_TOKEN

volumes:
  prometheus:
  alertmanager:
  grafana:
