#!/bin/sh
# Usage: bench/squash.sh [CHARACTER MOTION...]
# With no arguments, how well known springs are recovered. Otherwise what squash and follow-through cost in CPU time,
# and their errors on the exported mesh, as shares of its volume and its height. SQUASH sets the amount.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)

(cd "$root" && cmake --preset release >/dev/null && cmake --build build --target pegbar bench_squash >&2)
if [ $# -eq 0 ]; then
  sh "$root/scripts/install-missing.sh" python3-scipy
  exec /usr/bin/python3 "$root/bench/squash.py" "$root/build/pegbar"
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
character=$1
shift
for motion in "$@"; do
  "$root/build/pegbar" animate "$character" "$motion" -q -o "$work/plain.glb" --follow-through 0
  "$root/build/pegbar" animate "$character" "$motion" -q -o "$work/squashed.glb" --follow-through 0 --squash "${SQUASH:-1}"
  "$root/build/pegbar" animate "$character" "$motion" -q -o "$work/loose.glb"
  printf '%-24s' "$(basename "$motion")"
  "$root/build/bench/bench_squash" "$work/plain.glb" "$work/squashed.glb" "$work/loose.glb"
done
