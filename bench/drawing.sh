#!/bin/sh
# The 500-stroke frame beside libmypaint, in CPU time on one thread; live strokes; boiling; and matching on the corpus.
set -eu
cd "$(dirname "$0")/.."

sh scripts/install-missing.sh libmypaint-dev mypaint-brushes python3=python3
cmake --preset release >/dev/null
cmake --build build --target bench_drawing >/dev/null

build/bench/bench_drawing strokes |
  OMP_NUM_THREADS=1 python3 bench/drawing_mypaint.py deevad/airbrush classic/charcoal deevad/watercolor_expressive
for report in frames live boiling; do
  build/bench/bench_drawing $report
done
build/bench/bench_drawing matching "${1:-../shared/corpus}/art/strokes"
