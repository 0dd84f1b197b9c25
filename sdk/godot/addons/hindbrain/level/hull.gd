@tool
extends RefCounted
## The triangles round a cloud of points. Godot has those only in a debug mesh, which may be empty.

## Points are put on a grid this many cells across, where whole numbers say exactly which side of a
## face one is on. Rounding would tear the hull, and more cells would overflow.
const CELLS: float = 1 << 18
const MOST_KEPT: int = 1024

## A level uses one shape many times.
static var _kept: Dictionary[PackedVector3Array, PackedVector3Array] = {}


## Three points for each.
static func faces(points: PackedVector3Array) -> PackedVector3Array:
	if not _kept.has(points):
		if _kept.size() >= MOST_KEPT:
			_kept.clear()
		_kept[points.duplicate()] = _wrap(points)
	return _kept[points].duplicate()


static func _wrap(cloud: PackedVector3Array) -> PackedVector3Array:
	if cloud.size() < 3:
		return []
	var a: Vector3 = _furthest(cloud, cloud[0].distance_to)
	var span: float = a.distance_to(_furthest(cloud, a.distance_to))
	var grid: Transform3D = Transform3D(Basis.from_scale(Vector3.ONE * span / CELLS), a)
	var points: PackedVector3Array = []
	for point: Vector3 in cloud:
		points.append(((point - a) * CELLS / maxf(span, 1e-6)).round())
	var b: Vector3 = _furthest(points, Vector3.ZERO.distance_to)
	var c: Vector3 = _furthest(points, func(it: Vector3) -> float: return it.cross(b).length())
	var planes: Dictionary[PackedVector3Array, Plane] = {}
	# It grows from a triangle with two sides, which the first point makes solid.
	_add(planes, [Vector3.ZERO, b, c])
	_add(planes, [Vector3.ZERO, c, b])
	var base: Plane = planes.values()[0]
	var height: Callable = func(it: Vector3) -> float: return absf(base.distance_to(it))
	var top: Vector3 = _furthest(points, height)
	points.insert(0, top if height.call(top) > 2.0 else ((b + c) / 3 + base.normal * 8).round())
	for point: Vector3 in points:
		_grow(planes, point)
	var found: PackedVector3Array = []
	for face: PackedVector3Array in planes:
		found.append_array(face)
	return grid * found


## Replaces the faces that the point is outside with a cone from their rim.
static func _grow(planes: Dictionary[PackedVector3Array, Plane], point: Vector3) -> void:
	var rim: Dictionary[PackedVector3Array, bool] = {}
	var all: Array[PackedVector3Array] = planes.keys()
	var rough: Array[Plane] = planes.values()
	for index: int in all.size():
		if rough[index].distance_to(point) > -1.0 and _is_outside(all[index], point):
			var face: PackedVector3Array = all[index]
			planes.erase(face)
			for side: int in 3:
				if not rim.erase(PackedVector3Array([face[side], face[side - 1]])):
					rim[PackedVector3Array([face[side - 1], face[side]])] = true
	for edge: PackedVector3Array in rim:
		_add(planes, [edge[0], edge[1], point])


static func _add(planes: Dictionary[PackedVector3Array, Plane], face: PackedVector3Array) -> void:
	var normal: PackedInt64Array = _normal(face)
	planes[face] = Plane(Vector3(normal[0], normal[1], normal[2]).normalized(), face[0])


static func _is_outside(face: PackedVector3Array, point: Vector3) -> bool:
	var normal: PackedInt64Array = _normal(face)
	var way: Vector3i = Vector3i(point - face[0])
	return normal[0] * way.x + normal[1] * way.y + normal[2] * way.z > 0


static func _normal(face: PackedVector3Array) -> PackedInt64Array:
	var u: Vector3i = Vector3i(face[2] - face[0])
	var v: Vector3i = Vector3i(face[1] - face[0])
	return [u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x]


static func _furthest(points: PackedVector3Array, measure: Callable) -> Vector3:
	var distances: Array = Array(points).map(measure)
	return points[distances.find(distances.max())]
