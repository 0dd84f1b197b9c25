@tool
class_name HindbrainLadder
extends HindbrainMarker
## A ladder, for going up. Put the marker where a body's feet stand to begin the climb.

## Where they step off at the top, from the marker.
@export_custom(PROPERTY_HINT_NONE, "suffix:m") var top: Vector3 = Vector3(0, 3, -1)


func add_to(level: Dictionary, id_of: Callable) -> void:
	var link: Dictionary = {kind = "ladder", from = global_position, to = to_global(top)}
	level.links.append(link.merged({id = id_of.call(self)}))
