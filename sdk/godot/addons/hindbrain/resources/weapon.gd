@tool
class_name HindbrainWeapon
extends Resource
## A weapon, as far as a bot needs to know it.

## Of one shot that hits.
@export_range(0, 500, 0.5, "or_greater") var damage: float = 10.0
## From one shot to the next.
@export_range(0.02, 5, 0.01, "or_greater", "suffix:s") var interval: float = 0.1
## How far a shot goes.
@export_range(0.5, 300, 0.5, "or_greater", "suffix:m") var reach: float = 60.0
## The widest angle between a shot and the aim.
@export_range(0, 30, 0.1, "radians_as_degrees") var spread: float = 0.0
## It fires for as long as the trigger is held, and not once for each pull.
@export var is_automatic: bool = true

@export_group("Ammunition")
## Shots that a body starts with besides its magazine, or -1 for no end of them.
@export_range(-1, 500, 1, "or_greater") var ammo: int = -1
## Shots between reloads, or 0 if it needs none.
@export_range(0, 200, 1, "or_greater") var magazine: int = 0
@export_range(0.1, 10, 0.1, "suffix:s") var reload: float = 2.0

@export_group("Projectile")
## 0 for an instant shot. Otherwise make the projectile at [signal HindbrainEntity.fired].
@export_range(0, 200, 0.5, "or_greater", "suffix:m/s") var speed: float = 0.0
## How fast it falls.
@export_range(0, 50, 0.1, "suffix:m/s²") var gravity: float = 0.0
## How far from its impact it still hurts.
@export_range(0, 20, 0.1, "suffix:m") var splash: float = 0.0
## For a grenade: how long until it bursts. Bots throw those at places.
@export_range(0, 10, 0.1, "suffix:s") var fuse: float = 0.0

@export_group("")
## Any other field of the protocol's Weapon, such as [code]{"stand_off": 4.0}[/code].
@export var more: Dictionary = {}


## The protocol's Weapon, without its id.
func declaration() -> Dictionary:
	var fields: Dictionary = {name = resource_name, damage = damage, interval_s = interval}
	fields.merge({range = reach, spread = spread, trigger = "held" if is_automatic else "press"})
	fields.merge({projectile_speed = speed, projectile_gravity = gravity, splash_radius = splash})
	if magazine > 0:
		fields.magazine = {shots = magazine, reload_s = reload}
	if fuse > 0.0:
		fields.grenade = {fuse_s = fuse}
	return fields.merged(more, true)
