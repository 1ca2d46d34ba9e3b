#!/bin/sh
# A warm 1080p frame: Pegbar with 16 samples a pixel beside Blender's Workbench with one. CPU time on one thread.
set -eu
cd "$(dirname "$0")/.."

if ! command -v blender >/dev/null || ! command -v xvfb-run >/dev/null; then
  sudo=$([ "$(id -u)" = 0 ] || echo sudo)
  $sudo apt-get update
  $sudo apt-get install -y blender python3-numpy xvfb xauth libgl1-mesa-dri
fi
cmake --preset release >/dev/null
cmake --build build --target bench_render >/dev/null

folder=$PWD/build/bench/render
mkdir -p "$folder"
build/bench/bench_render "$folder" >"$folder/pegbar.txt"
read -r plain inked width height metres <"$folder/pegbar.txt"
LIBGL_ALWAYS_SOFTWARE=1 LP_NUM_THREADS=1 xvfb-run -a blender -b -t 1 --python-exit-code 1 -P bench/render_blender.py \
  -- "$folder" "$width" "$height" "$metres" >"$folder/blender.txt"

awk -v plain="$plain" -v inked="$inked" '$1 == "milliseconds" {
  printf "Blender Workbench, no anti-aliasing   %6.1f ms\n", $2
  printf "Pegbar, anti-aliased                  %6.1f ms  %4.1f times as fast\n", plain, $2 / plain
  printf "Pegbar, with toon shading and ink     %6.1f ms  %4.1f times as fast\n", inked, $2 / inked
}' "$folder/blender.txt"
echo "The frames are in $folder"
