@tool
class_name HindbrainEntity
extends Node
## Tells the bots of its parent: a player, or anything else that they should see and fight.
##
## It keeps the body's health. If your game has its own, set [member health] and
## [member is_alive] from that, and call [method HindbrainMatch.report_damage].

## [param by] may be null.
signal damaged(amount: float, by: HindbrainEntity)
signal died(by: HindbrainEntity)
signal respawned
## For sounds, tracers and projectiles. [param to] is where an instant shot ended.
signal fired(weapon: HindbrainWeapon, from: Vector3, to: Vector3)
## An instant shot met this collider, which may be anything.
signal struck(collider: Object, weapon: HindbrainWeapon)

const Shapes: GDScript = preload("../level/shapes.gd")
const GROUP: StringName = &"hindbrain_entities"
## The share of the height at which the eye is, if there is no head.
const EYE: float = 0.9

## Other teams are enemies.
@export_range(0, 16, 1, "or_greater") var team: int = 0
@export_range(1, 1000, 1, "or_greater") var full_health: float = 100.0
## The node that looks along its -Z, such as the camera. By default the body does.
@export var head: Node3D
## How long after dying it comes back at a [HindbrainSpawn], or -1 to leave the dead to your game.
@export_range(-1, 30, 0.1, "or_greater", "suffix:s") var respawn_after: float = 2.0
## Turn this off if your game works out what its instant shots do.
@export var deals_damage: bool = true
## Any other field of the protocol's Entity, such as [code]{"visibility": 0.5}[/code].
@export var more: Dictionary = {}

var health: float = 100.0
## The dead are left out of the bots' world.
var is_alive: bool = true
## Its match, once that has opened.
var game: HindbrainMatch
var id: int = -1
var life: int = 0
var body: Node3D

## Its collider's box, in the body's space.
var _box: AABB = AABB(Vector3(-0.4, 0.0, -0.4), Vector3(0.8, 1.8, 0.8))
var _start: Vector3 = Vector3.INF
## It is dead, and will come back by itself.
var _is_returning: bool = false
var _layer: int = 0
var _teleports: int = 0


## The entity that a collider belongs to, or null.
static func of(collider: Object) -> HindbrainEntity:
	var node: Node = collider as Node
	while node:
		for child: Node in node.get_children():
			if child is HindbrainEntity:
				return child
		node = node.get_parent()
	return null


func _enter_tree() -> void:
	body = get_parent() as Node3D
	if body:
		add_to_group(GROUP)
	if _is_returning:
		_wait_to_return()


func _ready() -> void:
	health = full_health


func _exit_tree() -> void:
	remove_from_group(GROUP)
	leave()


func _get_configuration_warnings() -> PackedStringArray:
	var holder: CollisionObject3D = get_parent() as CollisionObject3D
	if not holder or Shapes.of_object(holder).is_empty():
		return ["Its parent must be a physics body with a collision shape."]
	return []


## Takes its size from its collider. Call it again if that changes, as in a crouch.
func measure() -> void:
	var faces: PackedVector3Array = []
	if body is CollisionObject3D:
		faces = Shapes.of_object(body)
	if not faces.is_empty():
		_box = Shapes.bounds(Transform3D(Basis.from_scale(body.global_basis.get_scale())) * faces)


func radius() -> float:
	return maxf(_box.size.x, _box.size.z) / 2.0


func height() -> float:
	return _box.size.y


func feet() -> Vector3:
	var middle: Vector3 = _box.get_center()
	return body.global_transform.orthonormalized() * Vector3(middle.x, _box.position.y, middle.z)


func eye() -> Vector3:
	return head.global_position if head else feet() + Vector3.UP * EYE * height()


## The way that it looks.
func aim() -> Vector3:
	return -(head if head else body).global_basis.z.normalized()


func bounds() -> AABB:
	var corner: Vector3 = Vector3(radius(), 0.0, radius())
	return AABB(feet() - corner, 2.0 * corner + Vector3.UP * height())


func hurt(amount: float, by: HindbrainEntity = null, weapon: HindbrainWeapon = null) -> void:
	if not is_alive:
		return
	health -= amount
	if game:
		game.report_damage(self, amount, by, weapon)
	damaged.emit(amount, by)
	if is_alive and health <= 0.0:
		_die(by)


## Fires one shot along [method aim]. The bots hear it, and an instant one does its damage.
func shoot(weapon: HindbrainWeapon) -> void:
	if not (game and is_alive):
		return
	var from: Vector3 = eye()
	var side: Vector3 = Basis.looking_at(aim(), Vector3(0.001, 1, 0)).x
	side = side.rotated(aim(), game.random.randf() * TAU)
	var along: Vector3 = aim().rotated(side, weapon.spread * sqrt(game.random.randf()))
	game.report_sound(from, self, "shot", along)
	var hit: Dictionary = {}
	if weapon.speed == 0.0:
		var ray: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.new()
		ray.from = from
		ray.to = from + along * weapon.reach
		ray.collision_mask = game.shot_mask()
		ray.exclude = [(body as CollisionObject3D).get_rid()] if body is CollisionObject3D else []
		hit = body.get_world_3d().direct_space_state.intersect_ray(ray)
	fired.emit(weapon, from, hit.get("position", from + along * weapon.reach))
	# Whoever hears a signal may change the scene, or free what was hit.
	if game and is_instance_valid(hit.get("collider")):
		struck.emit(hit.collider, weapon)
	if game and is_instance_valid(hit.get("collider")):
		var victim: HindbrainEntity = of(hit.collider)
		if victim and deals_damage and game.may_hurt(self, victim):
			victim.hurt(weapon.damage, self, weapon)


## Puts its feet somewhere, and tells the bots not to lead the jump.
func teleport(to: Vector3) -> void:
	body.global_position += to - feet()
	body.set(&"velocity", Vector3.ZERO)
	body.reset_physics_interpolation()
	_teleports += 1


func respawn() -> void:
	if _is_returning:
		_is_returning = false
		body.set(&"collision_layer", _layer)
		body.show()
	var start: Vector3 = _start if _start.is_finite() else feet()
	teleport(game.choose_spawn(self, start) if game else start)
	health = full_health
	is_alive = true
	life += 1
	respawned.emit()


## Called by its match.
func join(new_game: HindbrainMatch, new_id: int) -> void:
	game = new_game
	id = new_id
	measure()
	if is_alive or not _start.is_finite():
		_start = feet()


## Called by its match, and as it leaves the tree.
func leave() -> void:
	if is_instance_valid(game):
		game.roster.remove(self)
	game = null


## Whether it is dead, and left to the game.
func is_out() -> bool:
	return not (is_alive or _is_returning)


## Called by its match: its part of a saved game.
func record() -> Dictionary:
	return {id = id, life = life}


## Called by its match, with what [method record] gave.
func recall(saved: Dictionary) -> void:
	life = saved.life


## The protocol's Entity.
func describe() -> Dictionary:
	var looking: Vector3 = aim()
	var fields: Dictionary = {id = id, life = life, teleports = _teleports, team = team}
	fields.merge({position = feet(), radius = radius(), height = height()})
	fields.yaw = atan2(-looking.x, -looking.z)
	fields.elevation = asin(looking.y)
	fields.health_share = clampf(health / full_health, 0.0, 1.0)
	return fields.merged(more, true)


func _die(by: HindbrainEntity) -> void:
	is_alive = false
	if respawn_after >= 0.0 and body is CollisionObject3D:
		_layer = body.get(&"collision_layer")
		body.set(&"collision_layer", 0)
		body.hide()
		_is_returning = true
		_wait_to_return()
	if game:
		game.note_death(self, by)
	died.emit(by if is_instance_valid(by) else null)


func _wait_to_return() -> void:
	if is_inside_tree():
		get_tree().create_timer(respawn_after, false, true).timeout.connect(_come_back.bind(life))


func _come_back(from_life: int) -> void:
	if life == from_life and is_inside_tree():
		respawn()
