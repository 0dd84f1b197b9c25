@tool
class_name HindbrainMarker
extends Marker3D
## Tells the bots something about the level. Use one of the kinds that extend this.


## Adds to the protocol's LevelChunk. [param id_of] gives a node's number.
func add_to(_level: Dictionary, _id_of: Callable) -> void:
	pass


## Adds how it stands just now to the protocol's Tick.
func report(_tick: Dictionary, _id: int) -> void:
	pass
