#!/bin/sh
# The example film's frames, before encoding, beside Blender's Eevee; and the memory of a thousand props. Time on the
# clock, on all cores.
set -eu
cd "$(dirname "$0")/.."

sh scripts/install-missing.sh blender=blender xvfb=xvfb-run xauth python3-numpy libgl1-mesa-dri time
cmake --preset release >/dev/null
cmake --build build --target bench_film pegbar >/dev/null

folder=$PWD/build/bench/film
film=$PWD/examples/parcel
mkdir -p "$folder"
build/bench/bench_film "$folder" "$film/lane.shot.json" "$film/parcel.shot.json" "$film/dusk.shot.json"

# The most memory, in MB, that a lit field of so many copies of a prop takes to film.
memory_for() {
  awk -v prop="$1" -v copies="$2" -v scale="$3" 'BEGIN {
    printf "{\"frames\": 4, \"sky\": {}, \"fog\": {}, \"lights\": {\"kind\": \"sun\"},\n"
    printf "\"camera\": {\"at\": [0, 3, 9], \"pitch\": 18}, \"props\": {\"file\": \"%s\", \"scale\": %s, \"copies\": [", prop, scale
    for (k = 0; k < copies; k++) printf "%s{\"at\": [%f, 0, %f], \"yaw\": %d}", k ? "," : "", k % 25 * 0.4 - 4.8, 3 - int(k / 25) * 0.4, k * 37
    print "]}}"
  }' >"$folder/field.shot.json"
  /usr/bin/time -f %M build/pegbar render "$folder/field.shot.json" --quiet -o "$folder/field_#.png" 2>&1 |
    awk '{ print int($1 / 1024) }'
}

build/pegbar build examples/sorrel.ora -o "$folder/sorrel.glb" --quiet
cp "$film/toadstool.glb" "$film/cottage.glb" "$folder"
for prop in toadstool:2 cottage:0.15 sorrel:0.5; do
  echo "${prop%:*}: one $(memory_for "${prop%:*}.glb" 1 "${prop#*:}") MB, 1,000 $(memory_for "${prop%:*}.glb" 1000 "${prop#*:}") MB"
done

LIBGL_ALWAYS_SOFTWARE=1 xvfb-run -a blender -b --python-exit-code 1 -P bench/film_blender.py -- "$folder" 1920 1080 |
  awk '$1 == "seconds" { print "Eevee, one 1080p frame of lane.shot.json: " $2 " s with 1 sample, " $3 " s with 16" }'
echo "The frames are in $folder"
