class_name HindbrainProjectile
extends Node
## Tells the bots of its parent, a shot in flight, so that they dodge it or run from it.

const GROUP: StringName = &"hindbrain_projectiles"

@export var weapon: HindbrainWeapon
## Its shooter's.
@export_range(0, 16, 1, "or_greater") var team: int = 0


func _init() -> void:
	add_to_group(GROUP)
