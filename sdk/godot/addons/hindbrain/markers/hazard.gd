@tool
class_name HindbrainHazard
extends HindbrainVolume
## Somewhere that hurts, so bots neither walk nor jump through it.

## A running body cuts corners, and here no wall stops it.
const BERTH: Vector3 = Vector3(0.3, 0.0, 0.3)

## Leave it at 0 if your game does the harm itself.
@export_range(0, 1000, 1, "or_greater", "suffix:/s") var damage: float = 0.0


func _physics_process(delta: float) -> void:
	if damage > 0.0 and not Engine.is_editor_hint():
		for entity: HindbrainEntity in occupants():
			entity.hurt(damage * delta)


func add_to(level: Dictionary, _id_of: Callable) -> void:
	level.areas.append(
		{bounds = AABB(bounds().position - BERTH, bounds().size + 2.0 * BERTH), hazard = true}
	)
