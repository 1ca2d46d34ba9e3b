class_name PegbarCharacter
extends Node3D
## A Pegbar character that changes its drawings with the camera's angle.

const Player = preload("player.gd")

# After the scripts and animations that move the character or the camera.
const LATE = 1000

@export_file("*.pegbar", "*.glb") var file = ""
@export var autoplay = ""
## Makes every drawing at once, and not when it first shows.
@export var prepare_all = false

## Null for the viewport's own.
var camera: Camera3D
var skeleton: Skeleton3D
var animation_player: AnimationPlayer
## Why the file cannot be played, or else empty.
var error = ""

var _player


func _ready():
	process_priority = LATE
	_player = Player.new(file, self)
	error = _player.file.error
	if error != "":
		push_error(error)
		return
	skeleton = _player.skeleton
	animation_player = _player.animation_player
	if prepare_all:
		_player.prepare()
	if autoplay != "":
		animation_player.play(autoplay)


func _process(_delta):
	update()


func update():
	var eye = camera if is_instance_valid(camera) else get_viewport().get_camera_3d()
	if skeleton != null and eye != null and is_visible_in_tree():
		_player.update(eye)
