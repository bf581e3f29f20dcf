# shellcheck shell=bash disable=SC2154
# Starts Pinwatch's JVM in place of this shell. Sourced, with $java and $cli (the folder that holds
# pinwatch.jar) set.

# A small JVM that starts fast. The ahead-of-time cache is valid only for the flags that made it.
small_jvm=(
  -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:+UseCompactObjectHeaders -XX:-UsePerfData -Xms8m
  # Standard output belongs to the command, or to the report.
  -XX:+DisplayVMOutputToStderr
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
  # With less inlining and a smaller table of strings, it needs about 2 MiB less.
  -XX:C1MaxInlineSize=12 -XX:StringTableSize=4096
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
  for name in JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS _JAVA_SR_SIGNUM MALLOC_ARENA_MAX; do
    [[ -v $name ]] && export "PINWATCH_HIDDEN_$name=${!name}" && unset "$name"
  done
  # The JVM would otherwise keep USR2 for itself, with which schedulers ask for a checkpoint.
  export _JAVA_SR_SIGNUM=62 MALLOC_ARENA_MAX=2
  small_jvm+=(-XX:-MaxFDLimit "-Dpinwatch.descriptors=${descriptors[*]}" "-Dpinwatch.traps=$(trap -p)")
}

# Fits the JVM into a limit on memory, and succeeds if some limit might still keep it from starting.
fit_into_limits() {
  local line soft tight=1 bytes=
  while read -r line; do
    soft=${line:26:20} soft=${soft%% *}
    [[ $soft == [0-9]* ]] || continue
    case $line in
      'Max address space'* | 'Max data size'*) tight=0 bytes=$((${bytes:-soft} < soft ? ${bytes:-soft} : soft)) ;;
      'Max processes'*) ((soft < 1024)) && tight=0 ;;
      'Max open files'*) ((soft < 128)) && tight=0 ;;
    esac
  done </proc/self/limits
  # By default the JVM reserves half of the limit for its heap, and 1 GiB for its classes.
  [[ $bytes ]] && small_jvm+=(-Xms8m "-Xmx$((bytes / 4 >> 20))m" -XX:CompressedClassSpaceSize=64m)
  return $tight
}

# Tries the JVM under 90% of the limits on memory, which leaves room for its threads.
jvm_starts() (
  keep_for_command
  local limit kib
  for limit in -Sv -Sd; do
    kib=$(ulimit $limit)
    [[ $kib == unlimited ]] || ulimit $limit $((kib * 9 / 10))
  done
  ulimit -Sc 0
  "$java" "${small_jvm[@]}" -XX:+SuppressFatalErrorMessage -jar "$cli/pinwatch.jar" --version
  exit
) &>/dev/null </dev/null

# give_up REASON WORD...: Pinwatch cannot start. The command of `pinwatch run` must run all the same.
give_up() {
  local reason=$1
  shift
  if [[ ${1:-} == run ]]; then
    shift
    while (($#)); do
      case $1 in
        --) shift && break ;;
        # The options of RunCommand that take a value.
        --json | --html | --fail-on) shift 2 || set -- ;;
        -h | --help | -V | --version) set -- ;;
        -*) shift ;;
        *) break ;;
      esac
    done
    if (($#)); then
      echo "pinwatch: $reason; the command runs unwatched" >&2
      exec -- "$@"
    fi
  fi
  echo "pinwatch: $reason" >&2
  exit 2
}

launch() {
  [[ -x $java && -r $cli/pinwatch.jar ]] || give_up "$java or $cli/pinwatch.jar is missing" "$@"
  case ${1:-} in
    up) [[ -e $standalone ]] && MALLOC_ARENA_MAX=2 exec "$java" "${server_jvm[@]}" -jar "$standalone" "${@:2}" ;;
    collect) MALLOC_ARENA_MAX=1 exec "$java" "${small_jvm[@]}" "${collector_jvm[@]}" -jar "$cli/pinwatch.jar" "$@" ;;
    report | send) small_jvm+=(-Xms512m) ;;
  esac
  # The JVM would run the classes of an outdated cache.
  [[ $cli/pinwatch.jar -nt $cli/pinwatch.aot ]] || small_jvm+=(-XX:AOTCache="$cli/pinwatch.aot")
  if fit_into_limits && ! jvm_starts; then
    give_up "Java cannot start within this shell's limits (see ulimit -a)" "$@"
  fi
  case ${1:-} in
    run | scale) keep_for_command ;;
    *) export MALLOC_ARENA_MAX=2 ;;
  esac
  exec "$java" "${small_jvm[@]}" -jar "$cli/pinwatch.jar" "$@"
}
