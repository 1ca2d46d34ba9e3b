# The rules of Pegbar's docs/table.md: what to paint for a pose and a camera. Angles are in degrees.

const Port = preload("port.gd")

const DEGREE = PI / 180.0
const LEVEL_ORDER = 12.0
const PITCHED_ORDER = 45.0
const FULL_RISE = 50.0
const HAIR = 0.001
const HEIGHT_IN_ORDER = 2.0
const ROLL_OVER = 6.0
const ROLL_BEHIND = 0.41
const AT_REST = 0.0001
const HIDDEN_SCALE = 0.001


# The yaws from which a sweep shows.
class Arc:
	var sweep
	var start
	var width


class Part:
	var skin
	var joint
	var centre
	var axes
	var to_ball
	var broadside
	var depths
	var arcs = []

	# In the last pose, and from the last camera.
	var carried
	var direction
	var yaw
	var rise
	var depth


# The middle of the posed character, in its own space.
var middle = Vector3()
# For the last camera. It acts after skinning.
var lean

var _file
var _table
var _skeleton
var _parts = []
var _own_skins = []
var _at_rest = true


func _init(file, skeleton):
	_file = file
	_table = file.extras.turning
	_skeleton = skeleton
	for record in _table.parts:
		var part = Part.new()
		part.skin = file.skins[int(file.extras.baking.parts[_parts.size()].part.skin)]
		part.joint = int(record.joint)
		part.centre = file.vector(record.centre)
		part.axes = Basis(file.vector(record.axes[0]), file.vector(record.axes[1]), file.vector(record.axes[2]))
		part.to_ball = part.axes.inverse()
		part.broadside = file.vector(record.broadside)
		part.depths = record.depths
		_parts.append(part)
		if not _own_skins.has(part.skin):
			_own_skins.append(part.skin)
	for index in _table.sweeps.size():
		var sweep = _table.sweeps[index]
		var arc = Arc.new()
		arc.sweep = index
		arc.start = sweep.yaw + min(sweep.span, 0.0)
		arc.width = abs(sweep.span)
		_parts[int(sweep.part)].arcs.append(arc)


func follow_pose():
	var box
	for part in _parts:
		part.carried = _carried(part.skin, part.joint)
		var centre = part.carried * part.centre
		box = AABB(centre, Vector3()) if box == null else box.expand(centre)
	middle = box.position + box.size / 2.0
	_at_rest = _is_at_rest()


# In painting order, each with its `opacity` and its `showing`: a `sweep` with its `turned`, `weights` and `facing`.
func strokes(toward_camera):
	lean = _lean_toward(toward_camera)
	var faced = (lean.basis.inverse() * toward_camera).normalized()
	var pitch = _pitch_of(faced)
	var sorted = _direction_at(_yaw_of(faced), pitch * smoothstep(LEVEL_ORDER, PITCHED_ORDER, abs(pitch)))
	sorted.y *= HEIGHT_IN_ORDER
	var showings = []
	for part in _parts:
		_look_at(part, faced, sorted)
		showings.append(_showings_of(part))
	var result = []
	for coat in _coats():
		for showing in showings[coat.part]:
			result.append({"showing": showing, "opacity": coat.opacity})
	return result


func _lean_toward(camera):
	var level = _direction_at(_yaw_of(camera))
	var tilt = clamp(_table.tilt_share * _pitch_of(camera), -_table.tilt_limit, _table.tilt_limit)
	var lost = level * _table.tilt_share
	var up = _direction_at(_yaw_of(camera), 90.0 + tilt)
	var linear = Basis(Vector3.RIGHT - lost * level.x, up, Vector3.BACK - lost * level.z)
	var foot = Vector3(middle.x, 0.0, middle.z)
	return Port.affine(linear, foot - linear * foot)


# From the bind space to the character's.
func _carried(skin, joint):
	return _skeleton.get_bone_global_pose(skin.bones[joint]) * skin.inverse_binds[joint]


func _is_at_rest():
	for skin in _own_skins:
		for joint in skin.bones.size():
			var carried = _carried(skin, joint)
			var axes = carried.basis
			for offset in [axes.x - Vector3.RIGHT, axes.y - Vector3.UP, axes.z - Vector3.BACK, carried.origin]:
				if offset.length() > AT_REST:
					return false
	return true


func _look_at(part, faced, sorted):
	# A joint that is scaled to nothing has no direction.
	var is_flat = part.carried.basis.determinant() == 0.0
	var direction = faced if is_flat else (part.carried.basis.inverse() * faced).normalized()
	var side = ROLL_OVER * (part.broadside.normalized().dot(direction) + ROLL_BEHIND * abs(direction.y))
	part.direction = direction
	part.yaw = _yaw_of(direction + part.broadside * clamp(side, -1.0, 1.0) * direction.y * direction.y)
	var level = _direction_at(part.yaw)
	part.rise = clamp(atan2(direction.y, level.dot(direction)) / DEGREE / FULL_RISE, -1.0, 1.0)
	part.depth = _table_depth(part) + sorted.dot(part.carried * part.centre) - level.dot(part.centre)


func _table_depth(part):
	var yaws = _table.yaws
	var after = yaws.bsearch(_past(0.0, part.yaw), false) % yaws.size()
	var before = (after + yaws.size() - 1) % yaws.size()
	var share = smoothstep(0.0, _past(yaws[before], yaws[after]), _past(yaws[before], part.yaw))
	return lerp(part.depths[before], part.depths[after], share)


func _showings_of(part):
	var showings = []
	var yaw = part.yaw + HAIR
	for arc in part.arcs:
		if fposmod(yaw - arc.start, 360.0) >= arc.width:
			continue
		var sweep = _table.sweeps[arc.sweep]
		if _carried(_file.skins[int(sweep.skin)], part.joint).basis.y.length() < HIDDEN_SCALE:
			continue
		var along = _past(arc.start, part.yaw)
		var turned = along if sweep.span > 0.0 else arc.width - along
		var weights = _weights(sweep, turned, part.rise)
		showings.append({"sweep": arc.sweep, "turned": turned, "weights": weights, "facing": _facing(part, sweep.yaw)})
	return showings


# By morph target, for those that have any.
func _weights(sweep, turned, rise):
	var place = turned / abs(sweep.span) * (sweep.level.size() - 1)
	var amounts = {"level": 1.0, "above": max(rise, 0.0), "below": max(-rise, 0.0), "drawn": float(_at_rest)}
	var weights = {}
	for kind in amounts:
		var targets = sweep.get(kind, [])
		for row in range(int(place), int(min(place + 2.0, targets.size()))):
			var target = int(targets[row])
			if target >= 0:
				weights[target] = weights.get(target, 0.0) + (1.0 - abs(place - row)) * amounts[kind]
	return weights


func _facing(part, drawn_yaw):
	var level = (part.to_ball * _direction_at(part.yaw)).normalized()
	var seen = (part.to_ball * part.direction).normalized()
	var turn = Basis(Vector3.UP, (_yaw_of(level) - _yaw_of(part.to_ball * _direction_at(drawn_yaw))) * DEGREE)
	var axis = level.cross(seen)
	if not is_zero_approx(axis.length()):
		turn = Basis(axis.normalized(), level.angle_to(seen)) * turn
	var linear = part.axes * turn * part.to_ball
	return Port.affine(linear, part.centre - linear * part.centre)


# The parts in painting order. One that lies just under a rival comes again over it, faintly.
func _coats():
	var coats = []
	for index in _parts.size():
		coats.append({"depth": _parts[index].depth, "part": index, "opacity": 1.0})
	coats = _by_depth(coats)
	var second_coats = []
	for ranks in _close_rivals(coats):
		var over = coats[int(ranks.x)]
		var under = coats[int(ranks.y)]
		var share = (1.0 - (over.depth - under.depth) / _table.soft_depth) / 2.0
		var opacity = _opacity_for(share, under.part, over.part, second_coats)
		second_coats.append({"depth": over.depth, "part": under.part, "opacity": opacity})
	Port.reverse(second_coats)
	return _by_depth(coats + second_coats)


# From the top down, each as the upper's and the lower's place in `coats`. Vectors sort by x and then by y.
func _close_rivals(coats):
	var ranks = {}
	for rank in coats.size():
		ranks[coats[rank].part] = rank
	var pairs = []
	for pair in _table.get("rivals", []):
		var one = ranks[int(pair[0])]
		var other = ranks[int(pair[1])]
		if abs(coats[one].depth - coats[other].depth) < _table.soft_depth:
			pairs.append(Vector2(max(one, other), min(one, other)))
	pairs.sort()
	Port.reverse(pairs)
	return pairs


# The opacity of a further coat under those that are there, by which `under` has this share of where it meets `over`.
static func _opacity_for(share, under, over, from_the_top):
	var clear = 1.0
	for coat in from_the_top:
		if coat.part == under:
			share -= clear * coat.opacity
		if coat.part == under or coat.part == over:
			clear *= 1.0 - coat.opacity
	return 0.0 if share <= 0.0 else share / max(clear, share)


# Godot's own sorts do not keep the order of equals.
static func _by_depth(coats):
	var depths = []
	var sorted = []
	for coat in coats:
		var place = depths.bsearch(coat.depth, false)
		depths.insert(place, coat.depth)
		sorted.insert(place, coat)
	return sorted


static func _yaw_of(direction):
	return atan2(direction.x, direction.z) / DEGREE


static func _pitch_of(direction):
	return asin(clamp(direction.y, -1.0, 1.0)) / DEGREE


static func _direction_at(yaw, pitch = 0.0):
	return Vector3(sin(yaw * DEGREE), 0.0, cos(yaw * DEGREE)) * cos(pitch * DEGREE) + Vector3.UP * sin(pitch * DEGREE)


# From 0 up to 360. A camera that is meant to be at a drawn angle may come out a hair short of it.
static func _past(from, yaw):
	return max(fposmod(yaw - from + HAIR, 360.0) - HAIR, 0.0)
