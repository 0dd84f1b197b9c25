extends RefCounted
## The weapons that one bot carries: which is in hand, their ammunition, and when they can fire.

const SWITCH_S: float = 0.4

var in_hand: HindbrainWeapon
## For each: the shots in its magazine, and those besides, or -1.
var _stock: Dictionary[HindbrainWeapon, Vector2i] = {}
var _ready_in: float = 0.0
var _is_reloading: bool = false
var _is_pressed: bool = false


func reset(weapons: Array[HindbrainWeapon]) -> void:
	_stock.clear()
	in_hand = null
	_ready_in = 0.0
	_is_reloading = false
	for weapon: HindbrainWeapon in weapons:
		if weapon:
			add(weapon, weapon.ammo)


func add(weapon: HindbrainWeapon, ammo: int) -> void:
	var held: Vector2i = _stock.get(weapon, Vector2i(weapon.magazine, 0))
	_stock[weapon] = Vector2i(held.x, -1 if weapon.ammo < 0 else held.y + ammo)
	in_hand = in_hand if in_hand else weapon


## One frame. True if a shot leaves.
func handle(control: Dictionary, wanted: HindbrainWeapon, delta: float) -> bool:
	# What is left of a frame is carried over, so that the rate of fire is the declared one.
	_ready_in = maxf(_ready_in, 0.0) - delta
	if wanted != in_hand and _stock.has(wanted):
		in_hand = wanted
		_ready_in = in_hand.more.get("switch_s", SWITCH_S)
		_is_reloading = false
	_is_pressed = control.get("press", false) or _is_pressed and _ready_in < 0.1
	if not in_hand:
		return false
	var held: Vector2i = _stock[in_hand]
	if control.get("reload") and not _is_reloading and held.x < in_hand.magazine and held.y != 0:
		_is_reloading = true
		_ready_in = in_hand.reload
	if _ready_in > 0.0:
		return false
	if _is_reloading:
		var shots: int = in_hand.magazine - held.x
		shots = shots if held.y < 0 else mini(shots, held.y)
		held += Vector2i(shots, 0 if held.y < 0 else -shots)
		_is_reloading = false
	var is_pulled: bool = control.get("trigger", false) if in_hand.is_automatic else _is_pressed
	var source: int = 0 if in_hand.magazine > 0 else 1
	var fires: bool = is_pulled and held[source] != 0
	_is_pressed = false
	if fires:
		held[source] -= 1 if held[source] > 0 else 0
		_ready_in += in_hand.interval
	_stock[in_hand] = held
	return fires


## Its part of the protocol's OwnState. [param id_of] gives a weapon's number.
func describe(id_of: Callable) -> Dictionary:
	var carried: Array[Dictionary] = []
	for weapon: HindbrainWeapon in _stock:
		carried.append({weapon = id_of.call(weapon)})
		if weapon.magazine > 0:
			carried[-1].magazine = _stock[weapon].x
		if _stock[weapon].y >= 0:
			carried[-1].ammo = _stock[weapon].y
	var fields: Dictionary = {weapons = carried, reloading = _is_reloading}
	fields.ready_in_s = maxf(_ready_in, 0.0)
	if in_hand:
		fields.in_hand = id_of.call(in_hand)
	return fields
