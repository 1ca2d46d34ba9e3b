#!/bin/sh
# Lifts motion capture from its own picture and scores it, then times the lift on one core. Takes a folder with
# corpus/motion and tools/score_motion.py in it, and then any other BVH clips to score in place of the corpus's.
set -eu
shared=$(realpath "${1:?usage: bench/lift.sh FOLDER [CLIP...]}")
shift
[ $# -gt 0 ] || set -- "$shared"/corpus/motion/cmu_*.bvh "$shared"/corpus/motion/rigify_*.bvh
root=$(dirname "$0")/..

(
  cd "$root"
  sh scripts/install-missing.sh python3-numpy python3-scipy
  cmake --preset release >/dev/null
  cmake --build build --target pegbar bench_lift >/dev/null
)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tool() { /usr/bin/python3 -B "$shared/tools/score_motion.py" "$@"; }

for noise in 0 0.5; do
  for clip; do
    for yaw in 0 45 90; do
      tool project "$clip" "$work" --yaw $yaw --noise $noise
      "$root/build/pegbar" animate "$work/rest.bvh" "$work/track.json" --yaw $yaw -o "$work/lifted.bvh" --quiet
      tool score "$work/lifted.bvh" "$clip" --yaw $yaw >"$work/score.json"
      echo "$(tr -cd '0-9. ' <"$work/score.json") $yaw $(basename "$clip" .bvh)"
    done
  done >"$work/scores.txt"
  awk -v noise=$noise '
    function most(key, value) { if (value > worst[key]) worst[key] = value }
    {
      printf "%-22s yaw %2d  error %5.2f  flat %5.2f\n", $9, $8, $1, $2
      error += $1; flat += $2
      most("picture", $3); most("path", $4); most("stretch", $5); most("acceleration", $7 > 0 ? $6 / $7 : 0)
    }
    END {
      printf "noise %s: mean error %.2f, ignoring depth %.2f\n", noise, error / NR, flat / NR
      printf "at worst: picture %.2f, path %.2f, stretch %.3f, acceleration %.2f times the true one\n\n",
        worst["picture"], worst["path"], worst["stretch"], worst["acceleration"]
    }' "$work/scores.txt"
done

tool project "$1" "$work"
"$root/build/bench/bench_lift" "$work/rest.bvh" "$work/track.json"
