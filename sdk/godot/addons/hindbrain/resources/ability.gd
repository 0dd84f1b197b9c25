@tool
class_name HindbrainAbility
extends Resource
## Something besides shooting: a slam, a heal, a shield. This says when a bot uses it, and your
## game says what it does, at [signal HindbrainBot.ability_used].

## Whom it is for.
@export_enum("self", "ally", "enemy", "place") var target: String = "self"
## How far from the bot its target may be.
@export_range(0, 100, 0.1, "or_greater", "suffix:m") var reach: float = 1.5
## From beginning until it takes effect.
@export_range(0, 60, 0.05, "suffix:s") var wind_up: float = 0.0
## How long it lasts after that.
@export_range(0, 600, 0.05, "suffix:s") var duration: float = 0.0
## From its end until it can begin again.
@export_range(0, 3600, 0.1, "suffix:s") var cooldown: float = 1.0
## Uses in each life, or 0 for any number.
@export_range(0, 20, 1, "or_greater") var charges: int = 0
## Nothing may be between the bot and its target.
@export var needs_line: bool = true
## Meanwhile the bot stands still, faces its target and does not fire.
@export var roots: bool = false

@export_group("Worth using when")
## The bot's own health is under this share of full. 1 is always.
@export_range(0, 1, 0.01) var health_below: float = 1.0
## The same for its target.
@export_range(0, 1, 0.01) var target_health_below: float = 1.0
## At least this many enemies are within reach of the target.
@export_range(0, 16, 1, "or_greater") var enemies_at_least: int = 0
## [member HindbrainBot.phase] is one of these. Empty for any.
@export var phases: PackedInt32Array = []

@export_group("")
## Any other field of the protocol's Ability, such as [code]{"area": 4.0}[/code].
@export var more: Dictionary = {}


## The protocol's Ability, without its id.
func declaration() -> Dictionary:
	var conditions: Dictionary = {enemies_at_least = enemies_at_least, phases = phases}
	if health_below < 1.0:
		conditions.health_below = health_below
	if target_health_below < 1.0:
		conditions.target_health_below = target_health_below
	var fields: Dictionary = {name = resource_name, target = target, range = reach, roots = roots}
	fields.merge({wind_up_s = wind_up, duration_s = duration, cooldown_s = cooldown})
	fields.merge({"needs_line": needs_line, "when": conditions})
	if charges > 0:
		fields.charges = charges
	return fields.merged(more, true)
