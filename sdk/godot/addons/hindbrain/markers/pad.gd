@tool
class_name HindbrainPad
extends HindbrainVolume
## A jump pad. Bots work out where it can land them.

## What it gives a body that touches it, in the world's axes.
@export_custom(PROPERTY_HINT_NONE, "suffix:m/s") var velocity: Vector3 = Vector3(0, 10, 0)
## Turn this off if your game throws bodies itself.
@export var launches: bool = true


func _physics_process(_delta: float) -> void:
	if launches and not Engine.is_editor_hint():
		for entity: HindbrainEntity in occupants():
			entity.body.set(&"velocity", velocity)


func add_to(level: Dictionary, id_of: Callable) -> void:
	var link: Dictionary = {kind = "jump_pad", trigger = bounds(), velocity = velocity}
	level.links.append(link.merged({id = id_of.call(self)}))
