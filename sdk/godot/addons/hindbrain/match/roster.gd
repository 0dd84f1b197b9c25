extends RefCounted
## Who is in a match, and their ids.

signal changed(declarations: Dictionary)

## Stands for an entity that has been freed. No hash is this large.
const NOBODY: int = 1 << 40

var entities: Dictionary[int, HindbrainEntity] = {}

## What a saved game holds of the entities that have yet to join: see `save`.
var _saved: Dictionary = {}
## For each id that has been given out, the instance id of its entity.
var _taken: Dictionary[int, int] = {}
## How many have joined under each path.
var _counts: Dictionary[String, int] = {}
var _made_up: RegEx = RegEx.create_from_string("@[^/]*")


## An entity keeps its id when it comes back to the tree, and when a saved game is loaded.
func add(entity: HindbrainEntity, game: HindbrainMatch) -> void:
	var id: int = entity.id
	if _taken.get(id) != entity.get_instance_id():
		var path: String = _path(entity, game)
		if _saved.get(path):
			var record: Dictionary = _saved[path].pop_front()
			id = record.id
			entity.recall(record)
		else:
			id = _new_id(path)
	_taken[id] = entity.get_instance_id()
	entities[id] = entity
	changed.emit({names = [{id = id, name = entity.body.name}]})
	entity.join(game, id)


func remove(entity: HindbrainEntity) -> void:
	entities.erase(entity.id)
	if entity is HindbrainBot:
		changed.emit({removed_bots = [entity.id]})


func find(id: int) -> HindbrainEntity:
	return entities.get(id)


## For each path, a record of each entity that has it, in the tree's order.
func save(game: HindbrainMatch) -> Dictionary:
	var found: Dictionary = {}
	var all: Array = entities.values()
	all.sort_custom(func(a: Node, b: Node) -> bool: return b.is_greater_than(a))
	for entity: HindbrainEntity in all:
		found.get_or_add(_path(entity, game), []).append(resolve(entity.record(), game))
	return found


func restore(saved: Dictionary) -> void:
	_saved = saved.duplicate(true)
	for records: Array in _saved.values():
		for record: Dictionary in records:
			_taken[record.id] = 0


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
	if typeof(value) == TYPE_OBJECT:
		if not is_instance_valid(value):
			return NOBODY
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


## Without the names that Godot makes up, which differ each time.
func _path(entity: HindbrainEntity, game: HindbrainMatch) -> String:
	return _made_up.sub(str(game.get_path_to(entity)), "@", true)


func _new_id(path: String) -> int:
	var id: int = path.hash()
	while _taken.has(id):
		_counts[path] = _counts.get(path, 0) + 1
		id = ("%s %d" % [path, _counts[path]]).hash()
	return id
