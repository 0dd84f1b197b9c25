extends CharacterBody3D
## A person's body, by mouse and keyboard.

const SPEED: float = 6.0
const RADIANS_PER_PIXEL: float = 0.0025
const STEP_M: float = 2.0

@export var weapon: HindbrainWeapon

var _legs: HindbrainLegs = HindbrainLegs.new()
var _is_playing: bool = true
var _is_firing: bool = false
var _ready_in: float = 0.0
var _walked: float = 0.0

@onready var _entity: HindbrainEntity = $HindbrainEntity
@onready var _camera: Camera3D = $Camera


func _ready() -> void:
	_legs.gravity = ProjectSettings.get_setting("physics/3d/default_gravity")
	_set_playing(true)


func _unhandled_input(event: InputEvent) -> void:
	var click: InputEventMouseButton = event as InputEventMouseButton
	if event.is_action_pressed(&"ui_cancel"):
		_set_playing(not _is_playing)
	elif click and click.button_index == MOUSE_BUTTON_LEFT:
		_is_firing = click.pressed and _is_playing
		_set_playing(_is_playing or click.pressed)
	elif event is InputEventMouseMotion and _is_playing:
		var turn: Vector2 = (event as InputEventMouseMotion).screen_relative * RADIANS_PER_PIXEL
		rotation.y -= turn.x
		_camera.rotation.x = clampf(_camera.rotation.x - turn.y, -1.5, 1.5)


func _physics_process(delta: float) -> void:
	if not _entity.is_alive:
		return
	var wish: Vector3 = basis * Vector3(_axis(KEY_A, KEY_D), 0.0, _axis(KEY_W, KEY_S))
	_legs.move(self, wish.normalized() * SPEED, Input.is_physical_key_pressed(KEY_SPACE), delta)
	_walked += velocity.length() * delta if is_on_floor() else 0.0
	if _walked > STEP_M and _entity.game:
		_walked = 0.0
		_entity.game.report_sound(global_position, _entity)
	_ready_in -= delta
	if _is_firing and _ready_in <= 0.0:
		_ready_in = weapon.interval
		_entity.shoot(weapon)
		create_tween().tween_property($Camera/Gun, "position:z", -0.06, 0.1).from(-0.03)


func _axis(less: Key, more: Key) -> float:
	return float(Input.is_physical_key_pressed(more)) - float(Input.is_physical_key_pressed(less))


func _set_playing(is_playing: bool) -> void:
	_is_playing = is_playing
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED if is_playing else Input.MOUSE_MODE_VISIBLE
