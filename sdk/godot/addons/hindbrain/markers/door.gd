@tool
class_name HindbrainDoor
extends HindbrainVolume
## A doorway that can be shut. Make it the child of the door's [AnimatableBody3D], placed shut.
##
## Your game opens the door, and keeps [member is_open] true while a body can pass.

## Who can open it.
enum Opens { FOR_NOBODY, ON_APPROACH, WHEN_USED }

@export var opens: Opens = Opens.ON_APPROACH
## The only team that it opens for, or -1 for any.
@export_range(-1, 16, 1, "or_greater") var team: int = -1
@export var is_open: bool = false


func _get_configuration_warnings() -> PackedStringArray:
	if get_parent() is StaticBody3D and get_parent() is not AnimatableBody3D:
		return ["A StaticBody3D is baked into the level for good. Use an AnimatableBody3D."]
	return []


func add_to(level: Dictionary, id_of: Callable) -> void:
	var door: Dictionary = {id = id_of.call(self), bounds = bounds()}
	door.automatic = opens == Opens.ON_APPROACH
	door.use = opens == Opens.WHEN_USED
	if team >= 0:
		door.team = team
	if get_parent() is AnimatableBody3D:
		door.leaves = [id_of.call(get_parent())]
	level.doors.append(door)


func report(tick: Dictionary, id: int) -> void:
	if is_open:
		tick.overlay.open_doors.append(id)
