@tool
class_name HindbrainItem
extends HindbrainMarker
## Where something can be picked up. Its children are hidden while it is gone.

signal taken(by: HindbrainEntity)

const GROUP: StringName = &"hindbrain_items"
const REACH: float = 0.4

@export_range(0, 200, 1, "or_greater") var health: float = 25.0
## A weapon that it gives, with [member ammo] for it.
@export var weapon: HindbrainWeapon
@export_range(0, 500, 1, "or_greater") var ammo: int = 0
@export_range(0, 300, 0.5, "or_greater", "suffix:s") var respawn: float = 15.0
## Turn this off if your game hands the item over, and keep [member is_present] true to it.
@export var gives_itself: bool = true

var is_present: bool = true:
	set(value):
		is_present = value
		visible = value

var _back_in: float = 0.0


func _init() -> void:
	add_to_group(GROUP)


func _physics_process(delta: float) -> void:
	if Engine.is_editor_hint() or not gives_itself:
		return
	_back_in -= delta
	is_present = _back_in <= 0.0
	for entity: HindbrainEntity in get_tree().get_nodes_in_group(HindbrainEntity.GROUP):
		if (
			is_present
			and entity.is_alive
			and entity.bounds().grow(REACH).has_point(global_position)
		):
			_give(entity)


func _give(entity: HindbrainEntity) -> void:
	if weapon or entity.health < entity.full_health:
		entity.health = minf(entity.health + health, entity.full_health)
		if weapon and entity is HindbrainBot:
			(entity as HindbrainBot).arms.add(weapon, ammo)
		is_present = false
		_back_in = respawn
		taken.emit(entity)
