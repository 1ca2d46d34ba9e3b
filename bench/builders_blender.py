"""Inside Blender: the CPU time of automatic weights on a character's own mesh and bones."""
import sys
import time

import bpy
import numpy

# Blender 3.4's importer still uses this alias.
setattr(numpy, "bool", bool)

bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=sys.argv[-1], merge_vertices=True)
armature = next(item for item in bpy.data.objects if item.type == "ARMATURE")
meshes = [item for item in bpy.data.objects if item.type == "MESH"]
bpy.ops.object.select_all(action="DESELECT")
for mesh in meshes:
    mesh.vertex_groups.clear()
    mesh.modifiers.clear()
    mesh.select_set(True)
bpy.context.view_layer.objects.active = armature
start = time.process_time()
bpy.ops.object.parent_set(type="ARMATURE_AUTO")
print("blender", 1000 * (time.process_time() - start))
