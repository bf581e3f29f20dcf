# shellcheck shell=bash disable=SC2154
# Sets $jdk to a JDK 25 or newer. Sourced, with $checkout set to the project's root. If there is none it
# exits, through the function without_jdk if the caller has one.

is_jdk() {
  local line
  [[ -x $1/bin/javac && -r $1/release ]] || return 1
  while read -r line; do
    if [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]]; then
      ((BASH_REMATCH[1] >= 25))
      return
    fi
  done <"$1/release"
  return 1
}

find_jdk() {
  for jdk in "${JAVA_HOME:-}" "$checkout/.jdk/lib/jvm" /usr/lib/jvm/* /opt/java/* "${HOME:-}"/.sdkman/candidates/java/*; do
    is_jdk "$jdk" && return
  done
  jdk=$(command -v javac) && jdk=$(readlink -f "$jdk") && jdk=${jdk%/bin/javac} && is_jdk "$jdk"
}

install_jdk() {
  local conda
  conda=$(command -v micromamba || command -v conda) || return 1
  echo "pinwatch: installing JDK 25 into $checkout/.jdk" >&2
  "$conda" create --yes --quiet --prefix "$checkout/.jdk" --override-channels --channel conda-forge 'openjdk=25' >&2 </dev/null
}

find_jdk || { install_jdk && find_jdk; } || {
  missing="JDK 25 not found; install one (or micromamba), or point JAVA_HOME at it"
  declare -F without_jdk >/dev/null && without_jdk "$missing"
  echo "pinwatch: $missing" >&2
  exit 2
}
