extends RefCounted
## The commands and queries that are awaited.

## There are declarations for the match, and what to call if they are refused.
signal made(declarations: Dictionary, on_refusal: Callable)


## Something to await. Methods return its signal, since a coroutine would die with its node.
class Ticket:
	signal finished(result: Variant)

	var is_finished: bool = false
	## Makes what is given of the result.
	var digest: Callable

	# Deferred, so that whoever waits does not run in the middle of a tick.
	func finish(result: Variant) -> void:
		if not is_finished:
			is_finished = true
			var given: Variant = digest.call(result) if digest else result
			(func() -> void: finished.emit(given)).call_deferred()


var _waiting: Dictionary[int, Ticket] = {}
var _failures: Dictionary[int, Variant] = {}
## Far from any that a saved game still holds.
var _last_id: int = int(Time.get_unix_time_from_system()) << 20


## [param list] is "commands" or "queries".
func ask(list: String, fields: Dictionary, ticket: Ticket = Ticket.new()) -> Ticket:
	_last_id += 1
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
