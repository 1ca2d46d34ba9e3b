# All that the common scripts need and Godot 3 spells in its own way.

const SHADER = preload("sweep.shader")
const ORTHOGONAL = Camera.PROJECTION_ORTHOGONAL
const FLOAT_ARRAY_TYPES = {1: TYPE_REAL_ARRAY, 2: TYPE_VECTOR2_ARRAY, 3: TYPE_VECTOR3_ARRAY}
const UNCOMPRESSED = 0


static func read_file(path):
	var file = File.new()
	return file.get_buffer(file.get_len()) if file.open(path, File.READ) == OK else PoolByteArray()


static func decode_json(text):
	return JSON.parse(text).result


static func reverse(array):
	array.invert()


static func affine(linear, origin):
	return Transform(linear, origin)


static func quaternion(axis, w):
	return Quat(axis.x, axis.y, axis.z, w).normalized()


static func packed_integers(numbers):
	return PoolIntArray(numbers)


static func texture(image):
	var made = ImageTexture.new()
	made.create_from_image(image, Texture.FLAG_MIPMAPS | Texture.FLAG_FILTER | Texture.FLAG_ANISOTROPIC_FILTER)
	return made


static func set_uniform(material, uniform, value):
	material.set_shader_param(uniform, value)


static func mesh_instance():
	var instance = MeshInstance.new()
	instance.cast_shadow = GeometryInstance.SHADOW_CASTING_SETTING_OFF
	return instance


# A blend shape must have every attribute of its mesh and adds to each, so all but its points are zero.
static func add_surface(mesh, arrays, offsets):
	var unmoved = arrays.duplicate()
	var no_uvs = PoolVector2Array()
	no_uvs.resize(arrays[Mesh.ARRAY_VERTEX].size())
	var no_weights = []
	no_weights.resize(arrays[Mesh.ARRAY_WEIGHTS].size())
	unmoved[Mesh.ARRAY_TEX_UV] = no_uvs
	unmoved[Mesh.ARRAY_TEX_UV2] = no_uvs
	unmoved[Mesh.ARRAY_WEIGHTS] = PoolRealArray(no_weights)
	unmoved[Mesh.ARRAY_INDEX] = null
	var shapes = []
	for points in offsets:
		unmoved[Mesh.ARRAY_VERTEX] = points
		shapes.append(unmoved.duplicate())
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, shapes, UNCOMPRESSED)


# A pose is the bone's whole transform, as in glTF, so the rests stay at the identity.
static func skeleton(bones):
	var made = Skeleton.new()
	for bone in bones:
		made.add_bone(bone.name)
	for index in bones.size():
		var rest = bones[index].rest
		var pose = Transform(Basis(rest.rotation) * Basis().scaled(rest.scale), rest.translation)
		made.set_bone_parent(index, bones[index].parent)
		made.set_bone_pose(index, pose)
	return made


static func animation_player(animations):
	var player = AnimationPlayer.new()
	for label in animations:
		player.add_animation(label, animations[label])
	return player


# One track holds all three channels, so each is sampled at the keys of all.
static func add_tracks(animation, target, channels):
	var times = {}
	var steps = true
	for channel in channels.values():
		steps = steps and channel.steps
		for time in channel.times:
			times[time] = true
	var track = animation.add_track(Animation.TYPE_TRANSFORM)
	animation.track_set_path(track, target)
	if steps:
		animation.track_set_interpolation_type(track, Animation.INTERPOLATION_NEAREST)
	for time in times:
		var place = _sample(channels.translation, time)
		var turn = _sample(channels.rotation, time)
		animation.transform_track_insert_key(track, time, place, turn, _sample(channels.scale, time))


static func _sample(channel, time):
	var after = channel.times.bsearch(time, false)
	var value = channel.keyed[max(after - 1, 0)]
	if channel.steps or after == 0 or after == channel.times.size():
		return value
	var share = inverse_lerp(channel.times[after - 1], channel.times[after], time)
	return value.slerp(channel.keyed[after], share) if value is Quat else lerp(value, channel.keyed[after], share)
