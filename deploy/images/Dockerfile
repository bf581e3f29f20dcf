# Built by scripts/images, after Maven. Nothing here runs a command, so any platform builds any other.
ARG BASE=docker.io/library/eclipse-temurin:25.0.3_9-jre-noble@sha256:fbcf915c585659b30eb766ada4d6d7cfc9ec1040bf521e95bf61b10a25af73db

FROM ${BASE} AS collector
LABEL org.opencontainers.image.title="Pinwatch collector" org.opencontainers.image.licenses="Apache-2.0"
# The base's users would lend their names to the node's. This way those go by their numbers.
COPY --chmod=644 deploy/images/passwd /etc/passwd
COPY --chmod=755 deploy/images/java /opt/pinwatch/runtime/bin/java
COPY --chmod=755 deploy/package/pinwatch /opt/pinwatch/bin/pinwatch
COPY --chmod=755 scripts/launch.sh /opt/pinwatch/lib/launch.sh
COPY --chmod=755 cli/target/lib /opt/pinwatch/lib/cli/lib
COPY --chmod=755 cli/target/pinwatch.jar /opt/pinwatch/lib/cli/pinwatch.jar
ENTRYPOINT ["/opt/pinwatch/bin/pinwatch"]

FROM ${BASE} AS services
LABEL org.opencontainers.image.title="Pinwatch services" org.opencontainers.image.licenses="Apache-2.0"
COPY --chmod=755 ingest-service/target/quarkus-app /opt/pinwatch/ingest
COPY --chmod=755 analysis-service/target/quarkus-app /opt/pinwatch/analysis
COPY --chmod=755 alert-service/target/quarkus-app /opt/pinwatch/alert
USER 10001:10001
EXPOSE 8080
# The argument is a service's jar, such as /opt/pinwatch/ingest/quarkus-run.jar.
ENTRYPOINT ["java", "-XX:MaxRAMPercentage=60", "-XX:+ExitOnOutOfMemoryError", "-XX:+UseCompactObjectHeaders", "--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow", "-jar"]
