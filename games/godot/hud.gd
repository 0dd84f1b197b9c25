extends CanvasLayer
## Health, the score, barks as subtitles, and the difficulty slider.

const Soldier: GDScript = preload("res://soldier.gd")
const EARSHOT_M: float = 30.0
const MOST_LINES: int = 3
const LINE_S: float = 3.0
const LINES: Dictionary[String, String] = {
	"spotted": "Contact!",
	"lost": "I've lost them.",
	"heard_something": "Did you hear that?",
	"suspicious": "Something moved.",
	"gave_up": "Nobody here. Moving on.",
	"reloading": "Reloading, cover me!",
	"hurt": "I'm hit!",
	"retreating": "Falling back!",
	"taking_cover": "Getting to cover!",
	"flanking": "Going round the side!",
	"suppressing": "Keep their heads down!",
	"ally_down": "We've lost one!",
	"enemy_down": "Got one.",
}
const RANKS: PackedStringArray = ["Novice", "Casual", "Regular", "Veteran", "Expert"]

var kills: int = 0
var deaths: int = 0

var _player: HindbrainEntity


func watch(game: HindbrainMatch, player: HindbrainEntity, enemies: HindbrainProfile) -> void:
	_player = player
	player.damaged.connect(_flash.unbind(2))
	game.killed.connect(_on_killed)
	for entity: Node in get_tree().get_nodes_in_group(HindbrainEntity.GROUP):
		if entity is HindbrainBot:
			(entity as HindbrainBot).barked.connect(_on_bark.bind(entity))
	var slider: HSlider = %Difficulty
	slider.value_changed.connect(_on_rating.bind(enemies))
	slider.value = enemies.rating


func _process(_delta: float) -> void:
	(%Health as ProgressBar).value = _player.health
	(%Score as Label).text = "%d kills   %d deaths" % [kills, deaths]


func _on_rating(rating: float, enemies: HindbrainProfile) -> void:
	enemies.rating = rating
	(%Rank as Label).text = "Enemies: %s, %d" % [RANKS[roundi((rating - 400) / 500)], rating]


func _on_killed(victim: HindbrainEntity, by: HindbrainEntity) -> void:
	kills += int(by == _player)
	deaths += int(victim == _player)


func _on_bark(kind: String, bot: HindbrainBot) -> void:
	if not LINES.has(kind) or bot.feet().distance_to(_player.feet()) > EARSHOT_M:
		return
	var line: Label = Label.new()
	line.text = "%s: %s" % [bot.body.name, LINES[kind]]
	line.theme_type_variation = &"Subtitle"
	line.size_flags_horizontal = Control.SIZE_SHRINK_CENTER
	line.add_theme_color_override(&"font_color", Soldier.COLOURS[bot.team].lightened(0.55))
	if %Subtitles.get_child_count() == MOST_LINES:
		%Subtitles.get_child(0).free()
	%Subtitles.add_child(line)
	var fade: Tween = line.create_tween()
	fade.tween_property(line, "modulate:a", 0.0, 0.4).set_delay(LINE_S)
	fade.tween_callback(line.queue_free)


func _flash() -> void:
	create_tween().tween_property(%Pain, "color:a", 0.0, 0.3).from(0.18)
