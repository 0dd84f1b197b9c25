@tool
extends RefCounted
## Turns the colliders and markers under a node into the protocol's LevelChunk.

const Shapes: GDScript = preload("shapes.gd")

## How far a plane without edges is taken to go.
const PLANE_REACH: float = 60.0

## The layers that stop the bots' bodies, and those that stop sight and shots.
var movement_mask: int = 1
var sight_mask: int = 1
## The bodies that move, by their ids.
var movers: Dictionary[int, Node3D] = {}
## The lowest point of any collider so far.
var bottom: float = INF
## Nodes to treat as pieces, though they are not marked.
var skipped: Array = []

var _ids: Dictionary[int, int] = {}


## A small number that stands for a node in the protocol.
func id_of(node: Node) -> int:
	return _ids.get_or_add(node.get_instance_id(), _ids.size() + 1)


## Whether a node is one that adds to a level.
static func matters(node: Node) -> bool:
	return node is StaticBody3D or node is CSGShape3D or node is GridMap or node is HindbrainMarker


static func is_piece(node: Node) -> bool:
	return _marker(node, HindbrainPiece) != null


## Whether a node is the root of a CSG tree that has a collider.
static func is_solid_csg(node: Node) -> bool:
	var solid: CSGShape3D = node as CSGShape3D
	return solid != null and solid.is_root_shape() and solid.use_collision


## Adds the nodes that went into it to `used`. The pieces under `root` are left to `pieces`.
func gather(root: Node, used: Array[Node] = [], pieces: Array[Node] = []) -> Dictionary:
	var level: Dictionary = {}
	for list: String in ["meshes", "movers", "areas", "links", "doors", "spawns"]:
		level[list] = []
	var waiting: Array[Node] = [root]
	while not waiting.is_empty():
		var node: Node = waiting.pop_back()
		if node.is_queued_for_deletion() or _marker(node, HindbrainEntity):
			continue
		if node != root and (is_piece(node) or skipped.has(node)):
			pieces.append(node)
			continue
		waiting.append_array(node.get_children())
		if node is HindbrainMarker:
			used.append(node)
			(node as HindbrainMarker).add_to(level, id_of)
		# A CSG tree that is empty now may be built on.
		elif _add_collider(node, level) or is_solid_csg(node) and _blocks(node):
			used.append(node)
	return level


## The same, with the pieces in it.
func gather_whole(root: Node) -> Dictionary:
	var pieces: Array[Node] = []
	var level: Dictionary = gather(root, [], pieces)
	for piece: Dictionary in pieces.map(gather_whole):
		for list: String in level:
			level[list].append_array(piece[list])
	return level


func _add_collider(node: Node, level: Dictionary) -> bool:
	var mover: HindbrainMover = _marker(node, HindbrainMover)
	var faces: PackedVector3Array = faces_of(node, mover != null)
	if faces.is_empty() or not _blocks(node):
		return false
	var layer: int = node.get(&"collision_layer")
	var place: Transform3D = (node as Node3D).global_transform
	var moves: bool = mover != null or node is AnimatableBody3D
	# A pose has no scale, so a mover's is put into its shape.
	faces = (place.orthonormalized().inverse() * place if moves else place) * faces
	var mesh: Dictionary = {
		vertices = faces,
		indices = PackedInt32Array(range(faces.size())),
		blocks_movement = layer & movement_mask != 0,
		blocks_sight = layer & sight_mask != 0,
		blocks_shots = layer & sight_mask != 0,
	}
	if moves:
		movers[id_of(node)] = node
		level.movers.append(
			{id = id_of(node), meshes = [mesh], stops = mover.timetable() if mover else []}
		)
	else:
		level.meshes.append(mesh)
		bottom = minf(bottom, Shapes.bounds(faces).position.y)
	return true


func _blocks(node: Node) -> bool:
	return node.get(&"collision_layer") & (movement_mask | sight_mask) != 0


## In its own space. A body that is not static has none, unless it is marked as a mover.
static func faces_of(node: Node, is_marked: bool = false) -> PackedVector3Array:
	if node is StaticBody3D or is_marked and node is PhysicsBody3D:
		return Shapes.of_object(node, PLANE_REACH)
	if node is GridMap:
		return Shapes.of_grid(node)
	if is_solid_csg(node):
		var shape: ConcavePolygonShape3D = (node as CSGShape3D).bake_collision_shape()
		return shape.get_faces() if shape else PackedVector3Array()
	return []


static func _marker(node: Node, type: Variant) -> Node:
	for child: Node in node.get_children():
		if is_instance_of(child, type):
			return child
	return null
