# What all the characters from one file share: its table, bones, clips, meshes and textures.

const Glb = preload("glb.gd")
const Port = preload("port.gd")

const VERSION = 1
const REST_CLIP = "RESET"
const REST_DEFAULTS = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}


class Binding:
	var bones = []
	var inverse_binds = []


# Why the file cannot be played, or else empty.
var error = ""
var extras
# One for each node of the file, with its `name`, its `parent`, and its `rest` translation, rotation and scale.
var bones = []
var skins = []
var animations = {}
# The diagonal of the character's bounds.
var size = 0.0

var _glb
var _drawings = {}
var _textures = {}


func _init(path):
	_glb = Glb.new(path)
	if _glb.json == null:
		error = "%s is missing, or is not a binary glTF." % path
		return
	extras = _glb.json.get("extras", {}).get("pegbar", {})
	if extras.get("version", 0) > VERSION:
		error = "%s is of Pegbar's version %d, and this player reads up to %d." % [path, extras.version, VERSION]
	elif not extras.has("turning"):
		error = "%s has no table of angles. Build it with --method billboard or morph." % path
	else:
		_read_bones()
		_read_skins()
		_read_clips()
		_measure()


# A sweep's `mesh`, `texture` and `colour`, and the `joints` of its skin that it follows. Made when first asked for.
func drawing(sweep):
	if not _drawings.has(sweep):
		_drawings[sweep] = _read_drawing(_primitive(extras.turning.sweeps[sweep]))
	return _drawings[sweep]


static func vector(numbers, at = 0):
	return Vector3(numbers[at], numbers[at + 1], numbers[at + 2])


func _primitive(sweep):
	return _glb.json.meshes[int(sweep.mesh)].primitives[0]


func _measure():
	var box = AABB()
	for sweep in extras.turning.sweeps:
		var points = _glb.json.accessors[int(_primitive(sweep).attributes.POSITION)]
		box = box.expand(vector(points["min"])).expand(vector(points["max"]))
	size = box.size.length()


func _read_bones():
	var nodes = _glb.json.nodes
	var taken = {}
	for node in nodes:
		var label = node.get("name", "bone").replace(":", "_").replace("/", "_")
		while label == "" or taken.has(label):
			label += "_%d" % bones.size()
		taken[label] = true
		var rest = {}
		for path in REST_DEFAULTS:
			rest[path] = _values(path, node.get(path, REST_DEFAULTS[path]))[0]
		bones.append({"name": label, "parent": -1, "rest": rest})
	for parent in nodes.size():
		for child in nodes[parent].get("children", []):
			bones[int(child)].parent = parent


func _read_skins():
	for record in _glb.json.skins:
		var skin = Binding.new()
		var numbers = _glb.floats(record.inverseBindMatrices)
		for node in record.joints:
			var at = 16 * skin.bones.size()
			var linear = Basis(vector(numbers, at), vector(numbers, at + 4), vector(numbers, at + 8))
			skin.inverse_binds.append(Port.affine(linear, vector(numbers, at + 12)))
			skin.bones.append(int(node))
		skins.append(skin)


# Each clip keys every bone that any clip moves, or Godot would leave a swap or a pose over from the clip before.
func _read_clips():
	var clips = {REST_CLIP: []}
	var moved = {}
	for clip in _glb.json.get("animations", []):
		var channels = []
		for channel in clip.channels:
			if REST_DEFAULTS.has(channel.target.path):
				channels.append(_read_channel(channel.target, clip.samplers[int(channel.sampler)]))
				moved[channels.back().bone] = true
		clips[clip.name] = channels
	for label in clips:
		animations[label] = _animation(clips[label], moved)


func _read_channel(target, sampler):
	var interpolation = sampler.get("interpolation", "LINEAR")
	var keyed = _values(target.path, _glb.floats(sampler.output), interpolation == "CUBICSPLINE")
	var times = Array(_glb.floats(sampler.input))
	var steps = interpolation == "STEP"
	return {"bone": int(target.node), "path": target.path, "times": times, "keyed": keyed, "steps": steps}


func _animation(channels, moved):
	var animation = Animation.new()
	var length = 0.001
	var tracks = {}
	for bone in moved:
		tracks[bone] = {}
		for path in REST_DEFAULTS:
			tracks[bone][path] = {"times": [0.0], "keyed": [bones[bone].rest[path]], "steps": true}
	for channel in channels:
		tracks[channel.bone][channel.path] = channel
		length = max(length, channel.times.back())
	animation.length = length
	for bone in tracks:
		Port.add_tracks(animation, "Skeleton:" + bones[bone].name, tracks[bone])
	return animation


static func _values(path, numbers, has_tangents = false):
	var width = REST_DEFAULTS[path].size()
	var result = []
	for at in range(width if has_tangents else 0, numbers.size(), 3 * width if has_tangents else width):
		result.append(Port.quaternion(vector(numbers, at), numbers[at + 3]) if width == 4 else vector(numbers, at))
	return result


func _read_drawing(primitive):
	# Numbered afresh, so that a sweep pays for only the joints that it follows.
	var joints = []
	var places = []
	for joint in _glb.integers(primitive.attributes.JOINTS_0):
		if not joints.has(joint):
			joints.append(joint)
		places.append(joints.find(joint))
	var arrays = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = _glb.floats(primitive.attributes.POSITION, 3)
	arrays[Mesh.ARRAY_TEX_UV] = _glb.floats(primitive.attributes.TEXCOORD_0, 2)
	arrays[Mesh.ARRAY_TEX_UV2] = _glb.floats(primitive.attributes.TEXCOORD_1, 2)
	arrays[Mesh.ARRAY_BONES] = Port.packed_integers(places)
	arrays[Mesh.ARRAY_WEIGHTS] = _glb.floats(primitive.attributes.WEIGHTS_0)
	arrays[Mesh.ARRAY_INDEX] = Port.packed_integers(_glb.integers(primitive.indices))

	var mesh = ArrayMesh.new()
	mesh.blend_shape_mode = Mesh.BLEND_SHAPE_MODE_RELATIVE
	var offsets = []
	for target in primitive.get("targets", []):
		mesh.add_blend_shape(str(offsets.size()))
		offsets.append(_glb.floats(target.POSITION, 3))
	Port.add_surface(mesh, arrays, offsets)

	var paint = _glb.json.materials[int(primitive.material)].pbrMetallicRoughness
	var factor = paint.get("baseColorFactor", [1, 1, 1, 1])
	var texture = _texture(int(paint.baseColorTexture.index))
	return {"mesh": mesh, "joints": joints, "texture": texture, "colour": vector(factor), "opacity": factor[3]}


func _texture(index):
	if not _textures.has(index):
		var image = Image.new()
		image.load_png_from_buffer(_glb.view_bytes(_glb.json.images[int(_glb.json.textures[index].source)].bufferView))
		_textures[index] = Port.texture(image)
	return _textures[index]
