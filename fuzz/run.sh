#!/bin/sh
# Fuzzes a reader: fuzz/run.sh psd|kra [SECONDS [FOLDER_OF_MORE_SEEDS...]]
# What it learns, and any input that fails, is kept under build-sanitize/fuzz.
set -eu
root=$(dirname "$0")/..
name=$1
seconds=${2:-600}
shift $(($# < 2 ? 1 : 2))
out=$root/build-sanitize/fuzz

(cd "$root" && cmake --preset sanitize --log-level=WARNING && cmake --build --preset sanitize --target "fuzz_$name")
mkdir -p "$out/$name"
exec nice "$out/fuzz_$name" -max_total_time="$seconds" -max_len=16384 -timeout=20 -malloc_limit_mb=256 \
  -print_final_stats=1 -artifact_prefix="$out/$name-" "$out/$name" "$root/fuzz/seeds/$name" "$@"
