extends "support.gd"
## Orders, commands, queries, events and resources, as a script uses them.


func test_a_bot_spots_a_player_and_kills_them_who_comes_back() -> void:
	ground()
	var bot: HindbrainBot = idle_bot(Vector3(0, 0, 5))
	var player: HindbrainEntity = add(HindbrainEntity.new(), Vector3(1, 0, -5), 1)
	expect(await bot.spotted, player)
	expect((await bot.knowledge())[0].entity, player)
	expect(await player.died, bot)
	await player.respawned
	expect([player.health, game.report().kills], [100.0, 1])


func test_orders_commands_and_queries_say_how_they_ended() -> void:
	ground()
	var bot: HindbrainBot = idle_bot(Vector3.ZERO)
	expect(await bot.command({look_at = Vector3(9, 1.6, 0)}), "succeeded")
	expect(bot.aim().x > 0.99, true)
	expect(await bot.interact(Vector3(4, 1, 0), 0.5), "done")
	expect(await bot.go_to(Vector3(40, 0, 0)), "unreachable")
	wait_then(0.2, bot.order.bind({hold = {}}))
	expect(await bot.go_to(Vector3(-9, 0, -9)), "replaced")
	expect(roundi((await game.find_path(Vector3.ZERO, Vector3(3, 0, 4))).length), 5)


func test_a_mistake_is_named_and_nothing_waits_for_ever() -> void:
	ground()
	var bot: HindbrainBot = idle_bot(Vector3.ZERO)
	expect(await bot.command({dance = true}), "invalid")
	expect(await bot.command({look_at = Vector3.ONE, seconds = -1}), "invalid")
	expect(await bot.order({go_to = {point = Vector3.INF}}), "invalid")
	expect(await bot.order({engagement = "hug"}), "invalid")
	expect((await game.query({})).status, "invalid")
	var said: String = " ".join(game.report().notices)
	expect(
		['has no "dance"', "seconds", "none of unspecified, hold_fire"].all(
			func(it: String) -> bool: return it in said
		),
		true
	)


func test_an_ability_is_used_and_a_bot_that_is_not_driven_stays_put() -> void:
	ground()
	var heal: HindbrainAbility = HindbrainAbility.new()
	heal.health_below = 0.5
	var bot: HindbrainBot = HindbrainBot.new()
	bot.abilities = [heal]
	bot.drives = false
	add(bot, Vector3.ZERO)
	await wait(1.0)
	expect([bot.control.velocity.length() > 1.0, bot.feet().length() < 0.1], [true, true])
	await wait(4.0)
	expect(game.report().stuck_fraction > 0.1, true)
	bot.hurt(60.0)
	expect((await bot.ability_used).slice(0, 2), [heal, bot])


func test_a_saved_game_keeps_the_work_that_was_done() -> void:
	ground()
	var bot: HindbrainBot = idle_bot(Vector3.ZERO)
	bot.body.name = "Planter"
	bot.name = "Bot"
	bot.interact(Vector3(0, 1, -0.5), 4.0)
	await wait(2.5)
	var saved: Dictionary = game.save()
	game.free()
	game = HindbrainMatch.new()
	game.restore(saved)
	scene.add_child(game)
	await wait(0.3)
	expect(bot.intent.status.order_progress > 0.5, true)


func wait_then(seconds: float, action: Callable) -> void:
	await wait(seconds)
	action.call()
