extends "support.gd"
## The level that bots get is the one that bodies collide with, however it changes.


func test_every_collider_is_where_godot_has_it() -> void:
	var heights: HeightMapShape3D = HeightMapShape3D.new()
	heights.map_width = 3
	heights.map_depth = 3
	heights.map_data = [0, 0.3, 0.1, 0.5, 0.9, 0.2, 0, 0.4, 0.1]
	var hull: ConvexPolygonShape3D = ConvexPolygonShape3D.new()
	hull.points = [Vector3(-1, 0, -1), Vector3(1, 0, -1), Vector3(0, 0, 1), Vector3(0, 1, 0)]
	var shapes: Array[Shape3D] = [heights, hull, BoxMesh.new().create_trimesh_shape()]
	shapes.append_array([SphereShape3D.new(), CapsuleShape3D.new(), CylinderShape3D.new()])
	solid(WorldBoundaryShape3D.new(), Vector3(0, -1, 0))
	for index: int in shapes.size():
		solid(shapes[index], Vector3(4 * index, 1, 0)).rotation = Vector3(0.2, 0.5, 0.1)
	var csg: CSGBox3D = CSGBox3D.new()
	csg.use_collision = true
	csg.position = Vector3(24, 1, 0)
	scene.add_child(csg)
	var grid: GridMap = GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_mesh(0, BoxMesh.new())
	grid.mesh_library.set_item_shapes(0, [hull, Transform3D(Basis(), Vector3.UP * 0.3)])
	grid.set_cell_item(Vector3i(1, 0, 0), 0, 16)
	grid.position = Vector3(25, 0, -1)
	scene.add_child(grid)
	box(Vector3(31, 0, -1), Vector3(33, 1, 1)).collision_layer = 2
	await game.opened
	for index: int in 9:
		var above: Vector3 = Vector3(4 * index + 0.1, 6, 0.15)
		var ray: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(
			above, above + Vector3.DOWN * 9, 1
		)
		var top: Vector3 = scene.get_world_3d().direct_space_state.intersect_ray(ray).position
		expect([index, top.y > 0.0], [index, index < 8])
		expect([index, await sight(above, top + Vector3.UP * 0.05)], [index, "found"])
		expect([index, await sight(above, top + Vector3.DOWN * 0.08)], [index, "none"])


func test_walls_come_and_go_whether_or_not_they_are_marked() -> void:
	ground()
	var marked: Node = box(Vector3(-5, 0, -1), Vector3(-4, 3, 1))
	marked.add_child(HindbrainPiece.new())
	var unmarked: Node = box(Vector3(-1, 0, -1), Vector3(0, 3, 1))
	var bot: HindbrainBot = idle_bot(Vector3(0, 0, 8))
	await game.opened
	var added: Node = box(Vector3(4, 0, -1), Vector3(5, 3, 1))
	await wait(0.2)
	for wall: Node3D in [marked, unmarked, added]:
		var line: Array = [wall.position + Vector3.BACK * 3, wall.position + Vector3.FORWARD * 3]
		expect(await sight(line[0], line[1]), "none")
		wall.queue_free()
		await wait(0.2)
		expect(await sight(line[0], line[1]), "found")
	await expect_arrival(bot, Vector3(-0.5, 0, 0))


func test_any_shape_of_body_climbs_stairs() -> void:
	# Otherwise ground that is needed later is baked in real time, which a test outruns.
	game.lockstep = true
	ground()
	for step: int in 8:
		box(Vector3(-2, 0, -8), Vector3(2, 0.35 * (step + 1), -0.4 * step))
	var cylinder: CylinderShape3D = CylinderShape3D.new()
	cylinder.height = 1.8
	var block: BoxShape3D = BoxShape3D.new()
	block.size = Vector3(0.7, 1.8, 0.7)
	for shape: Shape3D in [null, cylinder, block]:
		var bot: HindbrainBot = idle_bot(Vector3(3, 0, 5), shape)
		bot.jump_height = 0.0
		await expect_arrival(bot, Vector3(0, 2.8, -6), 6.0)
		bot.body.free()


func test_a_wide_capsule_climbs_short_treads() -> void:
	ground()
	var capsule: CapsuleShape3D = CapsuleShape3D.new()
	capsule.height = 1.8
	for step: int in 12:
		box(Vector3(-6, 0, -8), Vector3(-3, 0.18 * (step + 1), -0.28 * step))
		box(Vector3(3, 0, -8), Vector3(6, 0.2 * (step + 1), -0.3 * step))
	for top: Vector3 in [Vector3(-4.5, 2.16, -6), Vector3(4.5, 2.4, -6)]:
		var bot: HindbrainBot = idle_bot(Vector3(top.x, 0, 3), capsule)
		bot.jump_height = 0.0
		await expect_arrival(bot, top, 6.0)


func test_boxes_and_hulls_have_their_area_with_no_debug_mesh() -> void:
	var cube: ConvexPolygonShape3D = ConvexPolygonShape3D.new()
	var flat: ConvexPolygonShape3D = ConvexPolygonShape3D.new()
	var lattice: PackedVector3Array = []
	for index: int in 27:
		lattice.append(Vector3(index % 3, floori(index / 3.0) % 3, floori(index / 9.0)) / 2.0)
	cube.points = Transform3D(Basis.from_euler(Vector3.ONE), Vector3.ONE) * lattice
	flat.points = lattice.slice(0, 9)
	for shape: Shape3D in [BoxShape3D.new(), cube, flat]:
		solid(shape, Vector3.ZERO).get_child(0).debug_fill = false
		var faces: PackedVector3Array = HindbrainEntity.Shapes.faces(shape, 0.0)
		var area: float = 0.0
		for at: int in range(0, faces.size(), 3):
			area += (faces[at + 1] - faces[at]).cross(faces[at + 2] - faces[at]).length() / 2.0
		expect(roundi(area * 10), 20 if shape == flat else 60)


func test_an_edit_of_a_csg_tree_is_seen() -> void:
	ground()
	var trees: Array[CSGCombiner3D] = [CSGCombiner3D.new(), CSGCombiner3D.new()]
	trees[1].add_child(HindbrainPiece.new())
	for tree: CSGCombiner3D in trees:
		tree.use_collision = true
		scene.add_child(tree)
	await game.opened
	for tree: CSGCombiner3D in trees:
		var wall: CSGBox3D = CSGBox3D.new()
		var seen: Array[String] = []
		for edit: Callable in [
			tree.add_child.bind(wall),
			wall.set_position.bind(Vector3.UP * 3),
			wall.set_size.bind(Vector3(1, 6, 1)),
			wall.queue_free
		]:
			edit.call()
			await wait(0.3)
			seen.append(await sight(Vector3(-3, 0.3, 0), Vector3(3, 0.3, 0)))
		expect(seen, ["none", "found", "none", "found"])
	expect(game.report().notices, [])


func test_a_level_and_a_spawn_point_may_come_late() -> void:
	var bot: HindbrainBot = idle_bot(Vector3.ZERO)
	await wait(1.0)
	ground()
	await game.opened
	scene.add_child(HindbrainSpawn.new())
	await expect_arrival(bot, Vector3(5, 0, 5))


func test_a_level_may_be_all_pieces() -> void:
	# Otherwise ground that is needed later is baked in real time, which a test outruns.
	game.lockstep = true
	box(Vector3(-12, -1, -12), Vector3(12, 0, 12)).add_child(HindbrainPiece.new())
	await wait(1.0)
	await expect_arrival(idle_bot(Vector3.ZERO), Vector3(5, 0, 5))


func test_ground_is_drawn_for_a_default_bot_if_there_is_none() -> void:
	var drawn: Dictionary = game.call(&"_usual_body")
	expect(drawn.step_height, idle_bot(Vector3.ZERO).build().step_height)


func test_a_lift_is_ridden() -> void:
	_deck()
	box(Vector3(-1.5, -4, -3.95), Vector3(1.5, 0.05, -1), AnimatableBody3D.new()).add_child(
		HindbrainMover.new()
	)
	await expect_arrival(idle_bot(Vector3(5, 0, 5)), Vector3(0, 3, -8))


func test_a_pad_is_taken() -> void:
	_deck()
	var pad: HindbrainPad = HindbrainPad.new()
	pad.size = Vector3(1.5, 0.4, 1.5)
	pad.position = Vector3(0, 0.2, 0)
	pad.velocity = Vector3(0, 13, -5)
	scene.add_child(pad)
	await expect_arrival(idle_bot(Vector3(5, 0, 5)), Vector3(0, 3, -8))


func test_a_ladder_is_climbed() -> void:
	_deck()
	var ladder: HindbrainLadder = HindbrainLadder.new()
	ladder.position = Vector3(0, 0, -3.5)
	ladder.top = Vector3(0, 3, -1.2)
	scene.add_child(ladder)
	await expect_arrival(idle_bot(Vector3(5, 0, 5)), Vector3(0, 3, -8))


func test_a_hazard_is_walked_round_and_an_item_is_fetched() -> void:
	ground()
	var hazard: HindbrainHazard = HindbrainHazard.new()
	hazard.size = Vector3(12, 1, 2)
	hazard.damage = 1000.0
	scene.add_child(hazard)
	var item: HindbrainItem = HindbrainItem.new()
	item.position = Vector3(0, 0.5, -6)
	scene.add_child(item)
	var bot: HindbrainBot = add(HindbrainBot.new(), Vector3(0, 0, 6))
	bot.health = 20.0
	await wait(8.0)
	expect([bot.life, bot.health], [0, 45.0])


func test_a_door_is_used() -> void:
	ground()
	box(Vector3(-12, 0, -0.2), Vector3(-1, 3, 0.2))
	box(Vector3(1, 0, -0.2), Vector3(12, 3, 0.2))
	var leaf: Node3D = box(Vector3(-1, 0, -0.1), Vector3(1, 3, 0.1), AnimatableBody3D.new())
	var door: HindbrainDoor = HindbrainDoor.new()
	door.opens = HindbrainDoor.Opens.WHEN_USED
	leaf.add_child(door)
	var bot: HindbrainBot = idle_bot(Vector3(5, 0, 5))
	bot.used.connect(door.set.bind(&"is_open", true))
	bot.used.connect(leaf.set_position.bind(Vector3(0, 5, 0)))
	await expect_arrival(bot, Vector3(0, 0, -6))


func _deck() -> void:
	ground()
	box(Vector3(-12, 0, -12), Vector3(12, 3, -4))
