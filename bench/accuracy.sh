#!/bin/sh
# Mean scores against known 3D models. Takes a folder with corpus/truth and tools/score_model.py in it.
set -eu
shared=$(realpath "${1:?usage: bench/accuracy.sh FOLDER}")
cd "$(dirname "$0")/.."

sh scripts/install-missing.sh python3-numpy python3-scipy
./run build >&2

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
for views in two_views.ora turnaround.ora four_views_sloppy.ora sheet.png; do
  for truth in "$shared"/corpus/truth/*/truth.glb; do
    build/pegbar build "$(dirname "$truth")/$views" -o "$work/built.glb"
    /usr/bin/python3 "$shared/tools/score_model.py" "$work/built.glb" "$truth"
  done >"$work/scores.txt"
  tr ',' '\n' <"$work/scores.txt" | awk -v views="$views" '
    /chamfer_pct/ { chamfer += $2; models++ }
    /iou_unseen_mean/ { iou += $2 }
    END { printf "%-22s Chamfer %.3f%%  unseen IoU %.4f  (%d models)\n", views, chamfer / models, iou / models, models }'
done
