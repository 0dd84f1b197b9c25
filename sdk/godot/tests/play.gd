extends SceneTree
## Plays games/godot by injected input. With a window, `-- FILE.png` saves a picture of a fight.

var _player: HindbrainEntity
var _failures: int = 0


func _initialize() -> void:
	var yard: Node = load("res://yard.tscn").instantiate()
	root.add_child(yard)
	await process_frame
	await yard.game.opened
	_player = yard.get_node("Player/HindbrainEntity")
	var hud: Node = yard.get_node("Hud")
	# In a fight it would rightly leave its leader for better ground.
	var follower: HindbrainBot = yard.get_node("Lark/HindbrainBot")
	follower.order({follow = {leader = _player}, engagement = "hold_fire"})
	var start: Vector3 = _player.feet()
	_press(KEY_W, true)
	await create_timer(1.0).timeout
	_press(KEY_W, false)
	_expect(_player.feet().distance_to(start) > 3.0, "W walks")
	_expect(await _catches_up(follower), "the follower keeps up")
	follower.follow(_player)
	var has_subtitles: bool = false
	var picture: PackedStringArray = OS.get_cmdline_user_args()
	for _frame: int in 3600:
		await physics_frame
		var is_speaking: bool = hud.get_node("%Subtitles").get_child_count() > 0
		has_subtitles = has_subtitles or is_speaking
		if _fight() < 16.0 and is_speaking and hud.kills > 0 and picture:
			await RenderingServer.frame_post_draw
			root.get_texture().get_image().save_png(picture[0])
			break
	_expect(has_subtitles, "barks are shown")
	_expect(hud.kills > 0 or not picture.is_empty(), "the mouse aims and fires")
	hud.get_node("%Difficulty").value = 2400
	await create_timer(0.5).timeout
	_expect(
		yard.get_node("Flint/HindbrainBot").profile.rating == 2400, "the slider sets the rating"
	)
	_expect(yard.game.report().notices.is_empty(), "there is no notice")
	print("%d failures" % _failures)
	quit(_failures)


## At a real game's pace, since the ground under the pieces is baked on another thread.
func _catches_up(follower: HindbrainBot) -> bool:
	for _frame: int in 1200:
		if follower.feet().distance_to(_player.feet()) < 4.5:
			return true
		OS.delay_msec(16)
		await physics_frame
	return false


## Aims at the nearest enemy that is in the open, and gives its distance.
func _fight() -> float:
	var nearest: Vector3 = Vector3.INF
	for enemy: HindbrainEntity in get_nodes_in_group(HindbrainEntity.GROUP):
		var ray: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(
			_player.eye(), enemy.bounds().get_center()
		)
		var hit: Dictionary = _player.body.get_world_3d().direct_space_state.intersect_ray(ray)
		if (
			enemy.team == 1
			and hit.get("collider") == enemy.body
			and (ray.to - ray.from).length() < nearest.length()
		):
			nearest = ray.to - ray.from
	var click: InputEventMouseButton = InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = nearest.is_finite()
	Input.parse_input_event(click)
	if not click.pressed:
		return INF
	var wanted: Vector3 = Basis.looking_at(nearest).get_euler()
	var now: Vector3 = Basis.looking_at(_player.aim()).get_euler()
	var motion: InputEventMouseMotion = InputEventMouseMotion.new()
	var turn: Vector2 = Vector2(angle_difference(wanted.y, now.y), now.x - wanted.x)
	motion.screen_relative = 100.0 * turn
	Input.parse_input_event(motion)
	return nearest.length() if turn.length() < 0.1 and _player.is_alive else INF


func _press(key: Key, is_down: bool) -> void:
	var event: InputEventKey = InputEventKey.new()
	event.physical_keycode = key
	event.pressed = is_down
	Input.parse_input_event(event)


func _expect(holds: bool, what: String) -> void:
	print(("ok    " if holds else "FAIL  ") + what)
	_failures += int(not holds)
