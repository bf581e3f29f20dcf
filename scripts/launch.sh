# shellcheck shell=bash
# Starts Pinwatch's JVM in place of this shell. Sourced, with $java and $cli (the folder that holds
# pinwatch.jar) set.

# A small JVM that starts fast. The ahead-of-time cache is valid only for the flags that made it.
small_jvm=(
  -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:+UseCompactObjectHeaders -XX:-UsePerfData
  --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -Xlog:disable
)

# pinwatch up runs beside the jobs that it watches, so only truly hot code is worth the full compiler.
server_jvm=(
  -XX:+UseSerialGC -Xms256m -Xmn96m -XX:+UseCompactObjectHeaders -XX:-UsePerfData
  -XX:TieredStopAtLevel=1
  --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -Xlog:disable
)
standalone=${cli%/*/*}/standalone/target/quarkus-app/quarkus-run.jar

launch() {
  if [[ ${1:-} == up && -e $standalone ]]; then
    exec "$java" "${server_jvm[@]}" -jar "$standalone" "${@:2}"
  fi
  exec "$java" "${small_jvm[@]}" -jar "$cli/pinwatch.jar" "$@"
}
