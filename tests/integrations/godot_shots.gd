# The half of godot.sh that runs in Godot.
extends SceneTree

const Character = preload("res://addons/pegbar/pegbar_character.gd")
const Glb = preload("res://addons/pegbar/glb.gd")

const FILE = "res://character.pegbar"
const DISTANCE = 20.0

var _out = OS.get_environment("PEGBAR_OUT")
var _viewport = Viewport.new()
var _camera = Camera.new()
var _character = Character.new()


func _initialize():
	_character.file = FILE
	_viewport.transparent_bg = true
	_viewport.add_child(_camera)
	_viewport.add_child(_character)
	root.add_child(_viewport)
	call_deferred("_run")


func _run():
	if _character.error != "":
		quit(1)
		return
	var json = Glb.new(FILE).json
	var view = json.extras.pegbar.views[0]
	_viewport.size = Vector2(view.width, view.height)
	_viewport.render_target_v_flip = true
	_viewport.render_target_update_mode = Viewport.UPDATE_ALWAYS
	var shots = []
	for text in OS.get_environment("PEGBAR_SHOTS").split(" "):
		var shot = text.split_floats(",")
		if not (shot.size() == 2 or (shot.size() == 3 and json.has("animations"))):
			printerr('"%s" is no shot of this file' % text)
			quit(1)
			return
		_aim(view, shot[0], shot[1])
		_character.animation_player.play(json.animations[0].name if shot.size() == 3 else "RESET")
		_character.animation_player.seek(shot[2] if shot.size() == 3 else 0.0, true)
		_character.animation_player.stop(false)
		_character.update()
		if OS.get_name() != "Server":
			yield(self, "idle_frame")
			yield(VisualServer, "frame_post_draw")
			var picture = _viewport.get_texture().get_data()
			picture.convert(Image.FORMAT_RGBA8)
			picture.save_png("%s/%d.png" % [_out, shots.size()])
		shots.append(_showings())
	var file = File.new()
	file.open(_out + "/showings.json", File.WRITE)
	file.store_string(to_json(shots))
	file.close()
	quit()


func _aim(view, yaw, pitch):
	var metres = 1.0 / view.pixels_per_metre
	var turn = Basis(Vector3(deg2rad(-pitch), deg2rad(yaw), 0.0))
	var centre = Vector2(view.width / 2.0 - view.origin[0], view.origin[1] - view.height / 2.0) * metres
	_camera.set_orthogonal(view.height * metres, 0.1, 2.0 * DISTANCE)
	_camera.transform = Transform(turn, turn * Vector3(centre.x, centre.y, DISTANCE))


func _showings():
	var instances = []
	for instance in _character.skeleton.get_children():
		if instance.visible:
			instances.append(instance)
	instances.sort_custom(self, "_is_farther")
	var showings = []
	for instance in instances:
		var weights = []
		for target in instance.mesh.get_blend_shape_count():
			weights.append(instance.get("blend_shapes/" + instance.mesh.get_blend_shape_name(target)))
		var sweep = instance.get_meta("sweep")
		showings.append({"sweep": sweep, "opacity": instance.get_meta("opacity"), "weights": weights})
	return showings


# As Godot orders blended meshes.
func _is_farther(one, other):
	return _camera.to_local(one.global_transform.origin).z < _camera.to_local(other.global_transform.origin).z
