# shellcheck shell=bash disable=SC2154
# Starts Pinwatch's JVM in place of this shell. Sourced, with $java and $cli (the folder that holds
# pinwatch.jar) set.

# A small JVM that starts fast. The ahead-of-time cache is valid only for the flags that made it.
small_jvm=(
  -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:+UseCompactObjectHeaders -XX:-UsePerfData -Xms8m
  # Cached machine code would crash on a node whose CPU lacks the instructions of the one that made it.
  -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching
  --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -Xlog:disable
  '-Dpicocli.converters.excludes=java.sql.*,java.time.*'
)

# pinwatch up runs beside the jobs that it watches, so only truly hot code is worth the full compiler.
server_jvm=(
  -XX:+UseParallelGC -XX:ParallelGCThreads=2 -Xms192m -XX:+UseTransparentHugePages -XX:+UseCompactObjectHeaders -XX:-UsePerfData
  -XX:Tier4InvocationThreshold=50000 -XX:Tier4MinInvocationThreshold=6000 -XX:Tier4CompileThreshold=150000 -XX:Tier4BackEdgeThreshold=400000
  --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -Xlog:disable
)
standalone=${cli%/*/*}/standalone/target/quarkus-app/quarkus-run.jar

# The collector runs its code only once a second, so that code is compiled early. It stays for
# months, so it trades start-up time for memory: the shared class archive is mostly of no use to it.
collector_jvm=(
  -Xmn2m -Xmx128m -Xss256k -XX:CompileThresholdScaling=0.02 -XX:+ExitOnOutOfMemoryError
  -Xshare:off -XX:TrimNativeHeapInterval=10000
  # Otherwise the JVM wakes five times a second to tidy up after nothing.
  -XX:AsyncDeflationInterval=0 -XX:ServiceThreadCleanupInterval=60000
)

# Records what a short run loads and links, so that later ones start sooner.
make_cache() {
  "$java" "${small_jvm[@]}" -XX:AOTCacheOutput="$cli/pinwatch.aot.$$" -jar "$cli/pinwatch.jar" \
    run --json /dev/null -- sh -c 'timeout 0.3 cat /dev/zero | cksum' &>/dev/null </dev/null &&
    mv "$cli/pinwatch.aot.$$" "$cli/pinwatch.aot"
}

# Tells Pinwatch what its command must inherit, before the JVM changes any of it.
keep_for_command() {
  local name descriptors=()
  for name in /proc/"$$"/fd/*; do
    [[ -e $name && ${name##*/} != 255 ]] && descriptors+=("${name##*/}")
  done
  for name in JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS _JAVA_SR_SIGNUM; do
    [[ -v $name ]] && export "PINWATCH_HIDDEN_$name=${!name}" && unset "$name"
  done
  # The JVM would otherwise keep USR2 for itself, with which schedulers ask for a checkpoint.
  export _JAVA_SR_SIGNUM=62
  small_jvm+=(-XX:-MaxFDLimit "-Dpinwatch.descriptors=${descriptors[*]}" "-Dpinwatch.traps=$(trap -p)")
}

launch() {
  case ${1:-} in
    up) [[ -e $standalone ]] && MALLOC_ARENA_MAX=2 exec "$java" "${server_jvm[@]}" -jar "$standalone" "${@:2}" ;;
    collect) MALLOC_ARENA_MAX=1 exec "$java" "${small_jvm[@]}" "${collector_jvm[@]}" -jar "$cli/pinwatch.jar" "$@" ;;
    run | scale) keep_for_command ;;
    report | send) small_jvm+=(-Xms512m) ;;
  esac
  # The JVM would run the classes of an outdated cache.
  [[ $cli/pinwatch.jar -nt $cli/pinwatch.aot ]] || small_jvm+=(-XX:AOTCache="$cli/pinwatch.aot")
  exec "$java" "${small_jvm[@]}" -jar "$cli/pinwatch.jar" "$@"
}
