@tool
extends Node3D
## Draws a level's ground and links, and in a running game what each bot is doing.

signal surveyed(flaws: PackedStringArray)

const GROUND: Color = Color(0.1, 0.75, 1.0, 0.35)
const EDGE: Color = Color(0.0, 0.3, 0.5, 0.6)
const LINK: Color = Color(1.0, 0.75, 0.1)
const ROUTE: Color = Color(0.3, 1.0, 0.5)
const TARGET: Color = Color(1.0, 0.25, 0.2)
## Clear of the floor.
const LIFT: Vector3 = Vector3(0.0, 0.06, 0.0)

var _survey: HindbrainSurvey
var _ground: ImmediateMesh = ImmediateMesh.new()
var _plans: ImmediateMesh = ImmediateMesh.new()
var _labels: Array[Label3D] = []


func _init() -> void:
	top_level = true
	var paint: StandardMaterial3D = StandardMaterial3D.new()
	paint.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	paint.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	paint.cull_mode = BaseMaterial3D.CULL_DISABLED
	paint.vertex_color_use_as_albedo = true
	for mesh: ImmediateMesh in [_ground, _plans]:
		var instance: MeshInstance3D = MeshInstance3D.new()
		instance.mesh = mesh
		instance.material_override = paint
		instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		add_child(instance)


func _process(_delta: float) -> void:
	var result: Dictionary = _survey.take_result() if _survey else {}
	if result.is_empty():
		return
	_survey = null
	_ground.clear_surfaces()
	if result.has("triangles"):
		_add(_ground, Mesh.PRIMITIVE_TRIANGLES, result.triangles, GROUND)
		_add(_ground, Mesh.PRIMITIVE_LINES, result.edges, EDGE)
		_add(_ground, Mesh.PRIMITIVE_LINES, _arcs(result.links), LINK)
	surveyed.emit(result.flaws)


func survey(level: Dictionary, body: Dictionary, gravity: float) -> void:
	_survey = HindbrainSurvey.new()
	_survey.begin(level, body, gravity)


func draw_bots(bots: Array[HindbrainBot]) -> void:
	var routes: PackedVector3Array = []
	var targets: PackedVector3Array = []
	for label: Label3D in _labels:
		label.hide()
	for index: int in bots.size():
		var bot: HindbrainBot = bots[index]
		var from: Vector3 = bot.feet()
		for corner: Vector3 in bot.intent.move.corners:
			routes.append_array([from, corner])
			from = corner
		if bot.intent.look.has("point"):
			targets.append_array([bot.eye(), bot.intent.look.point])
		var status: Dictionary = bot.intent.status
		var label: Label3D = _label(index)
		label.text = "%s: %s\n%s" % [bot.body.name, status.state, status.reason.replace("_", " ")]
		label.position = bot.feet() + Vector3.UP * (bot.height() + 0.2)
		label.show()
	_plans.clear_surfaces()
	_add(_plans, Mesh.PRIMITIVE_LINES, routes, ROUTE)
	_add(_plans, Mesh.PRIMITIVE_LINES, targets, TARGET)


func _label(index: int) -> Label3D:
	if index == _labels.size():
		var label: Label3D = Label3D.new()
		label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
		label.vertical_alignment = VERTICAL_ALIGNMENT_BOTTOM
		label.no_depth_test = true
		label.fixed_size = true
		label.pixel_size = 0.001
		add_child(label)
		_labels.append(label)
	return _labels[index]


static func _add(
	mesh: ImmediateMesh, primitive: Mesh.PrimitiveType, points: PackedVector3Array, colour: Color
) -> void:
	if points.is_empty():
		return
	mesh.surface_begin(primitive)
	mesh.surface_set_color(colour)
	for point: Vector3 in points:
		mesh.surface_add_vertex(point + LIFT)
	mesh.surface_end()


static func _arcs(ends: PackedVector3Array) -> PackedVector3Array:
	var points: PackedVector3Array = []
	for index: int in range(0, ends.size(), 2):
		var from: Vector3 = ends[index]
		var to: Vector3 = ends[index + 1]
		var top: Vector3 = from.lerp(to, 0.5)
		top.y = maxf(from.y, to.y) + 0.2 * from.distance_to(to)
		for step: int in 16:
			points.append(from.bezier_interpolate(top, top, to, ceili(step / 2.0) / 8.0))
	return points
