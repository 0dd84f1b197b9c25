extends StaticBody3D
## A wall that shots bring down. Its HindbrainPiece is all that the bots need.

const FULL: float = 150.0

var _strength: float = FULL


func chip(damage: float) -> void:
	_strength -= damage
	($Mesh as Node3D).scale.z = lerpf(0.4, 1.0, _strength / FULL)
	if _strength <= 0.0:
		queue_free()
