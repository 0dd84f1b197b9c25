extends RefCounted
## Numbers the game's resources, and declares each when it is first needed and when it changes.

signal changed(declarations: Dictionary)

## The kinds of sound, in the order of their ids.
const SOUNDS: PackedStringArray = ["shot", "body", "impact"]
## The kinds of projectile and of item are numbered from here, clear of the bodies.
const FIRST_PROJECTILE: int = 1000
const FIRST_ITEM: int = 100000

var _resources: Array[Resource] = []
var _bodies: Array[Dictionary] = []
var _items: Array[int] = []


func declare_sounds() -> void:
	for id: int in SOUNDS.size():
		changed.emit({sounds = [{"id": id, "class": SOUNDS[id]}]})


## Of a weapon, an ability or a profile.
func id_of(resource: Resource) -> int:
	if not _resources.has(resource):
		_resources.append(resource)
		resource.changed.connect(_declare.bind(_resources.size() - 1))
		_declare(_resources.size() - 1)
	return _resources.find(resource)


func name_of(profile: HindbrainProfile) -> String:
	return "profile_%d" % id_of(profile)


func weapon(id: int) -> HindbrainWeapon:
	return _resources[id] as HindbrainWeapon if id >= 0 and id < _resources.size() else null


func ability(id: int) -> HindbrainAbility:
	return _resources[id] as HindbrainAbility if id < _resources.size() else null


## Each different body has ground baked for it.
func kind_of(body: Dictionary) -> int:
	if not _bodies.has(body):
		_bodies.append(body)
		changed.emit({kinds = [{id = _bodies.size() - 1, body = body}]})
	return _bodies.find(body)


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


func declare_item(item: HindbrainItem, id: int) -> void:
	if _items.has(id):
		return
	_items.append(id)
	var gifts: Dictionary = {health = item.health, ammo = item.ammo, respawn_s = item.respawn}
	if item.weapon:
		gifts.merge({weapon = id_of(item.weapon), gives_weapon = true})
	var kind: Dictionary = {id = FIRST_ITEM + id, name = item.name, item = gifts}
	var spot: Dictionary = {id = id, kind = kind.id, position = item.global_position}
	changed.emit({kinds = [kind], item_spots = [spot]})


func _declare(id: int) -> void:
	var resource: Resource = _resources[id]
	var fields: Dictionary = resource.call(&"declaration")
	if resource is HindbrainProfile:
		changed.emit({profiles = [fields.merged({name = name_of(resource)}, true)]})
	elif resource is HindbrainAbility:
		changed.emit({abilities = [fields.merged({id = id}, true)]})
	else:
		var shot: Dictionary = {id = FIRST_PROJECTILE + id, projectile = {weapon = id}}
		var kinds: Array = [shot] if fields.projectile_speed > 0.0 else []
		changed.emit({weapons = [fields.merged({id = id}, true)], kinds = kinds})
