extends MeshInstance3D
## The streak of one shot.

const LASTS_S: float = 0.09


func _init(from: Vector3, to: Vector3, colour: Color) -> void:
	var paint: StandardMaterial3D = StandardMaterial3D.new()
	paint.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	paint.albedo_color = colour.lightened(0.45)
	var streak: BoxMesh = BoxMesh.new()
	streak.size = Vector3(0.02, 0.02, from.distance_to(to))
	streak.material = paint
	mesh = streak
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	transform = Transform3D(Basis.looking_at(to - from, Vector3(0.001, 1, 0)), from.lerp(to, 0.5))


func _ready() -> void:
	var fade: Tween = create_tween()
	fade.tween_property(self, "scale", Vector3(0.1, 0.1, 1.0), LASTS_S)
	fade.tween_callback(queue_free)
