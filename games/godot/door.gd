extends AnimatableBody3D
## Slides aside for anyone who comes near.

const NEAR_M: float = 3.0
const SLIDE: Vector3 = Vector3(2.9, 0.0, 0.0)
const SLIDE_S: float = 0.4

var _openness: float = 0.0

@onready var _shut: Vector3 = global_position


func _physics_process(delta: float) -> void:
	var is_wanted: bool = get_tree().get_nodes_in_group(HindbrainEntity.GROUP).any(_is_near)
	_openness = move_toward(_openness, float(is_wanted), delta / SLIDE_S)
	global_position = _shut + SLIDE * _openness
	($HindbrainDoor as HindbrainDoor).is_open = _openness > 0.7


func _is_near(entity: HindbrainEntity) -> bool:
	return entity.is_alive and entity.bounds().get_center().distance_to(_shut) < NEAR_M
