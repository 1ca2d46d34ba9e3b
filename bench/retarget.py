"""Limb directions and foot slide of a retargeted clip, against the capture that it came from.

    retarget.py RESULT.glb CAPTURE.bvh

Prints the mean angle of the upper arms and forearms, the same for thighs and shins (degrees), and the most by which an
ankle or a toe slides further than the actor's while that is planted (percent of height). Needs score_motion.py on the
path.
"""

import json
import struct
import sys
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation
from score_motion import read_bvh, world_positions

Array = Any

# Shoulder, elbow, wrist, hip, knee, ankle and toe on the left, in each rig that is measured.
LEFT_SIDES = [
    "LeftArm LeftForeArm LeftHand LeftUpLeg LeftLeg LeftFoot LeftToeBase",
    "DEF-upper_arm.L DEF-forearm.L DEF-hand.L DEF-thigh.L DEF-shin.L DEF-foot.L DEF-toe.L",
    "upper_arm.L forearm.L hand.L thigh.L shin.L foot.L foot_tip.L",
    "upper_arm.L forearm.L forearm_tip.L thigh.L shin.L foot.L foot_tip.L",
]
RIGGED_FIGURE = ["16 17 18 7 8 9 10", "13 14 15 3 4 5 6"]
RIGGED_FIGURE_HEIGHT = 1.45
# A joint is planted while it stays this slow (heights a second) and this near its lowest, for this many seconds.
STILL, LOW, BRIEFEST = 0.25, 0.03, 0.05


def read_glb(path: Path) -> dict[str, Array]:
    """Each node's position on every key of the first clip, by its name or else its number."""
    content = path.read_bytes()
    length = struct.unpack("<I", content[12:16])[0]
    model = json.loads(content[20:20 + length])

    def numbers(index: int) -> Array:
        accessor = model["accessors"][index]
        width = int(accessor["type"][-1])
        start = model["bufferViews"][accessor["bufferView"]].get("byteOffset", 0) + accessor.get("byteOffset", 0)
        return np.frombuffer(content, "<f4", accessor["count"] * width, 28 + length + start).reshape(-1, width)

    clip = model["animations"][0]
    keys = {(one["target"]["node"], one["target"]["path"]): numbers(clip["samplers"][one["sampler"]]["output"])
            for one in clip["channels"]}
    frames = max(len(values) for values in keys.values())
    positions: dict[str, Array] = {}

    def visit(index: int, parent: Array) -> None:
        node = model["nodes"][index]

        def value(name: str, otherwise: list[float]) -> Array:
            return np.broadcast_to(keys.get((index, name), node.get(name, otherwise)), (frames, len(otherwise))) + 0.0

        local = np.tile(np.eye(4), (frames, 1, 1))
        local[:, :3, :3] = Rotation.from_quat(value("rotation", [0, 0, 0, 1])).as_matrix()
        local[:, :3, :3] *= value("scale", [1, 1, 1])[:, None]
        local[:, :3, 3] = value("translation", [0, 0, 0])
        world = parent @ (np.reshape(node["matrix"], (4, 4)).T @ local if "matrix" in node else local)
        if "mesh" not in node:
            positions[node.get("name") or str(index)] = world[:, :3, 3]
        for child in node.get("children", []):
            visit(child, world)

    for root in model["scenes"][0]["nodes"]:
        visit(root, np.eye(4))
    return positions


def sides(positions: dict[str, Array]) -> Array:
    """Side x joint x frame x 3, without the first frame, which may be a calibration pose."""
    left = next((names for names in LEFT_SIDES if set(names.split()) <= set(positions)), None)
    both = [left, left.replace("Left", "Right").replace(".L", ".R")] if left else RIGGED_FIGURE
    return np.array([[positions[name][1:] for name in names.split()] for names in both])


def extra_slide(actor: Array, character: Array, frame_time: float) -> float:
    speed = np.linalg.norm(np.gradient(actor, axis=0), axis=1) / frame_time
    planted = (speed < STILL) & (actor[:, 1] < min(np.quantile(actor[:, 1], 0.05) + LOW, 0.15))
    spells = np.flatnonzero(np.diff(np.r_[0, planted, 0])).reshape(-1, 2)

    def slide(path: Array) -> float:
        return float(np.linalg.norm((path - path[0])[:, ::2], axis=1).max())

    return max((slide(character[a:b]) - slide(actor[a:b]) for a, b in spells if (b - a) * frame_time >= BRIEFEST),
               default=0)


def main() -> None:
    result = read_glb(Path(sys.argv[1]))
    character = sides(result) / (1 if "hips" in result else RIGGED_FIGURE_HEIGHT)
    capture = read_bvh(Path(sys.argv[2]))
    world = world_positions(capture, capture.frames)
    if np.median(world[..., 1].min(axis=1)) < -0.1 * np.ptp(world[0], axis=0).max():
        world = world[..., [0, 2, 1]] * [1, 1, -1]
    actor = sides({joint.name: world[:, index] for index, joint in enumerate(capture.joints)})
    # Not every rest pose stands, so the height is the furthest that the head ever is from a foot.
    head = world[1:, [joint.name.lower().endswith("head_end") for joint in capture.joints].index(True)]
    actor /= np.linalg.norm(actor[:, 6] - head, axis=-1).max()

    bones = [np.diff(figure, axis=1) for figure in (actor, character)]
    angles = np.degrees(np.arctan2(np.linalg.norm(np.cross(*bones), axis=-1), (bones[0] * bones[1]).sum(axis=-1)))
    slide = max(extra_slide(actor[side, joint], character[side, joint], capture.frame_time)
                for side in (0, 1) for joint in (5, 6))
    print(f"arms {angles[:, :2].mean():4.1f}  legs {angles[:, 3:5].mean():4.1f}  slide {100 * slide:.2f}")


if __name__ == "__main__":
    main()
