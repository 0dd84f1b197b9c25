@tool
class_name HindbrainSpawn
extends HindbrainMarker
## Where a body's feet enter the level. If there are any, ground that none leads to is left out.

const GROUP: StringName = &"hindbrain_spawns"

## Whose it is, or -1 for anyone's.
@export_range(-1, 16, 1, "or_greater") var team: int = -1


func _init() -> void:
	add_to_group(GROUP)


func add_to(level: Dictionary, _id_of: Callable) -> void:
	level.spawns.append(global_position)
