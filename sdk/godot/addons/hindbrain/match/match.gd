@tool
class_name HindbrainMatch
extends Node3D
## Runs every [HindbrainBot] in its scene, on the level that the scene's colliders make.
##
## Each query can be awaited. It gives the protocol's Answer, whose [code]status[/code] is "found",
## "partial" or "none".

## The level is baked, and the bots have begun. It begins afresh if it or its level leaves the tree
## and comes back.
signal opened
## Something that the game's makers should know. It is printed as a warning too.
signal noticed(kind: String, text: String)
## The service cannot be reached, and the bots stand until it is [signal back].
signal lost(cause: String)
signal back
## [param by] may be null.
signal killed(victim: HindbrainEntity, by: HindbrainEntity)

const Catalogue: GDScript = preload("catalogue.gd")
const Drawing: GDScript = preload("drawing.gd")
const Gatherer: GDScript = preload("../level/gatherer.gd")
const Requests: GDScript = preload("requests.gd")
const Roster: GDScript = preload("roster.gd")
const Tally: GDScript = preload("tally.gd")
const Watcher: GDScript = preload("../level/watcher.gd")

const RECORDING: String = "user://hindbrain/last.hbrec"
const BAKES: String = "user://hindbrain/bakes"
## A body that is this far under the lowest collider has fallen out of the level.
const ABYSS: float = 5.0
## A level that has no colliders yet is looked at this often, in frames.
const RETRY_FRAMES: int = 15
## How long it may have none before that is taken for a mistake.
const PATIENCE_S: int = 10

## Where the colliders, markers and entities are. By default, under its parent.
@export var level: Node
## The layers that stop bodies. With none, those that stop the first bot.
@export_flags_3d_physics var movement_mask: int = 0
## The layers that stop sight and shots. With none, the same.
@export_flags_3d_physics var sight_mask: int = 0
## Everyone is an enemy, whatever their team.
@export var free_for_all: bool = false
@export var friendly_fire: bool = false
## Decides everything that the bots leave to chance.
@export var random_seed: int = 0
## How often the bots think. At most once in each physics frame.
@export_range(5, 120, 1, "suffix:Hz") var tick_rate: int = 30
## The game goes on while the level bakes: see [method baked]. Otherwise it waits.
@export var opens_in_background: bool = false

@export_group("Service")
## A service's host:port, or several with commas between. With none, the bots run in this process.
@export var address: String = ""
## The certificate of the authority that signed the service's, as PEM.
@export_multiline var authority: String = ""
## The game waits for each answer, so that a match can be repeated exactly.
@export var lockstep: bool = false

@export_group("Debugging")
## Draws the ground, and each bot's route, target and state.
@export var shows_overlay: bool = false
## Keeps the last run of a debug build for [b]Open inspector[/b], unless it is on a service.
@export var records: bool = false

## The service's bearer token. It is not exported, so that it is not saved with the scene.
var token: String = "":
	set(value):
		token = value
		if _core:
			_core.set_token(value)
## Game time, in seconds.
var time: float = 0.0
var random: RandomNumberGenerator = RandomNumberGenerator.new()
var catalogue: Catalogue
var requests: Requests
var roster: Roster

var _core: HindbrainCore
var _watcher: Watcher
var _tally: Tally
var _drawing: Drawing
var _flaws: PackedStringArray = []
## Each with what to call if it is refused.
var _unsent: Array[Array] = []
var _tick: Dictionary = {sounds = [], damage = [], reveals = [], marks = []}
var _ticks: int = 0
var _frames: int = 0
var _frames_waited: int = 0
var _saved: PackedByteArray = []


func _init() -> void:
	# Before the bots, which act on what it fetches.
	process_physics_priority = -100
	if Engine.is_editor_hint():
		return
	_core = HindbrainCore.new()
	_tally = Tally.new()
	catalogue = Catalogue.new()
	requests = Requests.new()
	roster = Roster.new()
	for source: Signal in [catalogue.changed, roster.changed, requests.made]:
		source.connect(declare)


func _exit_tree() -> void:
	if _core:
		_close()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and requests:
		requests.fail_all()


func _physics_process(delta: float) -> void:
	if Engine.is_editor_hint():
		return
	_frames += 1
	if _watcher and not _watcher.follows(_root()):
		_close()
	if not _watcher:
		_await_level()
	if _core.is_open():
		time += delta
		if _frames % _frames_per_tick() == 0:
			_send_tick()
		_accept(_core.poll())
		_take_news()
	elif _watcher or _frames_waited >= PATIENCE_S * Engine.physics_ticks_per_second:
		# Nothing is going to answer.
		requests.fail_all()
		for entity: HindbrainEntity in roster.entities.values():
			if entity is HindbrainBot:
				(entity as HindbrainBot).end_order("invalid")


func _get_configuration_warnings() -> PackedStringArray:
	var warnings: PackedStringArray = _flaws.duplicate()
	if not _root():
		return ["Give it a parent, or a level."]
	if not _root().find_children("*", "", true, false).any(Gatherer.matters):
		warnings.append("There is no StaticBody3D, GridMap or CSG shape for bots to stand on.")
	return warnings


## [code]kills[/code], [code]stuck_fraction[/code], [code]falls[/code], [code]notices[/code] and
## [code]links[/code], so far.
func report() -> Dictionary:
	return _tally.report()


## How much of the level has been baked, from 0 to 1.
func baked() -> float:
	return _core.baked()


## The project's.
func gravity() -> float:
	return ProjectSettings.get_setting("physics/3d/default_gravity")


## Has the bots hear something: a "shot", a "body" such as a footstep, or an "impact".
func report_sound(
	at: Vector3, by: HindbrainEntity = null, kind: String = "body", along: Variant = null
) -> void:
	var sound: Dictionary = {kind = Catalogue.SOUNDS.find(kind), position = at, direction = along}
	_note("sounds", sound.merged({time_s = time, cause = by}))


## Tells the victim of a hit. [method HindbrainEntity.hurt] does this itself.
func report_damage(
	victim: HindbrainEntity,
	amount: float,
	by: HindbrainEntity = null,
	weapon: HindbrainWeapon = null
) -> void:
	var hit: Dictionary = {victim = victim, amount = amount, attacker = by, time_s = time}
	_note("damage", hit.merged({weapon = catalogue.id_of(weapon)} if weapon else {}))


## Tells the bots where an enemy is just now, whatever is in the way.
func reveal(enemy: HindbrainEntity) -> void:
	_note("reveals", {entity = enemy})


## Puts a mark on the inspector's timeline.
func mark(label: String) -> void:
	_note("marks", {label = label})


## Sends the protocol's Declarations before the next tick. An entity may stand for its id.
func declare(declarations: Dictionary, on_refusal: Callable = Callable()) -> void:
	_unsent.append([declarations, on_refusal])


## Reads a body's or a [GridMap]'s shapes again. Unless it is in a piece, the level is baked again.
func refresh(collider: Node) -> void:
	if _watcher:
		_watcher.refresh(collider)


## Asks the protocol's Query.
func query(fields: Dictionary) -> Signal:
	return requests.ask("queries", fields).finished


## The answer has [code]corners[/code] and a [code]length[/code].
func find_path(from: Vector3, to: Vector3) -> Signal:
	return query({path = {start = from, end = to}})


## The answer has a [code]point[/code] near [param from] that none of the eyes can see.
func find_cover(from: Vector3, eyes: PackedVector3Array) -> Signal:
	return query({cover = {start = from, threats = eyes}})


## The answer has a [code]point[/code] that can be reached from there.
func random_point(from: Vector3) -> Signal:
	return query({random_point = {start = from}})


## The bots' minds, for a saved game.
func save() -> Dictionary:
	_flush()
	return {time = time, minds = _core.save(), entities = roster.save(self)}


## Carries on from what [method save] gave. Call it as the scene loads, before the match opens.
func restore(saved: Dictionary) -> void:
	time = saved.time
	_saved = saved.minds
	roster.restore(saved.entities)


func show_ground() -> void:
	hide_ground()
	_drawing = Drawing.new()
	_drawing.surveyed.connect(_on_surveyed)
	add_child(_drawing, false, INTERNAL_MODE_BACK)
	_drawing.survey(_new_gatherer().gather_whole(_root()), _usual_body(), gravity())


func hide_ground() -> void:
	if _drawing:
		_drawing.queue_free()
	_drawing = null


## For entities: one of its team's spawn points, far from enemies as a rule.
func choose_spawn(entity: HindbrainEntity, otherwise: Vector3) -> Vector3:
	return roster.choose_spawn(entity, _under(HindbrainSpawn.GROUP), random, otherwise)


## For entities.
func may_hurt(shooter: HindbrainEntity, victim: HindbrainEntity) -> bool:
	return friendly_fire or free_for_all or shooter.team != victim.team


## For entities: the layers that a shot can meet.
func shot_mask() -> int:
	return _watcher.gatherer.sight_mask | roster.layers()


## For entities.
func note_death(victim: HindbrainEntity, by: HindbrainEntity) -> void:
	_tally.kills += int(by != null and by != victim)
	killed.emit(victim, by)


## For bots.
func take_control(bot: HindbrainBot) -> Dictionary:
	return _core.take_control(bot.id, bot.life, time)


## For bots: the id of the mover that a body stands on, or -1.
func mover_under(body: PhysicsBody3D) -> int:
	return _watcher.mover_under(body)


func _root() -> Node:
	return level if level else get_parent()


func _under(group: StringName) -> Array[Node]:
	return get_tree().get_nodes_in_group(group).filter(_root().is_ancestor_of)


func _first_bot() -> HindbrainBot:
	for entity: Node in _under(HindbrainEntity.GROUP):
		if entity is HindbrainBot:
			return entity
	return null


func _usual_body() -> Dictionary:
	var bot: HindbrainBot = _first_bot()
	if not bot:
		# A bot's other defaults are the protocol's.
		return {step_height = HindbrainBot.STEP_HEIGHT}
	bot.measure()
	return bot.build()


func _new_gatherer() -> Gatherer:
	var gatherer: Gatherer = Gatherer.new()
	var bot: HindbrainBot = _first_bot()
	var usual: int = bot.body.get(&"collision_mask") if bot and bot.body is PhysicsBody3D else 1
	gatherer.movement_mask = movement_mask if movement_mask else usual
	gatherer.sight_mask = sight_mask if sight_mask else gatherer.movement_mask
	return gatherer


func _frames_per_tick() -> int:
	return maxi(roundi(float(Engine.physics_ticks_per_second) / tick_rate), 1)


func _await_level() -> void:
	_frames_waited += 1
	# A CSG shape has no collider until a frame has passed.
	if _frames_waited % RETRY_FRAMES == 3 and _root().is_inside_tree():
		var watcher: Watcher = Watcher.new(_root(), _new_gatherer())
		var chunk: Dictionary = watcher.gather_level()
		if chunk.meshes or _new_gatherer().gather_whole(_root()).meshes:
			_open(watcher, chunk)
	elif _frames_waited == PATIENCE_S * Engine.physics_ticks_per_second:
		_notice({kind = "error", text = "the level has no colliders yet, so the bots are waiting"})


func _open(watcher: Watcher, chunk: Dictionary) -> void:
	random.seed = random_seed
	_watcher = watcher
	_watcher.changed.connect(declare)
	_watcher.broken.connect(_on_broken)
	catalogue.declare_sounds()
	_take_in_newcomers()
	if records:
		DirAccess.make_dir_recursive_absolute(RECORDING.get_base_dir())
		DirAccess.remove_absolute(RECORDING)
	var saved: PackedByteArray = _saved
	_saved = []
	_open_core(chunk, saved)


## Leaves it as it was before it opened, so that it can open again.
func _close() -> void:
	_frames_waited = 0
	requests.fail_all()
	if not _watcher:
		return
	_watcher = null
	_core.close()
	for entity: HindbrainEntity in roster.entities.values():
		entity.leave()
	_unsent.clear()
	_tick = {sounds = [], damage = [], reveals = [], marks = []}
	catalogue = Catalogue.new()
	catalogue.changed.connect(declare)
	hide_ground()


func _open_core(chunk: Dictionary, saved: PackedByteArray) -> void:
	var settings: Dictionary = {name = _root().name, gravity = gravity(), seed = random_seed}
	settings.tick_hz = float(Engine.physics_ticks_per_second) / _frames_per_tick()
	settings.merge({lockstep = lockstep, free_for_all = free_for_all, route_corners = 4})
	settings.friendly_fire = friendly_fire
	var options: Dictionary = {level = chunk, settings = settings, saved = saved}
	options.merge({address = address, token = token, ca_pem = authority})
	# A game should not hang, or lose its bots, because a service is not up yet.
	options.in_background = opens_in_background or not (address.is_empty() or lockstep)
	options.cache_folder = ProjectSettings.globalize_path(BAKES)
	options.declarations = {kinds = catalogue.bodies()}
	if records and OS.is_debug_build():
		options.record_path = ProjectSettings.globalize_path(RECORDING)
	if _core.open(options) and not options.in_background:
		_on_opened()
	_take_news()


func _take_in_newcomers() -> void:
	for entity: HindbrainEntity in _under(HindbrainEntity.GROUP):
		if not entity.game:
			roster.add(entity, self)
	for item: HindbrainItem in _under(HindbrainItem.GROUP):
		catalogue.declare_item(item)


func _note(list: String, fields: Dictionary) -> void:
	if _core.is_open():
		_tick[list].append(roster.resolve(fields, self))


func _flush() -> void:
	while not _unsent.is_empty():
		var next: Array = _unsent.pop_front()
		if not _core.declare(roster.resolve(next[0], self)) and (next[1] as Callable).is_valid():
			(next[1] as Callable).call()


func _send_tick() -> void:
	_take_in_newcomers()
	# Whoever hears of a fall or of a new bake may change the scene, which closes the match.
	var watcher: Watcher = _watcher
	_kill_the_fallen(watcher.gatherer.bottom - ABYSS)
	var tick: Dictionary = _tick
	_tick = {sounds = [], damage = [], reveals = [], marks = []}
	if _watcher:
		watcher.update(tick, _core.is_connected_now())
	if not _watcher:
		return
	_ticks += 1
	var waits: bool = lockstep or address.is_empty() and not opens_in_background
	tick.merge({number = _ticks, time_s = time, entities = []})
	tick.empty_item_spots = catalogue.empty_item_spots()
	tick.delay_s = 0.0 if waits else get_physics_process_delta_time()
	for entity: HindbrainEntity in roster.entities.values():
		if entity.is_alive:
			tick.entities.append(entity.describe())
		elif entity is HindbrainBot and entity.is_out():
			(entity as HindbrainBot).abandon()
	for shot: HindbrainProjectile in _under(HindbrainProjectile.GROUP):
		tick.entities.append_array(catalogue.describe(shot))
	_flush()
	if lockstep:
		_accept(_core.step(tick))
	else:
		_core.send(tick)


func _kill_the_fallen(depth: float) -> void:
	for id: int in roster.entities.keys():
		var entity: HindbrainEntity = roster.find(id)
		if entity and entity.is_alive and entity.feet().y < depth:
			_tally.falls += 1
			entity.hurt(entity.health)


func _accept(intents: Dictionary) -> void:
	if intents.is_empty():
		return
	var bots: Array[HindbrainBot] = []
	for intent: Dictionary in intents.intents:
		var bot: HindbrainBot = roster.find(intent.bot)
		if bot:
			bot.take_intent(intent)
			_tally.watch(bot, time)
			bots.append(bot)
	if shows_overlay != (_drawing != null):
		(show_ground if shows_overlay else hide_ground).call()
	if _drawing:
		_drawing.draw_bots(bots)
	# Last, since whoever hears a signal may change the scene.
	for event: Dictionary in intents.events:
		if event.has("command"):
			requests.finish(event.command, event.result)
		if roster.find(event.bot):
			(roster.find(event.bot) as HindbrainBot).take_event(event)
	for answer: Dictionary in intents.answers:
		for contact: Dictionary in answer.contacts:
			contact.entity = roster.find(contact.entity)
		requests.finish(answer.id, answer)
	intents.notices.map(_notice)


func _take_news() -> void:
	var event: Dictionary = _core.take_event()
	if event.has("opened"):
		_on_opened()
	elif event.has("lost"):
		push_warning("Hindbrain: ", event.lost)
		lost.emit(event.lost)
	elif event.has("back"):
		back.emit()
	for error: String in _core.take_errors():
		requests.take_refusal(error)
		roster.take_refusal(error)
		_notice({kind = "error", text = error})
	if not _core.is_open():
		requests.fail_all()


func _notice(notice: Dictionary) -> void:
	var text: String = notice.text + (" at %v" % notice.place if notice.has("place") else "")
	push_warning("Hindbrain: ", text)
	_tally.notices.append(text)
	noticed.emit(notice.kind, text)


func _on_opened() -> void:
	_core.service().notices.map(_notice)
	opened.emit()


func _on_broken(what: String) -> void:
	push_warning(
		"Hindbrain: %s has changed, so the level is baked again. Give it a HindbrainPiece." % what
	)
	_open_core(_watcher.gather_level(), save().minds)


func _on_surveyed(flaws: PackedStringArray) -> void:
	_flaws = flaws
	update_configuration_warnings()
