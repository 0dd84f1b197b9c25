extends SceneTree
## Runs each method whose name starts with `test_`, in a scene of its own.

var scene: Node3D
var game: HindbrainMatch
var failures: int = 0


func _initialize() -> void:
	for method: Dictionary in get_method_list():
		if method.name.begins_with("test_"):
			new_scene()
			await process_frame
			print(method.name)
			await call(method.name)
			await process_frame
			scene.free()
	print("%d failures" % failures)
	quit(failures)


func new_scene() -> void:
	scene = Node3D.new()
	game = HindbrainMatch.new()
	scene.add_child(game)
	root.add_child(scene)


## Gets the result, once there is one.
func outcome_of(finished: Signal) -> Array:
	var outcome: Array = []
	finished.connect(func(result: Variant) -> void: outcome.append(result))
	return outcome


func expect(actual: Variant, expected: Variant) -> void:
	if typeof(actual) != typeof(expected) or actual != expected:
		failures += 1
		printerr("got %s, expected %s, at %s" % [actual, expected, get_stack().slice(1, 2)])


func solid(shape: Shape3D, at: Vector3, body: PhysicsBody3D = StaticBody3D.new()) -> PhysicsBody3D:
	var collider: CollisionShape3D = CollisionShape3D.new()
	collider.shape = shape
	body.add_child(collider)
	body.position = at
	scene.add_child(body)
	return body


func box(low: Vector3, high: Vector3, body: PhysicsBody3D = StaticBody3D.new()) -> PhysicsBody3D:
	var shape: BoxShape3D = BoxShape3D.new()
	shape.size = high - low
	return solid(shape, (low + high) / 2.0, body)


func ground() -> void:
	box(Vector3(-12, -1, -12), Vector3(12, 0, 12))


func add(entity: HindbrainEntity, feet: Vector3, team: int = 0, shape: Shape3D = null) -> Variant:
	var capsule: CapsuleShape3D = CapsuleShape3D.new()
	capsule.radius = 0.4
	capsule.height = 1.8
	entity.team = team
	var body: CharacterBody3D = CharacterBody3D.new()
	body.add_child(entity)
	solid(shape if shape else capsule, feet + Vector3.UP * 0.91, body)
	return entity


func idle_bot(feet: Vector3, shape: Shape3D = null) -> HindbrainBot:
	var bot: HindbrainBot = HindbrainBot.new()
	bot.first_order = "idle"
	return add(bot, feet, 0, shape)


func wait(seconds: float) -> void:
	await create_timer(seconds, false, true).timeout


func sight(from: Vector3, to: Vector3) -> String:
	return (await game.query({line_of_sight = {start = from, end = to}})).status


## Whether the bot gets there in time, with no fall and no notice.
func expect_arrival(bot: HindbrainBot, point: Vector3, seconds: float = 25.0) -> void:
	var outcome: Array = outcome_of(bot.go_to(point))
	while outcome.is_empty() and seconds > 0.0:
		seconds -= 0.1
		await wait(0.1)
	expect([outcome, bot.feet().distance_to(point) < 1.5], [["done"], true])
	expect([game.report().falls, game.report().notices], [0, []])
