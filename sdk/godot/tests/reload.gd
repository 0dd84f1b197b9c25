extends SceneTree
## The library really leaves the process, with all its threads, and works when it is loaded again.
## It names none of the extension's classes, since a script that does keeps them.

const EXTENSION: String = "res://addons/hindbrain/hindbrain.gdextension"


func _initialize() -> void:
	var failures: int = 0
	for _turn: int in 3:
		var seen: Array[bool] = [_plays(), _is_mapped()]
		GDExtensionManager.unload_extension(EXTENSION)
		seen.append(not _is_mapped())
		await create_timer(0.1).timeout
		GDExtensionManager.load_extension(EXTENSION)
		print("plays, is mapped, is gone: ", seen)
		failures += seen.count(false)
	print("%d failures" % failures)
	quit(failures)


func _plays() -> bool:
	var corners: PackedVector3Array = [Vector3(-9, 0, -9), Vector3(9, 0, -9), Vector3(0, 0, 9)]
	var options: Dictionary = {level = {meshes = [{vertices = corners, indices = [0, 1, 2]}]}}
	options.declarations = {bots = [{id = 1}]}
	var core: Object = ClassDB.instantiate(&"HindbrainCore")
	# A service that is not there, which a thread goes on trying.
	core.call(&"open", options.merged({address = "127.0.0.1:0", in_background = true}))
	var answers: int = 0
	for in_background: bool in [false, true]:
		core.call(&"open", options.merged({in_background = in_background}))
		answers += (
			core.call(&"step", {entities = [{id = 1, position = Vector3.ZERO}]}).intents.size()
		)
	return answers == 2


func _is_mapped() -> bool:
	var maps: FileAccess = FileAccess.open("/proc/self/maps", FileAccess.READ)
	while not maps.eof_reached():
		if maps.get_line().contains("hindbrain_godot"):
			return true
	return false
