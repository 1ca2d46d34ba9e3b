#!/bin/sh
# Bounded biharmonic weights beside libigl's, in CPU time over all threads. Needs micromamba, to install libigl.
set -eu
cd "$(dirname "$0")/.."

peer=$PWD/build/peers/igl
[ -x "$peer/bin/python" ] || micromamba create --yes --quiet --prefix "$peer" --channel conda-forge igl=2.6
cmake --preset release >/dev/null
cmake --build build --target bench_weights >&2

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
build/bench/bench_weights "$work"
"$peer/bin/python" bench/weights.py "$work"
