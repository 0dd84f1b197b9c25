extends Node3D
## The game: a player and a follower against a squad, or with `--bots-only`, four against four.

const SOLDIER: PackedScene = preload("res://soldier.tscn")
const PLAYER: PackedScene = preload("res://player.tscn")
const HUD: PackedScene = preload("res://hud.tscn")
const Hud: GDScript = preload("res://hud.gd")
const Soldier: GDScript = preload("res://soldier.gd")
const Tracer: GDScript = preload("res://tracer.gd")
const NAMES: Array[Array] = [
	["Wren", "Lark", "Swift", "Tern"], ["Flint", "Slate", "Basalt", "Shale"]
]

var _options: Dictionary[String, String] = {}
var _enemies: HindbrainProfile = HindbrainProfile.new()

@onready var game: HindbrainMatch = $HindbrainMatch


func _ready() -> void:
	for argument: String in OS.get_cmdline_user_args():
		var parts: PackedStringArray = argument.trim_prefix("--").split("=", true, 1)
		_options[parts[0]] = parts[-1]
	game.address = _options.get("address", "")
	game.random_seed = _options.get("seed", "0").to_int()
	for index: int in 4:
		_add_soldier(1, index).profile = _enemies
	if _options.has("bots-only"):
		_play_bots_only()
	else:
		_add_player()


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and (event as InputEventKey).physical_keycode == KEY_F3:
		game.shows_overlay = not game.shows_overlay


func _play_bots_only() -> void:
	game.lockstep = true
	game.records = _options.has("record")
	for index: int in 4:
		_add_soldier(0, index)
	await game.opened
	await get_tree().create_timer(_options.get("seconds", "120").to_float(), false, true).timeout
	var report: Dictionary = game.report()
	report.physics = ProjectSettings.get_setting("physics/3d/physics_engine")
	print("report ", JSON.stringify(report))
	get_tree().quit()


func _add_player() -> void:
	var body: CharacterBody3D = PLAYER.instantiate()
	var player: HindbrainEntity = _enter(body, 0, 0)
	var follower: HindbrainBot = _add_soldier(0, 1)
	follower.follow(player)
	_enemies.rating = 800.0
	# Even novices keep together here, and leave one of them to speak.
	_enemies.more = {squad_tactics = true}
	var hud: Hud = HUD.instantiate()
	add_child(hud)
	hud.watch(game, player, _enemies)


func _add_soldier(team: int, index: int) -> HindbrainBot:
	var body: Soldier = SOLDIER.instantiate()
	body.name = NAMES[team][index]
	body.team = team
	return _enter(body, team, index)


func _enter(body: CharacterBody3D, team: int, index: int) -> HindbrainEntity:
	var entity: HindbrainEntity = HindbrainEntity.of(body)
	var is_own: Callable = func(spawn: HindbrainSpawn) -> bool: return spawn.team == team
	body.transform = $Spawns.get_children().filter(is_own)[index].transform
	entity.team = team
	entity.struck.connect(_on_struck)
	entity.fired.connect(_on_fired.bind(entity))
	add_child(body)
	return entity


func _on_struck(collider: Object, weapon: HindbrainWeapon) -> void:
	if collider.has_method(&"chip"):
		collider.call(&"chip", weapon.damage)


func _on_fired(_weapon: HindbrainWeapon, _from: Vector3, to: Vector3, by: HindbrainEntity) -> void:
	var muzzle: Node3D = by.head.get_node("Muzzle")
	add_child(Tracer.new(muzzle.global_position, to, Soldier.COLOURS[by.team]))
