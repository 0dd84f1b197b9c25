extends "support.gd"
## Bots, matches and scenes come and go at awkward moments.


func test_there_is_no_end_to_the_bots_and_items_that_come_and_go() -> void:
	ground()
	await game.opened
	for wave: int in 55:
		var made: Array[Node] = []
		for index: int in 20:
			var bot: HindbrainBot = idle_bot(Vector3(index - 10, 0, 0))
			bot.weapons[0].damage = wave + 1
			bot.profile = HindbrainProfile.new()
			made.append_array([bot.body, HindbrainItem.new()])
			scene.add_child(made[-1])
		await wait(0.04)
		for node: Node in made:
			node.free()
	await expect_arrival(idle_bot(Vector3.ZERO), Vector3(5, 0, 5))


func test_speeds_share_kinds_and_past_the_limit_the_nearest_serves() -> void:
	# Otherwise ground that is needed later is baked in real time, which a test outruns.
	game.lockstep = true
	box(Vector3(-12, -1, -2), Vector3(12, 0, 4))
	var bots: Array[HindbrainBot] = []
	for index: int in 20:
		bots.append(idle_bot(Vector3(index - 10, 0, 0)))
		bots[-1].run_speed = 7.0 - 0.1 * index
	await game.opened
	expect(game.catalogue.bodies().size() <= 3, true)
	for index: int in 20:
		bots[index].jump_height = 0.05 * index
	await expect_arrival(bots[-1], Vector3(5, 0, 3))
	expect(game.catalogue.bodies().size(), 16)
	expect(game.catalogue.bodies()[bots[-1].kind].body.jump_height > 0.5, true)


func test_a_change_of_speed_takes_effect() -> void:
	ground()
	var bot: HindbrainBot = idle_bot(Vector3(-10, 0, 0))
	await game.opened
	bot.go_to(Vector3(10, 0, 0))
	for speed: int in [2, 8]:
		bot.run_speed = speed
		await wait(1.0)
		expect(roundi(bot.body.velocity.length()), speed)


func test_a_match_its_level_or_a_dead_bot_may_leave_the_tree_and_come_back() -> void:
	ground()
	var bot: HindbrainBot = idle_bot(Vector3.ZERO)
	await game.opened
	for node: Node in [game, scene, bot.body]:
		var parent: Node = node.get_parent()
		bot.hurt(1000.0)
		parent.remove_child(node)
		await wait(3.0)
		parent.add_child(node)
		await expect_arrival(bot, Vector3(5, 0, 5))
		expect(bot.body.visible, true)


func test_nothing_waits_for_what_is_freed_or_dead() -> void:
	ground()
	for seconds: float in [0.0, 0.3]:
		for is_freed: bool in [true, false]:
			var bot: HindbrainBot = idle_bot(Vector3(-10, 0, -10))
			bot.respawn_after = -1.0
			await wait(0.2)
			var calls: Array[Signal] = [bot.go_to(Vector3(10, 0, 10))]
			calls.append(bot.command({look_at = Vector3.ZERO, seconds = 5.0}))
			var outcomes: Array = calls.map(outcome_of)
			if seconds:
				await wait(seconds)
			(bot.body.free if is_freed else bot.hurt.bind(1000.0)).call()
			await wait(0.2)
			expect(outcomes, [["bot_absent"], ["bot_absent"]])
	expect(game.report().notices, [])
	game.queue_free()
	expect((await game.random_point(Vector3.ZERO)).status, "invalid")


func test_a_leader_may_be_freed_at_once() -> void:
	ground()
	var bot: HindbrainBot = idle_bot(Vector3.ZERO)
	var leader: HindbrainEntity = add(HindbrainEntity.new(), Vector3(8, 0, 8))
	await game.opened
	var outcome: Array = outcome_of(bot.follow(leader))
	leader.body.free()
	await wait(3.0)
	expect([outcome, game.report().notices], [["unreachable"], []])


# It fails by the errors that it prints.
func test_any_signal_may_change_the_scene() -> void:
	for what: String in "opened intended spotted fired struck damaged killed died fell".split(" "):
		ground()
		game.shows_overlay = what == "spotted"
		var bot: HindbrainBot = idle_bot(Vector3(0, 0, 5))
		var player: HindbrainEntity = add(HindbrainEntity.new(), Vector3(0, 0, -5), 1)
		add(HindbrainEntity.new(), Vector3(9, 0, 9))
		var source: Node = player if what in ["damaged", "died", "fell"] else bot
		source = game if game.has_signal(what) else source
		if what == "fell":
			player.body.position.y = -50.0
		await Signal(source, what.replace("fell", "died"))
		root.remove_child(scene)
		await wait(0.1)
		scene.free()
		new_scene()


func test_a_saved_game_keeps_ids_and_orders_with_names_or_without() -> void:
	var saved: Dictionary = {}
	var ids: Array = []
	for is_loaded: bool in [false, true]:
		ground()
		var bots: Array = [-4, 0, 4].map(func(x: int) -> Node: return idle_bot(Vector3(x, 0, 0)))
		bots[0].body.name = "Named"
		for bot: HindbrainBot in [] if is_loaded else bots:
			bot.go_to(Vector3(bot.body.position.x, 0, 9))
		await wait(4.0 if is_loaded else 0.2)
		ids.append(bots.map(func(bot: HindbrainBot) -> int: return bot.id))
		for bot: HindbrainBot in bots if is_loaded else []:
			expect(bot.feet().distance_to(Vector3(4 * bots.find(bot) - 4, 0, 9)) < 1.0, true)
		expect(game.report().notices, [])
		saved = bytes_to_var(var_to_bytes(game.save()))
		scene.free()
		new_scene()
		game.restore(saved)
	expect(ids[1], ids[0])
