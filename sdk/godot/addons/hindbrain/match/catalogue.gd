extends RefCounted
## Numbers the game's resources, and declares each when it is first needed and when it changes.

signal changed(declarations: Dictionary)

## The kinds of sound, in the order of their ids.
const SOUNDS: PackedStringArray = ["shot", "body", "impact"]
## The kinds of projectile and of item are numbered from here, clear of the bodies.
const FIRST_PROJECTILE: int = 1000
const FIRST_ITEM: int = 100000
## The protocol's limit.
const MOST_BODIES: int = 16
## A body shares the kind of one that is slower by up to this factor, whose jumps it can make too.
const SPEED_STEP: float = 1.25

## Held weakly. The protocol's ids are limited and cannot be withdrawn, so each is used again.
var _resources: Array[WeakRef] = []
## What each of those is, since an id is only reused for the same.
var _sorts: Array[String] = []
## By instance id.
var _ids: Dictionary[int, int] = {}
var _bodies: Array[Dictionary] = []
## The item at each spot, which may have gone.
var _items: Array = []


func declare_sounds() -> void:
	for id: int in SOUNDS.size():
		changed.emit({sounds = [{"id": id, "class": SOUNDS[id]}]})


## Of a weapon, an ability or a profile.
func id_of(resource: Resource) -> int:
	var key: int = resource.get_instance_id()
	if not _ids.has(key):
		var id: int = _free_id(_sort_of(resource))
		_ids[key] = id
		_resources[id] = weakref(resource)
		resource.changed.connect(_declare.bind(id))
		_declare(id)
	return _ids[key]


func name_of(profile: HindbrainProfile) -> String:
	return "profile_%d" % id_of(profile)


func weapon(id: int) -> HindbrainWeapon:
	return _resource(id) as HindbrainWeapon


func ability(id: int) -> HindbrainAbility:
	return _resource(id) as HindbrainAbility


## Each different body has ground baked for it. Past the limit, it gets the nearest one's.
func kind_of(body: Dictionary) -> int:
	var fields: Dictionary = body.duplicate()
	for id: int in _bodies.size():
		var speed: float = _bodies[id].run_speed
		if body.merged({run_speed = speed}, true) == _bodies[id]:
			if speed <= body.run_speed and body.run_speed < speed * SPEED_STEP:
				return id
			# Rounded down, so that a range of speeds needs few kinds in any order.
			var steps: float = floorf(log(body.run_speed) / log(SPEED_STEP))
			fields.run_speed = pow(SPEED_STEP, steps)
	if _bodies.size() == MOST_BODIES:
		var misfits: Array = _bodies.map(_misfit.bind(body))
		return misfits.find(misfits.min())
	_bodies.append(fields)
	changed.emit({kinds = [{id = _bodies.size() - 1, body = fields}]})
	return _bodies.size() - 1


## The protocol's EntityKinds, for a match to open with.
func bodies() -> Array:
	return range(_bodies.size()).map(
		func(id: int) -> Dictionary: return {id = id, body = _bodies[id]}
	)


## The protocol's Entity, unless it has no weapon that fires one.
func describe(shot: HindbrainProjectile) -> Array:
	var body: Node3D = shot.get_parent() as Node3D
	if not (body and shot.weapon and shot.weapon.speed > 0.0):
		return []
	var fields: Dictionary = {id = shot.get_instance_id(), team = shot.team}
	return [
		fields.merged(
			{kind = FIRST_PROJECTILE + id_of(shot.weapon), position = body.global_position}
		)
	]


func declare_item(item: HindbrainItem) -> void:
	if _items.has(item):
		return
	var id: int = _items.find_custom(_is_gone)
	if id < 0:
		id = _items.size()
		_items.append(null)
	_items[id] = item
	var gifts: Dictionary = {health = item.health, ammo = item.ammo, respawn_s = item.respawn}
	if item.weapon:
		gifts.merge({weapon = id_of(item.weapon), gives_weapon = true})
	var kind: Dictionary = {id = FIRST_ITEM + id, name = item.name, item = gifts}
	var spot: Dictionary = {id = id, kind = kind.id, position = item.global_position}
	changed.emit({kinds = [kind], item_spots = [spot]})


## For the protocol's Tick.
func empty_item_spots() -> Array:
	return range(_items.size()).filter(
		func(id: int) -> bool: return _is_gone(_items[id]) or not _items[id].is_present
	)


static func _is_gone(item: Variant) -> bool:
	return not (is_instance_valid(item) and item.is_inside_tree())


## Ground for a smaller or abler body would lead it where it cannot go, so that counts for more.
static func _misfit(kind: Dictionary, body: Dictionary) -> float:
	var total: float = 0.0
	for key: String in body:
		var other: float = kind.get(key, body[key])
		var excess: float = (other - body[key]) / maxf(other + body[key], 0.001)
		var is_unsafe: bool = excess < 0.0 if key in ["radius", "height"] else excess > 0.0
		total += absf(excess) * (4.0 if is_unsafe else 1.0)
	return total


static func _sort_of(resource: Resource) -> String:
	if resource is HindbrainWeapon:
		return "launcher" if (resource as HindbrainWeapon).speed > 0.0 else "gun"
	return "profile" if resource is HindbrainProfile else "ability"


func _resource(id: int) -> Resource:
	return _resources[id].get_ref() if id >= 0 and id < _resources.size() else null


func _free_id(sort: String) -> int:
	for key: int in _ids:
		var id: int = _ids[key]
		if _sorts[id] == sort and not _resource(id):
			_ids.erase(key)
			return id
	_resources.append(null)
	_sorts.append(sort)
	return _sorts.size() - 1


func _declare(id: int) -> void:
	var resource: Resource = _resource(id)
	var fields: Dictionary = resource.call(&"declaration")
	if resource is HindbrainProfile:
		changed.emit({profiles = [fields.merged({name = name_of(resource)}, true)]})
	elif resource is HindbrainAbility:
		changed.emit({abilities = [fields.merged({id = id}, true)]})
	else:
		var shot: Dictionary = {id = FIRST_PROJECTILE + id, projectile = {weapon = id}}
		var kinds: Array = [shot] if fields.projectile_speed > 0.0 else []
		changed.emit({weapons = [fields.merged({id = id}, true)], kinds = kinds})
