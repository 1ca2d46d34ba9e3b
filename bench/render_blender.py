"""Times warm Workbench frames of a model: blender -b -P render_blender.py -- FOLDER WIDTH HEIGHT METRES_ACROSS"""
import math
import statistics
import sys
import time
from pathlib import Path

import bpy
import numpy

FRAMES = 7


def set_up(folder: Path, width: int, height: int, metres_across: float) -> None:
    setattr(numpy, "bool", bool)  # Blender 3.4's glTF importer needs this name, which NumPy dropped.
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(folder / "ellipsoid.glb"))
    bpy.ops.object.camera_add(location=(0, -10, 0), rotation=(math.pi / 2, 0, 0))
    scene = bpy.context.scene
    scene.camera = bpy.context.object
    scene.camera.data.type = "ORTHO"
    scene.camera.data.ortho_scale = metres_across
    scene.render.engine = "BLENDER_WORKBENCH"
    scene.render.resolution_x = width
    scene.render.resolution_y = height
    scene.render.film_transparent = True
    scene.render.dither_intensity = 0
    scene.view_settings.view_transform = "Standard"
    scene.display.render_aa = "OFF"
    scene.display.shading.light = "FLAT"
    scene.display.shading.color_type = "TEXTURE"
    scene.display.shading.show_backface_culling = True


def time_frame() -> float:
    start = time.process_time()
    bpy.ops.render.render()
    return 1000 * (time.process_time() - start)


def main() -> None:
    folder, width, height, metres_across = sys.argv[sys.argv.index("--") + 1:]
    set_up(Path(folder), int(width), int(height), float(metres_across))
    time_frame()
    print(f"milliseconds {statistics.median(time_frame() for _ in range(FRAMES)):.1f}")
    bpy.data.images["Render Result"].save_render(str(Path(folder) / "blender.png"))


main()
