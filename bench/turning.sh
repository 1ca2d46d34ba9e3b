#!/bin/sh
# Usage: bench/turning.sh FOLDER
# Each folder in FOLDER holds four_views.ora, and turnaround.ora with all eight views. For both methods, builds the four
# views and measures the result against the eight; then times a build of the eight.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)

(cd "$root" && cmake --preset release >/dev/null && cmake --build build --target pegbar bench_turning >&2)
sh "$root/scripts/install-missing.sh" time
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
for method in billboard morph; do
  for art in "$1"/*/four_views.ora; do
    folder=$(dirname "$art")
    printf '%s %s: ' $method "$(basename "$folder")"
    "$root/build/pegbar" build "$art" --method $method -q -o "$work/four.glb"
    "$root/build/bench/bench_turning" "$work/four.glb" "$art" "$folder/turnaround.ora"
    /usr/bin/time -f '  eight views: %e s, %M KB of memory' "$root/build/pegbar" build "$folder/turnaround.ora" \
      --method $method -q -o "$work/eight.glb"
    printf '  %s bytes; ' "$(wc -c <"$work/eight.glb")"
    "$root/build/bench/bench_turning" "$work/eight.glb" "$folder/turnaround.ora"
  done
done
