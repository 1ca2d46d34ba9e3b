"""Times warm Eevee frames of the scene that bench_film wrote: blender -b -P film_blender.py -- FOLDER WIDTH HEIGHT"""
import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import bpy
import numpy
from mathutils import Vector

FRAMES = 2
SAMPLES = 16


def z_up(point: list[float]) -> Any:
    return Vector((point[0], -point[2], point[1]))


def add_camera_and_sun(facts: dict[str, Any]) -> None:
    scene = bpy.context.scene
    bpy.ops.object.camera_add(location=z_up(facts["eye"]),
                              rotation=z_up(facts["back"]).to_track_quat("Z", "Y").to_euler())
    scene.camera = bpy.context.object
    scene.camera.data.sensor_fit = "VERTICAL"
    scene.camera.data.angle_y = math.radians(facts["fov"])
    bpy.ops.object.light_add(type="SUN", rotation=z_up(facts["sun"]).to_track_quat("Z", "Y").to_euler())
    bpy.context.object.data.angle = facts["sun_size"]
    bpy.context.object.data.energy = 2.5
    bpy.context.object.data.shadow_cascade_max_distance = 20
    scene.world = bpy.data.worlds.new("sky")
    scene.world.color = facts["ambient"]


def add_fog(density: float) -> None:
    """In each material, which is far quicker for Eevee than a volume."""
    for material in bpy.data.materials:
        nodes, links = material.node_tree.nodes, material.node_tree.links
        paint = next(node for node in nodes if node.type == "BSDF_PRINCIPLED")
        clear = nodes.new("ShaderNodeMath")
        clear.operation = "POWER"
        clear.inputs[0].default_value = math.exp(-density / 4)
        links.new(nodes.new("ShaderNodeCameraData").outputs["View Distance"], clear.inputs[1])
        haze = nodes.new("ShaderNodeMath")
        haze.operation = "SUBTRACT"
        haze.inputs[0].default_value = 1
        links.new(clear.outputs[0], haze.inputs[1])
        paint.inputs["Emission"].default_value = (0.8, 0.85, 0.9, 1)
        links.new(haze.outputs[0], paint.inputs["Emission Strength"])
        material.shadow_method = "CLIP" if material.name.startswith("casts") else "NONE"


def set_up(folder: Path, width: int, height: int) -> None:
    setattr(numpy, "bool", bool)  # Blender 3.4's glTF importer needs this name, which NumPy dropped.
    facts = json.loads((folder / "scene.json").read_text())
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(folder / "scene.glb"))
    add_camera_and_sun(facts)
    add_fog(facts["fog"])
    scene = bpy.context.scene
    scene.render.engine = "BLENDER_EEVEE"
    scene.render.resolution_x = width
    scene.render.resolution_y = height
    scene.view_settings.view_transform = "Standard"
    scene.eevee.use_gtao = True
    scene.eevee.gtao_distance = facts["reach"]
    scene.eevee.use_soft_shadows = True


def time_frame(samples: int) -> float:
    bpy.context.scene.eevee.taa_render_samples = samples
    start = time.perf_counter()
    bpy.ops.render.render()
    return time.perf_counter() - start


def main() -> None:
    folder, width, height = sys.argv[sys.argv.index("--") + 1:]
    set_up(Path(folder), int(width), int(height))
    time_frame(1)
    print(f"seconds {min(time_frame(1) for _ in range(FRAMES)):.2f} {time_frame(SAMPLES):.2f}")
    bpy.data.images["Render Result"].save_render(str(Path(folder) / "blender.png"))


main()
