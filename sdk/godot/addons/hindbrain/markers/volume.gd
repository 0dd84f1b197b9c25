@tool
class_name HindbrainVolume
extends HindbrainMarker
## A marker that fills a box. As the child of an [Area3D] or a body, it takes the box from that.

const Shapes: GDScript = preload("../level/shapes.gd")

## The box, centred on the marker, unless its parent has collision shapes.
@export_custom(PROPERTY_HINT_NONE, "suffix:m") var size: Vector3 = Vector3(2, 2, 2):
	set(value):
		size = value
		gizmo_extents = size[size.min_axis_index()] / 2.0

var _box: AABB


## The box in the world, as it was when the level was gathered.
func bounds() -> AABB:
	if not _box.has_surface() or Engine.is_editor_hint():
		var holder: CollisionObject3D = get_parent() as CollisionObject3D
		var faces: PackedVector3Array = Shapes.of_object(holder) if holder else PackedVector3Array()
		_box = global_transform * AABB(-size / 2.0, size)
		if not faces.is_empty():
			_box = Shapes.bounds(holder.global_transform * faces)
	return _box


## The living entities that touch it.
func occupants() -> Array[HindbrainEntity]:
	var found: Array[HindbrainEntity] = []
	for entity: HindbrainEntity in get_tree().get_nodes_in_group(HindbrainEntity.GROUP):
		var feet: Vector3 = entity.feet()
		var gap: Vector3 = (feet.clamp(bounds().position, bounds().end) - feet).slide(Vector3.UP)
		if (
			entity.is_alive
			and gap.length() < entity.radius()
			and entity.bounds().intersects(bounds())
		):
			found.append(entity)
	return found
