extends RefCounted
## The commands and queries that are awaited.

## There are declarations for the match, and what to call if they are refused.
signal made(declarations: Dictionary, on_refusal: Callable)


## Something to await.
class Ticket:
	signal finished(result: Variant)

	# Deferred, so that whoever waits does not run in the middle of a tick.
	func finish(result: Variant) -> void:
		(func() -> void: finished.emit(result)).call_deferred()


var _waiting: Dictionary[int, Ticket] = {}
var _failures: Dictionary[int, Variant] = {}
## Far from any that a saved game still holds.
var _last_id: int = int(Time.get_unix_time_from_system()) << 20


## [param list] is "commands" or "queries".
func ask(list: String, fields: Dictionary) -> Ticket:
	_last_id += 1
	var ticket: Ticket = Ticket.new()
	_waiting[_last_id] = ticket
	_failures[_last_id] = "invalid" if list == "commands" else {status = "invalid"}
	made.emit({list: [fields.merged({id = _last_id}, true)]}, _fail.bind(_last_id))
	return ticket


func finish(id: int, result: Variant) -> void:
	if _waiting.has(id):
		_waiting[id].finish(result)
		_waiting.erase(id)
		_failures.erase(id)


## A refusal names what it is about.
func take_refusal(cause: String) -> void:
	var found: RegExMatch = RegEx.create_from_string("^(?:command|query) (\\d+)").search(cause)
	if found:
		_fail(found.get_string(1).to_int())


func fail_all() -> void:
	for id: int in _waiting.keys():
		_fail(id)


func _fail(id: int) -> void:
	finish(id, _failures.get(id))
