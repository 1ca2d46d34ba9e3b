#!/bin/sh
# Accuracy and time of retargeting. Takes a folder with corpus/{motion,truth,gltf} and tools/score_motion.py in it.
set -eu
shared=$(realpath "${1:?usage: bench/retarget.sh FOLDER}")
cd "$(dirname "$0")/.."

sh scripts/install-missing.sh python3-numpy python3-scipy hyperfine=hyperfine
./run build >&2

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$shared/corpus/gltf/RiggedFigure.glb" "$work"
for name in knight bunny robot farmer alien; do
  build/pegbar build "$shared/corpus/truth/$name/four_views.ora" -o "$work/$name.glb"
done

for character in "$work"/*.glb; do
  for capture in "$shared"/corpus/motion/*.bvh; do
    build/pegbar animate "$character" "$capture" -o "$work/.moving.glb"
    printf '%-14s %-22s' "$(basename "$character" .glb)" "$(basename "$capture" .bvh)"
    PYTHONPATH="$shared/tools" /usr/bin/python3 -B bench/retarget.py "$work/.moving.glb" "$capture"
  done
done

# The walk played forward and back, to any length.
for frames in 340 3400 34000; do
  awk -v wanted="$frames" '
    /^Frames:/ { print "Frames: " wanted; next }
    moving && NF > 1 { rows[count++] = $0; next }
    { print }
    /^Frame Time:/ { moving = 1 }
    END { for (k = 0; k < wanted; k++) { at = k % (2 * count - 2); print rows[at < count ? at : 2 * count - 2 - at] } }
  ' "$shared/corpus/motion/cmu_02_01_walk.bvh" >"$work/long.bvh"
  for name in farmer knight; do
    hyperfine -N --warmup 1 --runs 5 --command-name "$name, $frames frames" \
      "build/pegbar animate $work/$name.glb $work/long.bvh -o $work/.moving.glb" 2>/dev/null | grep -E 'Benchmark|Time'
  done
done
