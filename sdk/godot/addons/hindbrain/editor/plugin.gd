@tool
extends EditorPlugin
## Shows the ground of the selected HindbrainMatch, and opens the inspector.

const BINARY: String = "res://addons/hindbrain/bin/hindbrain"

var _bar: HBoxContainer = HBoxContainer.new()
var _match: HindbrainMatch
var _inspector_id: int = -1


func _enter_tree() -> void:
	_add_button("Bake ground", "Draw where the bots can walk, jump and drop.", _show_ground)
	_add_button("Open inspector", "See why the bots did what they did in the last run.", _inspect)
	add_control_to_container(CONTAINER_SPATIAL_EDITOR_MENU, _bar)
	_bar.hide()


func _exit_tree() -> void:
	_stop_inspector()
	remove_control_from_container(CONTAINER_SPATIAL_EDITOR_MENU, _bar)
	_bar.free()


func _handles(object: Object) -> bool:
	return object is HindbrainMatch


func _make_visible(is_shown: bool) -> void:
	_bar.visible = is_shown


func _edit(object: Object) -> void:
	if is_instance_valid(_match):
		_match.hide_ground()
	_match = object as HindbrainMatch
	_show_ground()


func _add_button(text: String, help: String, action: Callable) -> void:
	var button: Button = Button.new()
	button.text = text
	button.tooltip_text = help
	button.flat = true
	button.pressed.connect(action)
	_bar.add_child(button)


func _show_ground() -> void:
	if is_instance_valid(_match):
		_match.show_ground()


func _inspect() -> void:
	var recording: String = ProjectSettings.globalize_path(HindbrainMatch.RECORDING)
	if not FileAccess.file_exists(recording):
		_complain("There is no recording yet. Turn on Records, and play the scene.")
		return
	_stop_inspector()
	var binary: String = BINARY + {Windows = ".exe", macOS = "-macos"}.get(OS.get_name(), "")
	var address: String = "127.0.0.1:%d" % _free_port()
	var arguments: PackedStringArray = ["view", recording, "--listen", address]
	_inspector_id = OS.create_process(ProjectSettings.globalize_path(binary), arguments)
	await get_tree().create_timer(1.0).timeout
	if _inspector_id > 0 and OS.is_process_running(_inspector_id):
		OS.shell_open("http://" + address)
	else:
		_complain("The inspector did not start. Try: %s %s" % [binary, " ".join(arguments)])


func _free_port() -> int:
	var server: TCPServer = TCPServer.new()
	server.listen(0, "127.0.0.1")
	var port: int = server.get_local_port()
	server.stop()
	return port


func _stop_inspector() -> void:
	if _inspector_id > 0 and OS.is_process_running(_inspector_id):
		OS.kill(_inspector_id)
	_inspector_id = -1


func _complain(text: String) -> void:
	EditorInterface.get_editor_toaster().push_toast(text, EditorToaster.SEVERITY_WARNING)
