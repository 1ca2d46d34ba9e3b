#!/bin/sh
# Whole builds, from file to file on every core, of the example Sorrel as a 6000 x 4000 PSD that is saved in several
# ways. Writing the file that is both `full` and `zip` takes most of a minute.
set -eu
cd "$(dirname "$0")/.."

sh scripts/install-missing.sh time
cmake --preset release >/dev/null
cmake --build build --target pegbar bench_psd >&2

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
measure() {
  printf '%-16s' "${*:-plain}"
  build/bench/bench_psd examples/sorrel.ora "$work/art.psd" "$@"
  env time -f ': %e s, %U + %S s of CPU, %M KB' build/pegbar build "$work/art.psd" -o "$work/out.glb" 2>&1
}
measure
measure full
measure full grain
measure deep zip grain
measure specks
measure full zip
