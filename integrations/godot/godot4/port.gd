# All that the common scripts need and Godot 4 spells in its own way.

const SHADER = preload("sweep.gdshader")
const ORTHOGONAL = Camera3D.PROJECTION_ORTHOGONAL
const FLOAT_ARRAY_TYPES = {1: TYPE_PACKED_FLOAT32_ARRAY, 2: TYPE_PACKED_VECTOR2_ARRAY, 3: TYPE_PACKED_VECTOR3_ARRAY}
const TRACK_TYPES = {
	"translation": Animation.TYPE_POSITION_3D,
	"rotation": Animation.TYPE_ROTATION_3D,
	"scale": Animation.TYPE_SCALE_3D,
}


static func read_file(path):
	return FileAccess.get_file_as_bytes(path)


static func decode_json(text):
	return JSON.parse_string(text)


static func reverse(array):
	array.reverse()


static func affine(linear, origin):
	return Transform3D(linear, origin)


static func quaternion(axis, w):
	return Quaternion(axis.x, axis.y, axis.z, w).normalized()


static func packed_integers(numbers):
	return PackedInt32Array(numbers)


static func texture(image):
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)


static func set_uniform(material, uniform, value):
	material.set_shader_parameter(uniform, value)


static func mesh_instance():
	var instance = MeshInstance3D.new()
	instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	instance.sorting_use_aabb_center = false
	return instance


static func add_surface(mesh, arrays, offsets):
	var shapes: Array[Array] = []
	for points in offsets:
		var shape = []
		shape.resize(Mesh.ARRAY_MAX)
		shape[Mesh.ARRAY_VERTEX] = points
		shapes.append(shape)
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, shapes)


static func skeleton(bones):
	var made = Skeleton3D.new()
	for bone in bones:
		made.add_bone(bone.name)
	for index in bones.size():
		var rest = bones[index].rest
		made.set_bone_parent(index, bones[index].parent)
		made.set_bone_rest(index, Transform3D(Basis(rest.rotation) * Basis.from_scale(rest.scale), rest.translation))
		made.set_bone_pose_position(index, rest.translation)
		made.set_bone_pose_rotation(index, rest.rotation)
		made.set_bone_pose_scale(index, rest.scale)
	return made


static func animation_player(animations):
	var library = AnimationLibrary.new()
	for label in animations:
		library.add_animation(label, animations[label])
	var player = AnimationPlayer.new()
	player.add_animation_library("", library)
	return player


static func add_tracks(animation, target, channels):
	for path in channels:
		var channel = channels[path]
		var track = animation.add_track(TRACK_TYPES[path])
		animation.track_set_path(track, target)
		if channel.steps:
			animation.track_set_interpolation_type(track, Animation.INTERPOLATION_NEAREST)
		for key in channel.times.size():
			animation.track_insert_key(track, channel.times[key], channel.keyed[key])
