"""Turning the newest intents into what each bot does this frame."""

from dataclasses import dataclass, field

from hindbrain import pb


@dataclass(frozen=True, kw_only=True)
class Control:
    """What one bot does this frame, on the game's axes and in its units."""

    velocity: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """The velocity that it wants."""
    yaw: float = 0.0
    elevation: float = 0.0
    trigger: bool = False
    """Whether the trigger is down."""
    weapon: int | None = None
    """The weapon that it wants in hand."""
    press: bool = False
    """True once for each pull of a press-per-shot trigger."""
    jump: bool = False
    """True once for each jump."""
    stance: pb.Stance = pb.STANCE_UNSPECIFIED
    sights: bool = False
    """Whether it is aiming down the sights."""
    reload: bool = False
    """True once for each reload."""
    use_press: bool = False
    """True once for each press of the use key."""
    using: bool = False
    """Whether the use key is down."""
    game_action: int | None = None
    """The id of one of the game's own actions. Given once for each time that the bot asks."""
    game_action_target: int | None = None
    """The entity that it is for."""
    game_action_place: tuple[float, float, float] | None = None
    """For an ability, where its target's feet are."""


@dataclass
class _Done:
    """How many of each action have been handed out in one life. The game's own go by id."""

    life: int
    counts: dict[str | int, int] = field(default_factory=dict)

    def take_one(self, action: str | int, wanted: int) -> bool:
        done = self.counts.get(action, 0)
        # A counter that has gone down has started again from 0.
        if wanted < done:
            done = 0
        self.counts[action] = min(done + 1, wanted)
        return wanted > done


class Controls:
    """Holds the newest intents, lets them expire, and turns their counters into events."""

    def __init__(self) -> None:
        self._newest = pb.Intents()
        self._intents: dict[int, pb.Intent] = {}
        self._done: dict[int, _Done] = {}
        # For each body that has been handed back, the first tick that says so.
        self._released: dict[int, int] = {}

    def accept(self, intents: pb.Intents | None) -> None:
        """Replaces the intents in force. None, as from `Match.poll`, leaves them as they are."""
        if intents is None:
            return
        self._newest = intents
        self._released = {bot: tick for bot, tick in self._released.items() if intents.tick < tick}
        self._intents = {i.bot: i for i in intents.intents if i.bot not in self._released}
        self._done = {bot: done for bot, done in self._done.items() if bot in self._intents}

    def release(self, bot: int, from_tick: int) -> None:
        """Hands a body back to its player at once, dropping its intent and any on their way.

        `from_tick` is the first tick that has it piloted, or that follows its bot's removal.
        """
        self._intents.pop(bot, None)
        self._done.pop(bot, None)
        self._released[bot] = from_tick

    def is_dormant(self, bot: int) -> bool:
        """Whether the newest intents say that a bot is asleep."""
        return bot in self._newest.dormant

    def intent(self, bot: int) -> pb.Intent | None:
        """The intent in force for a bot, with its status and route."""
        return self._intents.get(bot)

    def take(self, bot: int, life: int, now_s: float) -> Control | None:
        """What a bot should do at game time `now_s`. Call it once a frame for each living bot.

        None means that there is no intent for this life or that it has expired: leave the view as
        it is, stop the body and let go of the trigger.
        """
        intent = self._intents.get(bot)
        if intent is None or intent.life != life:
            return None
        done = self._done.get(bot)
        if done is None or done.life != life:
            done = self._done[bot] = _Done(life)
        actions, move, fire = intent.actions, intent.move, intent.fire
        wanted: dict[str | int, int] = {
            "press": actions.presses,
            "jump": actions.jumps,
            "reload": actions.reloads,
            "use": actions.uses,
        }
        wanted.update((asked.action, asked.count) for asked in intent.game_actions)
        if now_s > self._newest.expires_s:
            done.counts = wanted
            return None
        done.counts = {action: done.counts.get(action, 0) for action in wanted}

        way = move.direction
        due = (it for it in intent.game_actions if done.take_one(it.action, it.count))
        asked = next(due, None)
        place = asked.place if asked and asked.HasField("place") else None
        return Control(
            velocity=(way.x * move.speed, way.y * move.speed, way.z * move.speed),
            yaw=intent.look.yaw,
            elevation=intent.look.elevation,
            trigger=fire.trigger,
            weapon=fire.weapon if fire.HasField("weapon") else None,
            press=done.take_one("press", actions.presses),
            jump=done.take_one("jump", actions.jumps),
            stance=move.stance,
            sights=fire.sights,
            reload=done.take_one("reload", actions.reloads),
            use_press=done.take_one("use", actions.uses),
            using=intent.using,
            game_action=asked.action if asked else None,
            game_action_target=asked.target if asked and asked.HasField("target") else None,
            game_action_place=(place.x, place.y, place.z) if place else None,
        )
