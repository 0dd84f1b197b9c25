@tool
class_name HindbrainBot
extends HindbrainEntity
## Makes a bot of its parent, a [CharacterBody3D], whose size it takes from the collider.
##
## By default it walks, jumps, turns and fires the body. Each order and command can be awaited, and
## gives a word for how it ended. An order gives "done", "unreachable", "replaced" or "invalid".
## Either gives "bot_absent" if the bot leaves the tree, or is dead and will not respawn by itself.

## For barks, animation and music: "spotted", "lost", "reloading", "flanking" and the rest. The
## dictionary has [code]place[/code], [code]speaks[/code], and any [code]subject[/code].
signal happened(kind: String, event: Dictionary)
## It has seen an enemy, and made that its target.
signal spotted(enemy: HindbrainEntity)
## It has not seen that enemy for two seconds.
signal lost(enemy: HindbrainEntity)
## An event that is worth a line, since nobody in its squad is speaking or has just said the same.
signal barked(kind: String)
## Its match has taken it in.
signal joined
## It has pressed the use key.
signal used
## Make it take effect now, or call [method refuse]. [param target] may be null.
signal ability_used(ability: HindbrainAbility, target: HindbrainEntity, place: Vector3)
## What it wants in this frame: see [member control].
signal intended(control: Dictionary)

const Arms: GDScript = preload("arms.gd")
const Requests: GDScript = preload("../match/requests.gd")
## These orders never end, so they are done once they are taken up.
const ENDLESS: Array[String] = ["idle", "hold", "roam", "patrol"]
const STEP_HEIGHT: float = 0.4

## By default, a regular player's.
@export var profile: HindbrainProfile
## By default it has a plain rifle.
@export var weapons: Array[HindbrainWeapon] = [HindbrainWeapon.new()]
@export var abilities: Array[HindbrainAbility] = []
## What it does until it is given an order.
@export_enum("roam", "hold", "idle") var first_order: String = "roam"
## Allies with the same number fight together. With 0, those that have like orders do.
@export_range(0, 16, 1, "or_greater") var squad: int = 0

@export_group("Movement")
## Turn this off to move, turn and fire the body yourself, at [signal intended].
@export var drives: bool = true
## A change takes effect at once, but its jumps are still planned for the speed that it joined with.
@export_range(0.5, 20, 0.1, "suffix:m/s") var run_speed: float = 6.0
@export_range(1, 200, 1, "suffix:m/s²") var acceleration: float = 40.0
@export_range(0, 100, 1, "suffix:m/s²") var air_acceleration: float = 8.0
@export_range(0, 1.5, 0.01, "suffix:m") var step_height: float = STEP_HEIGHT
## 0 if it cannot jump.
@export_range(0, 10, 0.05, "suffix:m") var jump_height: float = 1.1
## The longest fall that it may take on purpose.
@export_range(0, 50, 0.5, "suffix:m") var max_drop: float = 6.0

## [code]velocity[/code], [code]yaw[/code], [code]elevation[/code], [code]trigger[/code],
## [code]jump[/code] and the rest. Empty while it has no intent: stop, and let go of the trigger.
var control: Dictionary = {}
## The protocol's Intent, with its [code]status[/code].
var intent: Dictionary = {}
## Any number, for [member HindbrainAbility.phases].
var phase: int = 0
## Any other field of the protocol's OwnState, such as [code]{"piloted": true}[/code].
var own: Dictionary = {}
var arms: Arms
var kind: int = 0

var _legs: HindbrainLegs
var _view: Vector2
var _order: Dictionary = {}
var _ordered: Requests.Ticket
var _revision: int = 0
var _outcomes: Dictionary[int, Dictionary] = {}
var _attempts: int = 0
## Its commands and queries that are awaited, and what each has yet to send.
var _asked: Dictionary[Requests.Ticket, Dictionary] = {}
## The settings as its match last heard them.
var _declared_body: Array = []
var _declared_mind: Array = []


func _ready() -> void:
	super()
	if not Engine.is_editor_hint():
		arms = Arms.new()
		arms.reset(weapons)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		abandon()


func _get_configuration_warnings() -> PackedStringArray:
	if drives and get_parent() is not CharacterBody3D:
		return ["To be driven, its parent must be a CharacterBody3D."]
	return super()


func _physics_process(delta: float) -> void:
	if not (game and is_alive):
		return
	control = game.take_control(self)
	intended.emit(control)
	# Whoever hears a signal may change the scene, which takes it out of its match.
	if game and _is_driven():
		_drive(delta)
	if game and control.get("use_press"):
		used.emit()
	if game and control.has("action"):
		_attempts += 1
		_outcomes[control.action] = {game_action = control.action, attempt = _attempts}
		var ability: HindbrainAbility = game.catalogue.ability(control.action)
		ability_used.emit(ability, game.roster.find(control.action_target), control.action_place)


## Gives a standing order: the protocol's Order, such as [code]{"roam": {}, "leash": 20.0}[/code].
func order(fields: Dictionary) -> Signal:
	var replaced: Requests.Ticket = _ordered
	var ticket: Requests.Ticket = Requests.Ticket.new()
	_ordered = ticket
	_revision += 1
	_order = fields.merged({revision = _revision}, true)
	if game:
		_send_order()
	if replaced:
		replaced.finish("replaced")
	return ticket.finished


func go_to(point: Vector3) -> Signal:
	return order({go_to = {point = point}})


func follow(leader: HindbrainEntity) -> Signal:
	return order({follow = {leader = leader}})


func attack(enemy: HindbrainEntity) -> Signal:
	return order({attack = {entity = enemy, last_known = enemy.feet()}})


func defend(centre: Vector3, area_radius: float) -> Signal:
	return order({defend = {centre = centre, radius = area_radius}})


func patrol(points: PackedVector3Array) -> Signal:
	return order({patrol = {points = points}})


## Has it go and work at a point, as in planting a bomb.
func interact(point: Vector3, seconds: float) -> Signal:
	return order({interact = {point = point, seconds = seconds}})


## Takes over one faculty for a while: the protocol's Command. A subject is a point or an entity,
## as in [code]{"look_at": player, "seconds": 2.0}[/code]. The other deeds are fire_at, throw_at,
## take_cover_from, flee_from, keep_pace, prefer and use_ability. It gives "succeeded", or why not.
func command(fields: Dictionary) -> Signal:
	var deed: Dictionary = fields.duplicate()
	for key: String in ["look_at", "fire_at", "throw_at", "take_cover_from", "flee_from"]:
		if deed.has(key):
			deed[key] = {"point" if deed[key] is Vector3 else "entity": deed[key]}
	return _ask(Requests.Ticket.new(), deed)


## The enemies that it knows of: how and when it perceived each, and where it takes it to be.
func knowledge() -> Signal:
	var ticket: Requests.Ticket = Requests.Ticket.new()
	ticket.digest = HindbrainBot._contacts_in
	return _ask(ticket, {knowledge = self})


## At [signal ability_used]: the use had no effect, and costs no charge.
func refuse(ability: HindbrainAbility) -> void:
	if game:
		_outcomes.get(game.catalogue.id_of(ability), {}).refused = true


func aim() -> Vector3:
	if not (game and _is_driven()):
		return super()
	return Basis.from_euler(Vector3(_view.y, _view.x, 0.0)) * Vector3.FORWARD


func respawn() -> void:
	arms.reset(weapons)
	_outcomes.clear()
	super()


## The protocol's Body.
func build() -> Dictionary:
	var fields: Dictionary = {radius = snappedf(radius(), 0.01), height = snappedf(height(), 0.01)}
	fields.eye_height = clampf(snappedf(eye().y - feet().y, 0.01), 0.05, fields.height)
	fields.merge({acceleration = acceleration, max_drop = max_drop})
	fields.run_speed = maxf(run_speed, 0.5)
	fields.merge({air_acceleration = air_acceleration, step_height = step_height})
	fields.merge({jump_height = jump_height, full_health = full_health})
	if body is CharacterBody3D:
		fields.max_slope = (body as CharacterBody3D).floor_max_angle
	return fields


func join(new_game: HindbrainMatch, new_id: int) -> void:
	var looking: Vector3 = aim()
	_view = Vector2(atan2(-looking.x, -looking.z), asin(looking.y))
	super(new_game, new_id)
	_legs = HindbrainLegs.new()
	_legs.gravity = game.gravity()
	_declared_body = []
	_declared_mind = []
	_declare_changes()
	if _order.is_empty():
		_order = {first_order: {}}
	_send_order()
	_send_asked()
	joined.emit.call_deferred()


func leave() -> void:
	super()
	abandon()


func record() -> Dictionary:
	return super().merged({order = _order})


func recall(saved: Dictionary) -> void:
	super(saved)
	if _order.is_empty():
		_order = saved.get("order", {})
		_revision = _order.get("revision", 0)


func describe() -> Dictionary:
	_declare_changes()
	var state: Dictionary = arms.describe(game.catalogue.id_of)
	state.merge({health = health, phase = phase, outcomes = _outcomes.values(), eye = eye()})
	if not own.get("swimming"):
		state.speed_cap = run_speed
	var fields: Dictionary = super()
	fields.kind = kind
	var character: CharacterBody3D = body as CharacterBody3D
	if character:
		state.airborne = not _legs.is_grounded(character)
		fields.velocity = character.velocity
		var ridden: int = -1 if state.airborne else game.mover_under(character)
		if ridden >= 0:
			state.riding = ridden
			fields.velocity += character.get_platform_velocity()
	fields.own = state.merged(own, true)
	return fields


## Called by its match.
func take_intent(latest: Dictionary) -> void:
	intent = latest
	var status: Dictionary = latest.status
	if _ordered and status.order_revision == _revision:
		var is_endless: bool = _order.keys().any(func(key: String) -> bool: return key in ENDLESS)
		var is_there: bool = status.order_status == "arrived" and not _order.has("interact")
		if is_endless or is_there or status.order_status == "done":
			end_order("done")
		elif status.order_status == "unreachable":
			end_order("unreachable")


## Called by its match.
func take_event(event: Dictionary) -> void:
	if event.has("subject"):
		event.subject = game.roster.find(event.subject)
	happened.emit(event.kind, event)
	if event.kind in ["spotted", "lost"] and is_instance_valid(event.get("subject")):
		emit_signal(event.kind, event.subject)
	if event.speaks:
		barked.emit(event.kind)


## Called by its match.
func end_order(result: String) -> void:
	var ticket: Requests.Ticket = _ordered
	_ordered = null
	if ticket:
		ticket.finish(result)


## Called by its match: ends everything that is awaited of it. Its order still stands.
func abandon() -> void:
	end_order("bot_absent")
	for ticket: Requests.Ticket in _asked:
		ticket.finish("bot_absent")
	_asked.clear()


static func _contacts_in(answer: Variant) -> Array:
	return answer.get("contacts", []) if answer is Dictionary else []


func _ask(ticket: Requests.Ticket, fields: Dictionary) -> Signal:
	_asked[ticket] = fields.merged({} if fields.has("knowledge") else {bot = self}, true)
	if game:
		_send_asked()
	return ticket.finished


func _send_asked() -> void:
	for ticket: Requests.Ticket in _asked.keys():
		var fields: Dictionary = _asked[ticket]
		if ticket.is_finished:
			_asked.erase(ticket)
		elif fields:
			_asked[ticket] = {}
			if fields.get("use_ability") is HindbrainAbility:
				fields.use_ability = {id = game.catalogue.id_of(fields.use_ability)}
			game.requests.ask("commands" if fields.has("bot") else "queries", fields, ticket)


func _declare_changes() -> void:
	var settings: Array = [acceleration, air_acceleration, step_height, jump_height, max_drop]
	settings.append(full_health)
	if settings != _declared_body:
		_declared_body = settings
		for setting: String in ["acceleration", "air_acceleration", "step_height", "jump_height"]:
			_legs.set(setting, get(setting))
		_legs.radius = radius()
		kind = game.catalogue.kind_of(build())
	if [profile, squad, abilities] != _declared_mind:
		var fields: Dictionary = {id = id, name = body.name, squad = squad}
		fields.abilities = abilities.filter(is_instance_valid).map(game.catalogue.id_of)
		fields.profile = game.catalogue.name_of(profile) if profile else ""
		game.declare({bots = [fields]})
		_declared_mind = [profile, squad, abilities.duplicate()]


func _send_order() -> void:
	game.declare({orders = [_order.merged({bot = id}, true)]}, end_order.bind("invalid"))


func _is_driven() -> bool:
	return drives and body is CharacterBody3D and not own.get("piloted")


func _drive(delta: float) -> void:
	_view = Vector2(control.get("yaw", _view.x), control.get("elevation", _view.y))
	body.global_rotation.y = _view.x
	if head:
		head.rotation.x = _view.y
	if arms.handle(control, game.catalogue.weapon(control.get("weapon", -1)), delta):
		shoot(arms.in_hand)
	if game:
		_legs.move(body, control.get("velocity", Vector3.ZERO), control.get("jump", false), delta)
