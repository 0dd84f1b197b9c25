@tool
class_name HindbrainProfile
extends Resource
## How skilled a bot is, and its temperament. Every bot that has it takes up a change at once.

## On the Elo scale: 200 points ahead wins 76% of duels. A novice is 480, a regular player 1420 and
## an expert 2400.
@export_range(400, 2400, 10) var rating: float = 1420.0:
	set(value):
		rating = value
		emit_changed()

@export_group("Temperament")
## It leaves a fight that it is losing.
@export var retreats: bool = true
## It goes to look into sounds, and after enemies that it has lost.
@export var investigates: bool = true
## It side-steps, and gets out of a projectile's way.
@export var dodges: bool = true
## It fights from behind cover, and hides to reload.
@export var takes_cover: bool = true

@export_group("Senses")
## How far it sees, or 0 to go by the rating.
@export_range(0, 1000, 1, "suffix:m") var sight_range: float = 0.0
## The full width of its cone of sight, or 0 to go by the rating.
@export_range(0, 360, 1, "degrees") var field_of_view: float = 0.0

@export_group("")
## Any other field of the protocol's Profile, such as [code]{"reaction_s": 0.3}[/code]. After
## changing anything but the rating while the game runs, call [method Resource.emit_changed].
@export var more: Dictionary = {}


## The protocol's Profile, without its name.
func declaration() -> Dictionary:
	var fields: Dictionary = {rating = rating, retreats = retreats, investigates = investigates}
	fields.merge({dodges = dodges, takes_cover = takes_cover})
	if sight_range > 0.0:
		fields.sight_range_m = sight_range
	if field_of_view > 0.0:
		fields.field_of_view_deg = field_of_view
	return fields.merged(more, true)
