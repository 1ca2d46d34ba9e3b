#!/bin/sh
# 150 parts at 1080p beside Skia, in CPU time on one thread; a step of IK; and the memory of a short and a long shot.
set -eu
cd "$(dirname "$0")/.."

sh scripts/install-missing.sh ffmpeg=ffmpeg time
cmake --preset release >/dev/null
cmake --build build --target pegbar bench_cutout >/dev/null
folder=$PWD/build/bench/cutout
mkdir -p "$folder"
[ -d "$folder/node_modules" ] || npm install --silent --prefix "$folder" @napi-rs/canvas

for alpha in 255 200; do
  ours=$(build/bench/bench_cutout "$folder" $alpha)
  NODE_PATH=$folder/node_modules node bench/cutout_skia.js "$folder" | awk -v ours="$ours" -v alpha=$alpha '{
    printf "parts of alpha %d: Skia %.1f ms, Pegbar %.1f ms, %.1f times as fast, %.1f dB\n", alpha, $1, ours, $1 / ours, $2
  }'
done
build/bench/bench_cutout examples/lantern/acrobat.puppet.json

for output in play.mp4 'play_#####.png'; do
  for frames in 240 14400; do
    mkdir -p "$folder/film"
    /usr/bin/time -f "$frames frames to $output: %M KB at most, in any one process" \
      build/pegbar render examples/lantern/lantern.shot.json --size 320x180 --frames 1-$frames -o "$folder/film/$output"
    rm -r "$folder/film"
  done
done
