#!/bin/sh
# Plays a character with integrations/godot in a headless Godot 3, and writes OUT_DIR/showings.json.
#   sh godot.sh FILE.glb OUT_DIR SHOT...   where a SHOT is YAW,PITCH or YAW,PITCH,SECONDS
# If GODOT names a Godot 3 that has a display, it also writes each shot as 0.png, 1.png and so on, premultiplied.
set -eu

if [ $# -lt 3 ]; then
  echo "usage: sh godot.sh FILE.glb OUT_DIR YAW,PITCH[,SECONDS]..." >&2
  exit 2
fi
here=$(dirname "$0")
addon=$here/../../integrations/godot
mkdir -p "$2/project/addons/pegbar"
out=$(cd "$2" && pwd)
project=$out/project
cp "$addon"/common/* "$addon"/godot3/* "$project/addons/pegbar"
cp "$here/godot_shots.gd" "$project"
cp "$1" "$project/character.pegbar"
: >"$project/project.godot"
rm -f "$out/showings.json"
shift 2

# Godot's own files go to the scratch copy too. It carries on after a script's error, so its log is the judge.
if PEGBAR_OUT=$out PEGBAR_SHOTS=$* XDG_DATA_HOME=$project XDG_CONFIG_HOME=$project XDG_CACHE_HOME=$project \
  timeout 120 "${GODOT:-godot3-server}" --path "$project" --audio-driver Dummy -s godot_shots.gd \
  >"$out/godot.log" 2>&1 && [ -f "$out/showings.json" ] && ! grep -q 'SCRIPT ERROR\|SHADER ERROR' "$out/godot.log"; then
  exit 0
fi
cat "$out/godot.log" >&2
exit 1
