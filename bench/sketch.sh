#!/bin/sh
# Posing by sketch: how many of 100 seeded poses land within 3% of height, and the CPU time of a solve.
# Takes a folder with corpus/truth, corpus/gltf and corpus/motion in it, and then any styles that bench/sketch.cpp knows.
set -eu
corpus=$(realpath "${1:?usage: bench/sketch.sh FOLDER [STYLE...]}")/corpus
shift
[ $# -gt 0 ] || set -- bones limbs
cd "$(dirname "$0")/.."

./run build >&2
cmake --build build --target bench_sketch >&2

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
for name in knight farmer bunny; do
  build/pegbar build "$corpus/truth/$name/turnaround.ora" -o "$work/$name.glb"
done
for style in "$@"; do
  for character in "$work"/*.glb "$corpus/gltf/RiggedFigure.glb" "$corpus/motion/cmu_02_01_walk.bvh"; do
    case $style:$character in outline:*.bvh) continue ;; esac
    for yaw in 0 45 90; do
      build/bench/bench_sketch "$character" "$style" "$yaw" 5000 100
      build/bench/bench_sketch "$character" "$style" "$yaw" 5000 100 "$corpus"/motion/*.bvh
    done
  done
done
