@tool
class_name HindbrainPiece
extends Node
## Says that its parent may be taken away, as a wall that can be destroyed is.
##
## Bots see past it in the next tick, and walk there a moment later. A collider that is added while
## the match runs needs no marker. If its shapes change, call [method HindbrainMatch.refresh].
