extends RefCounted
## Who is in a match, and their ids.

signal changed(declarations: Dictionary)

var entities: Dictionary[int, HindbrainEntity] = {}
## For each id, the life that a saved game left it in.
var saved_lives: Dictionary = {}

var _taken: Dictionary[int, bool] = {}


## An id comes from the path in the scene, so that it is the same when a saved game is loaded.
func add(entity: HindbrainEntity, game: HindbrainMatch) -> void:
	var id: int = str(game.get_path_to(entity)).hash()
	while _taken.has(id):
		id += 1
	_taken[id] = true
	entities[id] = entity
	changed.emit({names = [{id = id, name = entity.body.name}]})
	entity.life = saved_lives.get(id, entity.life)
	entity.join(game, id)


func remove(entity: HindbrainEntity) -> void:
	entities.erase(entity.id)
	if entity is HindbrainBot:
		(entity as HindbrainBot).end_order("replaced")
		changed.emit({removed_bots = [entity.id]})


func find(id: int) -> HindbrainEntity:
	return entities.get(id)


func lives() -> Dictionary:
	var found: Dictionary = {}
	for id: int in entities:
		found[id] = entities[id].life
	return found


func layers() -> int:
	var all: int = 0
	for entity: HindbrainEntity in entities.values():
		if entity.body is CollisionObject3D:
			all |= (entity.body as CollisionObject3D).collision_layer
	return all


## A refusal of an order names the bot.
func take_refusal(cause: String) -> void:
	for entity: HindbrainEntity in entities.values():
		if entity is HindbrainBot and cause.begins_with('the order of bot "%s"' % entity.body.name):
			(entity as HindbrainBot).end_order("invalid")


## One that is free, by chance, and the more likely the further it is from enemies.
func choose_spawn(
	entity: HindbrainEntity, spawns: Array[Node], random: RandomNumberGenerator, otherwise: Vector3
) -> Vector3:
	var best: Vector3 = otherwise
	var best_merit: float = -INF
	for spawn: HindbrainSpawn in spawns:
		if spawn.team >= 0 and spawn.team != entity.team:
			continue
		var room: float = 30.0
		for other: HindbrainEntity in entities.values():
			var metres: float = other.feet().distance_to(spawn.global_position)
			if other.is_alive and other != entity and (other.team != entity.team or metres < 1.5):
				room = minf(room, metres)
		var merit: float = room * random.randf_range(0.4, 1.0)
		if merit > best_merit:
			best = spawn.global_position
			best_merit = merit
	return best


## A copy of a message, with each entity in it replaced by its id.
func resolve(value: Variant, game: HindbrainMatch) -> Variant:
	if value is Object:
		var entity: HindbrainEntity = value as HindbrainEntity
		if entity and not entity.game and entity.is_inside_tree():
			add(entity, game)
		return entity.id if entity else value
	if value is Array:
		return (value as Array).map(resolve.bind(game))
	if value is Dictionary:
		var copy: Dictionary = {}
		for key: Variant in value:
			copy[key] = resolve(value[key], game)
		return copy
	return value
