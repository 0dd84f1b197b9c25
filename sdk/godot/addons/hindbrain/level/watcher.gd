extends RefCounted
## Follows a level as it changes: what moves, what opens, and what comes and goes.

## There are declarations for the match.
signal changed(declarations: Dictionary)
## Something that was baked into the level has gone or changed.
signal broken(path: String)

const Gatherer: GDScript = preload("gatherer.gd")

var gatherer: Gatherer

var _root: Node
## For each node in the level, the piece that it is in, or null.
var _owners: Dictionary[Node, Node] = {}
## The root of each piece that has been declared, by its id.
var _pieces: Dictionary[int, Node] = {}
var _stale: Dictionary[int, Node] = {}
var _arrivals: Array[Node] = []
var _ripe: Array[Node] = []
var _markers: Array[HindbrainMarker] = []
## For each CSG tree: the id of its mesh, and the hash of its triangles.
var _solids: Dictionary[CSGShape3D, PackedInt64Array] = {}
var _lost_path: String = ""
var _has_left: bool = false


func _init(root: Node, with: Gatherer) -> void:
	_root = root
	gatherer = with
	root.get_tree().node_added.connect(_on_added)
	root.get_tree().node_removed.connect(_on_removed)


## Whether that is its level, which has not left the tree since.
func follows(root: Node) -> bool:
	return not _has_left and root == _root


## The part that is baked once. Its pieces are declared by the next `update`.
func gather_level() -> Dictionary:
	for node: Node in _owners.keys():
		if _owners[node] == null:
			_owners.erase(node)
	var level: Dictionary = _gather(_root, null)
	level.streamed = level.meshes.is_empty()
	return level


## Has a node read again: with its piece, or else with the whole level.
func refresh(node: Node) -> void:
	if not _owners.has(node):
		_renew(_piece_for(node))
	elif _owners[node]:
		_renew(_owners[node])
	else:
		_lost_path = node.name


## Declares what has come and gone, and gives the tick's overlay. A level is baked again only once
## the match is connected, since it must be saved first.
func update(tick: Dictionary, is_connected_now: bool) -> void:
	# A CSG shape has no collider until the frame after it is added.
	for node: Variant in _ripe:
		if is_instance_valid(node) and node.is_inside_tree() and not _owners.has(node):
			refresh(node)
	_ripe = _arrivals
	_arrivals = []
	var is_settled: bool = not _notice_edits()
	while not _stale.is_empty():
		var id: int = _stale.keys()[0]
		var piece: Variant = _stale[id]
		_stale.erase(id)
		_declare(id, piece if is_instance_valid(piece) and piece.is_inside_tree() else null)
	if _lost_path and is_connected_now and is_settled:
		broken.emit(_lost_path)
		_lost_path = ""
	tick.overlay = {movers = [], open_doors = []}
	for id: int in gatherer.movers:
		var pose: Transform3D = gatherer.movers[id].global_transform
		var turn: Quaternion = pose.basis.get_rotation_quaternion()
		tick.overlay.movers.append({id = id, position = pose.origin, rotation = turn})
	for marker: HindbrainMarker in _markers:
		marker.report(tick, gatherer.id_of(marker))


## The id of the mover that a body stands on, or -1.
func mover_under(body: PhysicsBody3D) -> int:
	if gatherer.movers.is_empty():
		return -1
	var hit: KinematicCollision3D = KinematicCollision3D.new()
	if not body.test_move(
		body.global_transform.translated(Vector3.UP * 0.1), Vector3.DOWN * 0.3, hit
	):
		return -1
	var id: Variant = gatherer.movers.find_key(hit.get_collider())
	return -1 if id == null else id


## True if a baked CSG tree has just changed, and so may be in the middle of an animation.
func _notice_edits() -> bool:
	var is_changing: bool = false
	for solid: CSGShape3D in _solids:
		var before: PackedInt64Array = _solids[solid]
		# No signal tells of an edit, but each one makes a new mesh.
		if _mesh_id(solid) != before[0]:
			_remember(solid)
			if _solids[solid][1] != before[1]:
				refresh(solid)
				is_changing = is_changing or _owners.get(solid) == null
	return is_changing


func _remember(solid: CSGShape3D) -> void:
	_solids[solid] = PackedInt64Array([_mesh_id(solid), hash(Gatherer.faces_of(solid))])


static func _mesh_id(solid: CSGShape3D) -> int:
	var parts: Array = solid.get_meshes()
	return parts[1].get_instance_id() if parts and parts[1] else 0


func _renew(piece: Node) -> void:
	_stale[gatherer.id_of(piece)] = piece


func _declare(id: int, piece: Node) -> void:
	var level: Dictionary = _gather(piece, piece) if piece else {}
	# Spawn points alone make no piece. Entities find them in the tree.
	if level.keys().any(func(list: String) -> bool: return list != "spawns" and level[list]):
		_pieces[id] = piece
		changed.emit({pieces = [{id = id, level = level}]})
	elif _pieces.erase(id):
		changed.emit({removed_pieces = [id]})


func _gather(root: Node, piece: Node) -> Dictionary:
	var used: Array[Node] = []
	var pieces: Array[Node] = []
	# What has come since the level was baked is a piece of its own.
	gatherer.skipped = _pieces.values()
	var level: Dictionary = gatherer.gather(root, used, pieces)
	for node: Node in used:
		_owners[node] = piece
		if node is CSGShape3D:
			_remember(node)
		if node is HindbrainMarker and not _markers.has(node):
			_markers.append(node)
	for inner: Node in pieces:
		if not _pieces.has(gatherer.id_of(inner)):
			_renew(inner)
	return level


## The nearest ancestor that is a piece, or else the highest that is itself part of a level.
func _piece_for(node: Node) -> Node:
	var piece: Node = node
	var above: Node = node
	while above and above != _root:
		if Gatherer.is_piece(above) or _pieces.values().has(above):
			return above
		if Gatherer.matters(above) and not _owners.has(above):
			piece = above
		above = above.get_parent()
	return piece


func _on_added(node: Node) -> void:
	if Gatherer.matters(node) and _root.is_ancestor_of(node) and not HindbrainEntity.of(node):
		_arrivals.append(node)


func _on_removed(node: Node) -> void:
	_has_left = _has_left or node == _root
	if not _owners.has(node):
		return
	if node is CSGShape3D:
		_solids.erase(node)
	gatherer.movers.erase(gatherer.id_of(node))
	if node is HindbrainMarker:
		_markers.erase(node)
	if _owners[node] or not (node is HindbrainSpawn or node is HindbrainItem):
		refresh(node)
	_owners.erase(node)
