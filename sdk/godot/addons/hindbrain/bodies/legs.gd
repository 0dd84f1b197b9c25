class_name HindbrainLegs
extends RefCounted
## Moves a [CharacterBody3D] as a bot expects to move, and up steps, which Godot's does not climb.
##
## A player's controller can use it too.

## How far onto a step the foot is tried, as shares of the radius. A short tread has room for less.
const FOOTHOLDS: Array[float] = [0.6, 0.4, 0.2]

var acceleration: float = 40.0
var air_acceleration: float = 8.0
var step_height: float = 0.4
var jump_height: float = 1.1
var gravity: float = 9.8
var radius: float = 0.4

## How much further it is carried level, having been lifted for a step that it has yet to reach.
var _stride: float = 0.0


func is_grounded(body: CharacterBody3D) -> bool:
	return body.is_on_floor() or _stride > 0.0


## One frame. A wish that has a vertical part is a climb.
func move(body: CharacterBody3D, wish: Vector3, jumps: bool, delta: float) -> void:
	var level: Vector3 = Vector3(body.velocity.x, 0.0, body.velocity.z)
	var is_standing: bool = is_grounded(body) and body.velocity.y <= 0.01
	var rate: float = acceleration if is_standing or wish.y != 0.0 else air_acceleration
	level = level.move_toward(Vector3(wish.x, 0.0, wish.z), rate * delta)
	var rising: float = body.velocity.y - gravity * delta
	if wish.y != 0.0:
		rising = wish.y
	elif jumps and is_standing:
		rising = sqrt(2.0 * gravity * jump_height) - gravity * delta / 2.0
	elif is_standing:
		_stride = maxf(_stride - maxf(level.length(), 1.0) * delta, 0.0)
		_step_up(body, level * delta)
		rising = 0.0 if _stride > 0.0 else rising
	if rising != 0.0:
		_stride = 0.0
	body.floor_snap_length = 0.0 if _stride > 0.0 else step_height + 0.05
	body.floor_constant_speed = true
	body.velocity = level + Vector3.UP * rising
	body.move_and_slide()


func _step_up(body: CharacterBody3D, motion: Vector3) -> void:
	var hit: KinematicCollision3D = KinematicCollision3D.new()
	var from: Transform3D = body.global_transform.translated(Vector3.UP * 0.01)
	if motion.is_zero_approx() or not body.test_move(from, motion * 2.0, hit):
		return
	if hit.get_angle() <= body.floor_max_angle or hit.get_collider() is CharacterBody3D:
		return
	# Straight at the step, and far enough that a round foot comes down on top of it.
	var across: Vector3 = -hit.get_normal().slide(Vector3.UP).normalized()
	var gap: float = hit.get_travel().dot(across)
	var lift: Vector3 = Vector3.UP * (step_height + 0.02)
	if body.test_move(from, lift, hit):
		lift = hit.get_travel()
	from = from.translated(lift)
	for share: float in FOOTHOLDS:
		var ahead: Vector3 = across * (gap + share * radius)
		if body.test_move(from, ahead) or not body.test_move(from.translated(ahead), -lift, hit):
			continue
		var rise: float = lift.y + hit.get_travel().y + 0.01
		if rise > 0.02 and hit.get_angle() <= body.floor_max_angle:
			body.global_position.y += rise + 0.01
			_stride = ahead.length() / maxf(motion.normalized().dot(across), 0.5)
			return
