extends CharacterBody3D
## A bot's looks. Its HindbrainBot does all the rest.

const COLOURS: Array[Color] = [Color(0.15, 0.62, 0.95), Color(0.93, 0.27, 0.2)]

var team: int = 0

var _paint: StandardMaterial3D = StandardMaterial3D.new()
var _stride: float = 0.0


func _ready() -> void:
	_paint.albedo_color = COLOURS[team]
	_paint.roughness = 0.5
	for part: MeshInstance3D in [$Chest, $Head/Helmet, $Head/LeftArm, $Head/RightArm]:
		part.material_override = _paint
	($HindbrainBot as HindbrainBot).damaged.connect(_flash.unbind(2))


func _process(delta: float) -> void:
	var speed: float = Vector2(velocity.x, velocity.z).length()
	_stride += 2.0 * speed * delta
	($LeftHip as Node3D).rotation.x = sin(_stride) * speed * 0.11
	($RightHip as Node3D).rotation.x = -sin(_stride) * speed * 0.11


func _flash() -> void:
	create_tween().tween_property(_paint, "albedo_color", COLOURS[team], 0.15).from(Color.WHITE)
