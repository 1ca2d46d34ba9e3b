#!/usr/bin/python3
"""Scores the limb joints that are found in flat art. Usage: limbs.py PEGBAR CORPUS

Each figure is the mean distance from the true joints, in percent of the picture's or the model's height. A joint that
is not found counts as MISSED.
"""

import json
import math
import re
import subprocess
import sys
from pathlib import Path
from statistics import mean
from typing import Any

import yaml

MISSED = 50.0
# By the name of a joint in char_cfg.yaml, ours. {} is the number of its pair.
JOINTS = {"shoulder": "arm{}", "elbow": "arm{}_2", "hand": "hand{}", "hip": "leg{}", "knee": "leg{}_2",
          "foot": "foot{}"}
# By a part of a true model, our joint where it starts.
PARTS = {"upper_arm": "arm", "forearm": "arm_2", "hand": "hand", "thigh": "leg", "shin": "leg_2", "foot": "foot"}

Point = tuple[float, float]


def found_joints(pegbar: str, picture: Path) -> dict[str, Point]:
    """In the first view."""
    art = json.loads(subprocess.run([pegbar, "inspect", picture, "--json"], check=True, capture_output=True).stdout)
    view = art["views"][0]["name"]
    return {joint["name"]: joint["at"][view] for joint in art["joints"]}


def drawn_joints(config: Any) -> dict[str, Point]:
    """Their pairs of arms count upward, and ours downward."""
    marks = [(re.fullmatch(r"(left|right)_([a-z]+)(\d?)", joint["name"]), joint["loc"]) for joint in config["skeleton"]]
    pairs = max(int(name[3] or 1) for name, _ in marks if name)
    joints = {}
    for name, place in marks:
        if name:
            number = pairs + 1 - int(name[3] or pairs)
            joints[JOINTS[name[2]].format(number if number > 1 else "") + "." + name[1][0].upper()] = place
    return joints


def model_joints(truth: Any) -> dict[str, Point]:
    """The first joint of each part, in the front view."""
    scale, (x, y) = truth["pixels_per_unit"], truth["origin_pixel"]
    joints: dict[str, Point] = {}
    for joint in truth["joints"]:
        part, _, side = (joint["part"] or "").partition(".")
        if part in PARTS and joint["deforms"] and not re.search("shoulder|clavicle", joint["name"], re.I):
            place = (x + scale * joint["position"][0], y - scale * joint["position"][1])
            joints.setdefault(f"{PARTS[part]}.{side}", place)
    return joints


def report(name: str, true: dict[str, Point], found: dict[str, Point], height: float) -> float:
    errors = {joint: 100 * math.dist(place, found[joint]) / height if joint in found else MISSED
              for joint, place in true.items()}
    worst = max(errors, key=errors.__getitem__)
    print(f"{name:26}{mean(errors.values()):5.1f}%   worst {errors[worst]:4.1f}% at {worst}")
    return mean(errors.values())


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    pegbar, corpus = sys.argv[1], Path(sys.argv[2])
    scores = []
    for folder in sorted(corpus.glob("art/*/animated-drawings-*")):
        config = yaml.safe_load((folder / "char_cfg.yaml").read_text())
        found = found_joints(pegbar, folder / "texture.png")
        scores.append(report(folder.name, drawn_joints(config), found, config["height"]))
    print(f"{'drawings':26}{mean(scores):5.1f}%\n")
    scores = []
    for path in sorted(corpus.glob("truth/*/joints.json")):
        truth = json.loads(path.read_text())
        if "upper_arm.L" in truth["parts"]:
            found = found_joints(pegbar, path.with_name("sheet.png"))
            scores.append(report(path.parent.name, model_joints(truth), found, truth["pixels_per_unit"]))
    print(f"{'sheets of bipeds':26}{mean(scores):5.1f}%")


if __name__ == "__main__":
    main()
