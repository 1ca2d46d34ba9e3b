#!/bin/sh
# The builders' steps beside their peers, in CPU time on one thread; then whole builds of the art that is named,
# or else of the examples, from file to file on every core.
set -eu
cd "$(dirname "$0")/.."

sh scripts/install-missing.sh blender=blender python3-numpy time
cmake --preset release >/dev/null
cmake --build build --target pegbar bench_builders >&2

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
{
  build/bench/bench_builders examples/quince.ora "$work/skinned.glb"
  blender -b -t 1 --python-exit-code 1 -P bench/builders_blender.py -- "$work/skinned.glb"
} >"$work/times.txt"
awk '
  $1 == "head" { printf "head of %d vertices, 60 landmarks  %6.1f ms; the thesis gives 16600\n", $2, $3 }
  $1 == "inflate" { printf "one view to %d vertices  %6.1f ms; Monster Mash is given as 498\n", $2, $3 }
  $1 == "skin" { bones = $2; skin = $3 }
  $1 == "blender" { printf "skin weights, %d bones  %6.1f ms; Blender %.0f ms, %.0f times\n", bones, skin, $2, $2 / skin }
' "$work/times.txt"

[ $# -gt 0 ] || set -- examples/*.ora
for art in "$@"; do
  printf '%s  ' "$art"
  env time -f '%e s, %U + %S s of CPU, %M KB' build/pegbar build "$art" -o "$work/out.glb" 2>&1
done
