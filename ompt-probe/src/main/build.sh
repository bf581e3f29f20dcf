#!/usr/bin/env bash
# build.sh FOLDER [FLAG...]: compiles the probe into FOLDER, with $CC if that is set.
# A machine that lacks the tools gets FOLDER/missing.txt instead, which says what to install.
set -euo pipefail
sources=$(dirname "$(readlink -f "$0")")/c
folder=$1
shift
library=$folder/libpinwatch-probe.so
mkdir -p "$folder"
rm -f "$library" "$folder/missing.txt"

go_without() {
  echo "$1" >"$folder/missing.txt"
  echo "pinwatch: building without the OpenMP probe: $1" >&2
  exit 0
}

compiler=$(command -v "${CC:-cc}" || command -v gcc || command -v clang) ||
  go_without "there was no C compiler; install gcc or clang"

# GCC has no omp-tools.h. Clang's folder must come last, or its other headers replace GCC's.
includes=()
for header in /usr/lib{,64}/{llvm*/lib/,}clang/*/include/omp-tools.h; do
  if [[ -e $header ]]; then includes=(-idirafter "${header%/*}"); fi
done
"$compiler" "${includes[@]}" "$@" -E -x c - <<<'#include <omp-tools.h>' >/dev/null 2>&1 ||
  go_without "there was no omp-tools.h; install libomp-dev (Debian, Ubuntu) or libomp-devel (RHEL, Fedora)"

"$compiler" -std=gnu11 -D_GNU_SOURCE -O2 -Wall -Wextra -Wshadow -Werror -Wno-unused-parameter \
  -shared -fPIC -fvisibility=hidden -pthread -Wl,-z,nodelete "${includes[@]}" "$@" \
  "$sources"/*.c -ldl -o "$library"
