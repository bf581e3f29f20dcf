# shellcheck shell=bash
# Starts Pinwatch's JVM in place of this shell. Sourced, with $java and $cli (the folder that holds
# pinwatch.jar) set.

# A small JVM that starts fast. The ahead-of-time cache is valid only for the flags that made it.
small_jvm=(
  -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:+UseCompactObjectHeaders -XX:-UsePerfData
  --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -Xlog:disable
)

launch() {
  exec "$java" "${small_jvm[@]}" -jar "$cli/pinwatch.jar" "$@"
}
