#!/bin/sh
# The two-file build gives the library's bits, under flags that would fuse. CC and CFLAGS choose others.
# Usage: amalgamation.sh PLATFORM_HASHES
set -eux
source=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$1" >"$scratch/wanted"
cd "$scratch"
: "${CC:=cc}" "${CFLAGS:=-O2 -march=native}"

"$source/tools/amalgamate/run" kickdrift
$CC -ffast-math -E kickdrift/kickdrift.c 2>&1 >/dev/null | grep 'needs exact arithmetic'
if command -v clang; then
    clang -Wall -Wextra -Werror -fsyntax-only kickdrift/kickdrift.c
fi

$CC $CFLAGS -Wall -Wextra -Werror -c kickdrift/kickdrift.c
test -z "$(objdump -d kickdrift.o | grep -E 'vfn?m(add|sub)')" # also where no hash would tell
$CC -ffp-contract=off -I. "$source"/tests/platforms/hashes/*.c kickdrift.o -lm -pthread -o hashes
./hashes --threads 2 | diff wanted -
./hashes --simd 128 | diff wanted -
./hashes --simd none | diff wanted -
