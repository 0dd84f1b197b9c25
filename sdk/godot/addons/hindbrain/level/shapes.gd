@tool
extends RefCounted
## The triangles of each kind of collision shape.

const Hull: GDScript = preload("hull.gd")

## A round shape has this many sides. Godot's own debug meshes have far more than a bake needs.
const SIDES: int = 12
const RINGS: int = 3


## Three points for each. A plane without edges reaches this far.
static func faces(shape: Shape3D, reach: float) -> PackedVector3Array:
	var found: PackedVector3Array = []
	if shape is ConcavePolygonShape3D:
		found = (shape as ConcavePolygonShape3D).get_faces()
	elif shape is HeightMapShape3D:
		found = _height_map(shape as HeightMapShape3D)
	elif shape is WorldBoundaryShape3D:
		found = _plane((shape as WorldBoundaryShape3D).plane, reach)
	elif shape is SphereShape3D:
		found = _capsule((shape as SphereShape3D).radius, 0.0)
	elif shape is CapsuleShape3D:
		var capsule: CapsuleShape3D = shape
		found = _capsule(capsule.radius, capsule.height / 2.0 - capsule.radius)
	elif shape is CylinderShape3D:
		var top: Vector2 = Vector2((shape as CylinderShape3D).radius, 0.0)
		top.y = (shape as CylinderShape3D).height / 2.0
		found = _lathe([Vector2(0.0, -top.y), Vector2(top.x, -top.y), top, Vector2(0.0, top.y)])
	elif shape is BoxShape3D:
		found = _box((shape as BoxShape3D).size / 2.0)
	elif shape is ConvexPolygonShape3D:
		found = Hull.faces((shape as ConvexPolygonShape3D).points)
	return found


## Those of all the enabled shapes of a body or an area, in its own space.
static func of_object(object: CollisionObject3D, reach: float = 0.0) -> PackedVector3Array:
	var found: PackedVector3Array = []
	for holder: int in object.get_shape_owners():
		if not object.is_shape_owner_disabled(holder):
			var place: Transform3D = object.shape_owner_get_transform(holder)
			for index: int in object.shape_owner_get_shape_count(holder):
				found.append_array(
					place * faces(object.shape_owner_get_shape(holder, index), reach)
				)
	return found


static func of_grid(grid: GridMap) -> PackedVector3Array:
	var found: PackedVector3Array = []
	var of_item: Dictionary[int, PackedVector3Array] = {}
	for item: int in grid.mesh_library.get_item_list() if grid.mesh_library else PackedInt32Array():
		var parts: Array = grid.mesh_library.get_item_shapes(item)
		of_item[item] = PackedVector3Array()
		for index: int in range(0, parts.size(), 2):
			of_item[item].append_array(parts[index + 1] * faces(parts[index], 0.0))
	for cell: Vector3i in grid.get_used_cells():
		var turn: Basis = grid.get_cell_item_basis(cell).scaled(Vector3.ONE * grid.cell_scale)
		var own: PackedVector3Array = of_item.get(grid.get_cell_item(cell), PackedVector3Array())
		found.append_array(Transform3D(turn, grid.map_to_local(cell)) * own)
	return found


static func bounds(points: PackedVector3Array) -> AABB:
	var box: AABB = AABB() if points.is_empty() else AABB(points[0], Vector3.ZERO)
	for point: Vector3 in points:
		box = box.expand(point)
	return box


static func _box(half: Vector3) -> PackedVector3Array:
	var found: PackedVector3Array = []
	var axes: Basis = Basis.from_scale(half)
	for axis: int in 3:
		for way: float in [-1.0, 1.0]:
			var out: Vector3 = axes[axis] * way
			var u: Vector3 = axes[(axis + 1) % 3] * way
			var v: Vector3 = axes[(axis + 2) % 3]
			found.append_array(_quad(out - u - v, out - u + v, out + u + v, out + u - v))
	return found


static func _capsule(radius: float, half_spine: float) -> PackedVector3Array:
	var outline: PackedVector2Array = []
	for end: int in [-1, 1]:
		for ring: int in RINGS + 1:
			var angle: float = PI / 2.0 * (float(ring) / RINGS + mini(end, 0))
			outline.append(Vector2.from_angle(angle) * radius + Vector2(0.0, end * half_spine))
	return _lathe(outline)


static func _lathe(outline: PackedVector2Array) -> PackedVector3Array:
	var found: PackedVector3Array = []
	for index: int in outline.size() - 1:
		var low: Vector3 = Vector3(outline[index].x, outline[index].y, 0.0)
		var high: Vector3 = Vector3(outline[index + 1].x, outline[index + 1].y, 0.0)
		for side: int in SIDES:
			var here: Basis = Basis(Vector3.UP, TAU * side / SIDES)
			var next: Basis = Basis(Vector3.UP, TAU * (side + 1) / SIDES)
			found.append_array(_quad(here * low, next * low, next * high, here * high))
	return found


static func _plane(plane: Plane, reach: float) -> PackedVector3Array:
	var turn: Quaternion = Quaternion(Vector3.UP, plane.normal.normalized())
	var place: Transform3D = Transform3D(
		Basis(turn).scaled(Vector3.ONE * reach), plane.get_center()
	)
	return place * _quad(Vector3(-1, 0, -1), Vector3(1, 0, -1), Vector3(1, 0, 1), Vector3(-1, 0, 1))


## It is centred, with one unit to a cell. A height that is not a number is a hole.
static func _height_map(map: HeightMapShape3D) -> PackedVector3Array:
	var found: PackedVector3Array = []
	var heights: PackedFloat32Array = map.map_data
	var corner: Vector3 = Vector3(1 - map.map_width, 0.0, 1 - map.map_depth) / 2.0
	for z: int in map.map_depth - 1:
		for x: int in map.map_width - 1:
			var at: int = z * map.map_width + x
			var a: Vector3 = corner + Vector3(x, heights[at], z)
			var b: Vector3 = corner + Vector3(x + 1, heights[at + 1], z)
			var c: Vector3 = corner + Vector3(x, heights[at + map.map_width], z + 1)
			var d: Vector3 = corner + Vector3(x + 1, heights[at + map.map_width + 1], z + 1)
			if is_finite(a.y + b.y + c.y):
				found.append_array([a, b, c])
			if is_finite(b.y + c.y + d.y):
				found.append_array([b, d, c])
	return found


static func _quad(a: Vector3, b: Vector3, c: Vector3, d: Vector3) -> PackedVector3Array:
	return [a, b, c, a, c, d]
