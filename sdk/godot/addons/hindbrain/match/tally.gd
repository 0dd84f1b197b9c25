extends RefCounted
## Counts what shows whether bots are working in a level.

## A bot is stuck once it has wanted to travel for this long and is still this near where it was.
const STUCK_S: float = 3.0
const STUCK_M: float = 1.0
const TRAVELLING: float = 1.0

var kills: int = 0
var falls: int = 0
var notices: Array[String] = []
## How many of each kind of link the bots have taken.
var links: Dictionary[String, int] = {}

var _samples: int = 0
var _stuck: int = 0
## For each bot: where it was, and when.
var _anchors: Dictionary[int, Vector4] = {}
var _links: Dictionary[int, int] = {}


func watch(bot: HindbrainBot, now: float) -> void:
	var move: Dictionary = bot.intent.move
	var feet: Vector3 = bot.feet()
	var anchor: Vector4 = _anchors.get(bot.id, Vector4.INF)
	if move.speed < TRAVELLING or feet.distance_to(Vector3(anchor.x, anchor.y, anchor.z)) > STUCK_M:
		anchor = Vector4(feet.x, feet.y, feet.z, now)
	_anchors[bot.id] = anchor
	_samples += 1
	_stuck += int(now - anchor.w >= STUCK_S)
	var link: Dictionary = move.get("link", {id = -1})
	if link.id >= 0 and link.id != _links.get(bot.id):
		links[link.kind] = links.get(link.kind, 0) + 1
	_links[bot.id] = link.id


func report() -> Dictionary:
	var stuck: float = float(_stuck) / maxi(_samples, 1)
	return {kills = kills, stuck_fraction = stuck, falls = falls, notices = notices, links = links}
