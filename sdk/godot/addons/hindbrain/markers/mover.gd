@tool
class_name HindbrainMover
extends Node
## Gives the timetable of its parent, a lift or a platform, so that bots can ride it.
##
## Without this, bots still see an [AnimatableBody3D] where it is, and walk round it.

## Where it goes from where it starts, in turn, before it comes back.
@export var stops: Array[Vector3] = [Vector3(0, 3, 0)]
@export_range(0.1, 20, 0.1, "suffix:m/s") var speed: float = 2.0
## How long it stays at each.
@export_range(0, 30, 0.1, "or_greater", "suffix:s") var wait: float = 2.0
## Turn this off if your game moves the body, to the same timetable.
@export var moves_body: bool = true

var _start: Transform3D
var _time: float = 0.0


func _ready() -> void:
	if get_parent() is Node3D:
		_start = (get_parent() as Node3D).global_transform


func _get_configuration_warnings() -> PackedStringArray:
	return [] if get_parent() is PhysicsBody3D else ["Its parent must be a physics body."]


func _physics_process(delta: float) -> void:
	if Engine.is_editor_hint() or not moves_body or get_parent() is not Node3D:
		return
	var legs: Array[Dictionary] = timetable()
	var left: float = _time
	_time += delta
	for index: int in legs.size():
		var leg: Dictionary = legs[index]
		if left <= leg.wait_s + leg.travel_s:
			var share: float = maxf(left - leg.wait_s, 0.0) / leg.travel_s
			var next: Vector3 = legs[(index + 1) % legs.size()].position
			(get_parent() as Node3D).global_position = leg.position.lerp(next, share)
			return
		left -= leg.wait_s + leg.travel_s
	_time = left + delta


## The protocol's stops.
func timetable() -> Array[Dictionary]:
	if Engine.is_editor_hint():
		_ready()
	var places: Array[Vector3] = [Vector3.ZERO]
	places.append_array(stops)
	var legs: Array[Dictionary] = []
	for index: int in places.size():
		var metres: float = places[index].distance_to(places[(index + 1) % places.size()])
		var leg: Dictionary = {wait_s = wait, travel_s = maxf(metres / speed, 0.05)}
		leg.position = _start.origin + places[index]
		leg.rotation = _start.basis.get_rotation_quaternion()
		legs.append(leg)
	return legs
