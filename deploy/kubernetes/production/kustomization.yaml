# Pinwatch beside an existing Kafka, Prometheus Operator and ingress controller. Change every
# example.org here and in site/ingress.yaml.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../base
  - site
# For log-in through OpenID Connect, and for one history in PostgreSQL.
#components: [../oidc, ../postgresql]
configMapGenerator:
  - name: settings
    namespace: pinwatch
    behavior: merge
    literals:
      - KAFKA_BOOTSTRAP_SERVERS=kafka.example.org:9093
      - KAFKA_SECURITY_PROTOCOL=SASL_SSL
      - KAFKA_SASL_MECHANISM=SCRAM-SHA-512
      - KAFKA_SSL_TRUSTSTORE_TYPE=PEM
      - KAFKA_SSL_TRUSTSTORE_LOCATION=/etc/pinwatch/kafka/ca.crt
      # Every replica of Alertmanager, apart by commas.
      - PINWATCH_ALERTMANAGER=http://alertmanager.example.org:9093
      - PINWATCH_PUBLIC_URL=https://pinwatch.example.org
      # The ingress ends TLS. This lets the login cookie be marked secure.
      - QUARKUS_HTTP_PROXY_PROXY_ADDRESS_FORWARDING=true
  - name: collector-settings
    namespace: pinwatch-collector
    behavior: merge
    literals:
      - PINWATCH_CLUSTER=default
# For another registry, change each newName.
images:
  - name: localhost/pinwatch-collector
    newName: registry.example.org/pinwatch-collector
  - name: localhost/pinwatch-services
    newName: registry.example.org/pinwatch-services
patches:
  - path: kafka-login.yaml
    target:
      kind: Deployment|StatefulSet
      labelSelector: app.kubernetes.io/component=service
  - path: sizes.yaml
