"""The steps that every SDK plays. A first match supplies the ticks, so that bodies obey bots."""

from pathlib import Path
from typing import Any, TypeVar

from google.protobuf import text_format
from google.protobuf.message import Message

from hindbrain import Controls, Match, pb

# A verb, then messages and numbers.
Step = tuple[Any, ...]
M = TypeVar("M", bound=Message)

PLAYER, LATE_BOT, REMOVED_BOT = 2**40, 2**32 + 10, 8
RIFLEMAN, PISTOL, RIFLE = 1, 2, 1
# Which tick each thing happens at.
BUSY, BAD_DECLARATIONS, BAD_TICK, LATER, EXPIRY, RELEASE, EMPTY, RESTART, END = range(8, 53, 5)
TICK_S = 0.1
STARTS = {
    1: (0, 0),
    2: (12, 3),
    3: (-22, 1),
    4: (-22, -9),
    5: (-25, 12),
    6: (-28, -28),
    7: (-15, 0),
    REMOVED_BOT: (-17, -4),
    9: (-27, -18),
    LATE_BOT: (5, 10),
}


def load(name: str, message: M) -> M:
    text = (Path(__file__).parent / "match" / f"{name}.txtpb").read_text("utf-8")
    return text_format.Parse(text, message)


def write_script(address: str) -> list[Step]:
    level, opening = load("level", pb.LevelChunk()), load("open", pb.Open())
    steps: list[Step] = [("open", level, opening.settings, opening.declarations)]
    bodies, controls = _first_bodies(), Controls()
    with Match(
        address, level, settings=opening.settings, declarations=opening.declarations
    ) as game:
        for number in range(1, END):
            tick = _describe(number, bodies)
            if number == LATER:
                steps.append(("declare", load("later", pb.Declarations())))
                game.declare(steps[-1][1])
            steps += _exchange(tick)
            controls.accept(game.step(tick))
            _move(bodies, controls, tick.time_s)
    return [*steps, ("events",)]


def _first_bodies() -> list[pb.Entity]:
    bodies = [pb.Entity(id=PLAYER, kind=1, team=2, position=pb.Vec3(x=24, y=1), yaw=3)]
    for bot, (x, y) in STARTS.items():
        own = pb.OwnState(weapons=[pb.CarriedWeapon(weapon=RIFLE if bot == RIFLEMAN else PISTOL)])
        bodies.append(
            pb.Entity(id=bot, life=2, kind=1, team=1, position=pb.Vec3(x=x, y=y), own=own)
        )
    return bodies


def _describe(number: int, bodies: list[pb.Entity]) -> pb.Tick:
    tick = pb.Tick(number=number, time_s=number * TICK_S, round=7, entities=bodies)
    if number == BUSY:
        tick.MergeFrom(load("busy_tick", pb.Tick()))
    if number >= EMPTY:
        next(body for body in tick.entities if body.id == RIFLEMAN).own.weapons[0].magazine = 0
    return tick


def _exchange(tick: pb.Tick) -> list[Step]:
    """The steps around one tick."""
    number, now_s = tick.number, tick.time_s
    steps: list[Step] = [("step", tick)] if number % 3 else [("send", tick), ("poll",)]
    if number == BAD_DECLARATIONS:
        bad = pb.Declarations(bots=[pb.Bot(id=99, profile="no such profile")])
        steps = [("declare", bad), ("step", tick), ("receive",), ("step", tick)]
    elif number == BAD_TICK:
        twins = pb.Tick(number=number, entities=[tick.entities[0]] * 2)
        steps = [("send", twins), ("receive",), ("send", tick), ("receive",)]
    elif number == RELEASE:
        steps = [("send", tick), ("release", RIFLEMAN, number + 2), ("receive",)]
    elif number == RESTART:
        steps = [("events",), ("restart",), ("step", tick), ("events",)]
    elif number == EXPIRY:
        steps.append(("control", RIFLEMAN, 3, now_s))
        now_s += 60
    return steps + [("control", bot, 2, now_s) for bot in STARTS]


def _move(bodies: list[pb.Entity], controls: Controls, now_s: float) -> None:
    for body in bodies:
        if control := controls.take(body.id, body.life, now_s):
            body.position.x += control.velocity[0] * TICK_S
            body.position.y += control.velocity[1] * TICK_S
            body.yaw, body.elevation = control.yaw, control.elevation
