# One character: its skeleton, its clips, and a mesh instance for each stroke that has ever been painted.

const CharacterFile = preload("character_file.gd")
const Port = preload("port.gd")
const Table = preload("table.gd")

const OPEN_FILES = "pegbar_open_files"
# Of the distances in play: several times what a float can tell apart.
const SORTING_STEP = 0.000001

var file
var skeleton
var animation_player

var _table
var _skins = {}
var _instances = {}
var _shown = {}


# Check `file.error` afterwards.
func _init(path, parent):
	file = _open(path)
	if file.error != "":
		return
	skeleton = Port.skeleton(file.bones)
	skeleton.name = "Skeleton"
	parent.add_child(skeleton)
	animation_player = Port.animation_player(file.animations)
	animation_player.name = "AnimationPlayer"
	parent.add_child(animation_player)
	_table = Table.new(file, skeleton)


func prepare():
	for sweep in file.extras.turning.sweeps.size():
		file.drawing(sweep)


func update(camera):
	var to_world = skeleton.global_transform
	if to_world.basis.determinant() == 0.0:
		return
	_table.follow_pose()
	var eye = camera.get_camera_transform()
	var middle = to_world * _table.middle
	var toward = eye.basis.z if camera.projection == Port.ORTHOGONAL else eye.origin - middle
	var to_character = to_world.basis.inverse()

	# Godot sorts blended meshes by their origins. These stand at the character's middle, each a hair nearer than the
	# last, so they keep their order and are sorted as one against the scene. The shader takes the shift back.
	var step = to_character * eye.basis.z * SORTING_STEP * (1.0 + middle.length() + eye.origin.length())
	var origin = _table.middle
	var uses = {}
	var spare = _shown
	_shown = {}
	for stroke in _table.strokes((to_character * toward).normalized()):
		var sweep = stroke.showing.sweep
		var use = uses.get(sweep, 0)
		uses[sweep] = use + 1
		var instance = _instance(sweep, use)
		if use == 0:
			_face(sweep, stroke.showing.facing)
		origin += step
		instance.transform = Port.affine(_table.lean.basis, origin)
		_paint(instance, stroke, to_world.basis * (origin - _table.lean.origin))
		_shown[instance] = true
		spare.erase(instance)
	for instance in spare:
		instance.hide()


static func _open(path):
	if not Engine.has_meta(OPEN_FILES):
		Engine.set_meta(OPEN_FILES, {})
	var files = Engine.get_meta(OPEN_FILES)
	var opened = files[path].get_ref() if files.has(path) else null
	if opened == null:
		opened = CharacterFile.new(path)
		files[path] = weakref(opened)
	return opened


# A sweep is painted again for each rival that it dissolves through, and `use` counts those.
func _instance(sweep, use):
	if not _instances.has(sweep):
		_instances[sweep] = []
		_skins[sweep] = _new_skin(sweep)
	if use == _instances[sweep].size():
		_instances[sweep].append(_new_instance(sweep))
	return _instances[sweep][use]


func _binding(sweep):
	return file.skins[int(file.extras.turning.sweeps[sweep].skin)]


func _new_skin(sweep):
	var skin = Skin.new()
	var binding = _binding(sweep)
	for joint in file.drawing(sweep).joints:
		skin.add_bind(binding.bones[joint], binding.inverse_binds[joint])
	return skin


func _new_instance(sweep):
	var drawing = file.drawing(sweep)
	var material = ShaderMaterial.new()
	material.shader = Port.SHADER
	Port.set_uniform(material, "paint", drawing.texture)
	Port.set_uniform(material, "colour", drawing.colour)
	Port.set_uniform(material, "fade", file.extras.turning.fade)
	var instance = Port.mesh_instance()
	instance.mesh = drawing.mesh
	instance.skin = _skins[sweep]
	instance.skeleton = NodePath("..")
	instance.material_override = material
	instance.set_custom_aabb(AABB().grow(file.size))
	instance.set_meta("sweep", sweep)
	skeleton.add_child(instance)
	return instance


# An inverse bind matrix acts after morphing and before skinning, which is where the facing belongs.
func _face(sweep, facing):
	var joints = file.drawing(sweep).joints
	var inverse_binds = _binding(sweep).inverse_binds
	for place in joints.size():
		_skins[sweep].set_bind_pose(place, inverse_binds[joints[place]] * facing)


func _paint(instance, stroke, shift):
	var opacity = stroke.opacity * file.drawing(stroke.showing.sweep).opacity
	for target in instance.mesh.get_blend_shape_count():
		instance.set("blend_shapes/" + str(target), stroke.showing.weights.get(target, 0.0))
	Port.set_uniform(instance.material_override, "turned", stroke.showing.turned)
	Port.set_uniform(instance.material_override, "opacity", opacity)
	Port.set_uniform(instance.material_override, "shift", shift)
	# A headless Godot does not keep uniforms.
	instance.set_meta("opacity", opacity)
	instance.show()
