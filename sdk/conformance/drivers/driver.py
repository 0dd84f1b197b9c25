"""Plays the conformance script with the Python SDK. ../README.md gives the steps and the output."""

import sys
import time
from collections.abc import Callable
from pathlib import Path

from hindbrain import Controls, EventKind, Match, RefusedError, Security, pb


def poll_until_answered() -> pb.Intents:
    while (intents := game.poll()) is None:
        time.sleep(0.001)
    return intents


def show_answer(fetch: Callable[..., pb.Intents], *arguments: pb.Tick) -> None:
    try:
        intents = fetch(*arguments)
    except RefusedError as refusal:
        print("refused", refusal)
    else:
        print("intents", intents.SerializeToString().hex())
        controls.accept(intents)


def show_control(bot: int, life: int, now_s: float) -> None:
    intent = controls.intent(bot)
    words = [intent.bot if intent else 0, int(controls.is_dormant(bot))]
    if c := controls.take(bot, life, now_s):
        words += [*c.velocity, c.yaw, c.elevation, c.stance]
        words += map(int, (c.trigger, c.sights, c.using, c.press, c.jump, c.reload, c.use_press))
        words += [-1 if n is None else n for n in (c.weapon, c.game_action, c.game_action_target)]
    print("control", *words)


def show_events() -> None:
    while event := game.take_event():
        lacks_cause = event.kind is EventKind.LOST and not event.cause
        print("event", event if lacks_cause else event.kind.name.lower())
    print("connected", int(game.is_connected))


script, address, token, ca, certificate, key, server_name = sys.argv[1:]
(_, *opening), *steps = (line.split(" ") for line in Path(script).read_text().splitlines())
level, settings, declarations = map(bytes.fromhex, opening)
controls = Controls()
game = Match(
    address,
    pb.LevelChunk.FromString(level),
    settings=pb.MatchSettings.FromString(settings),
    declarations=pb.Declarations.FromString(declarations),
    security=Security(
        token=token, ca_pem=ca, identity_pem=(certificate, key), server_name=server_name
    ),
)
print("opened", game.service.SerializeToString().hex())
for step in steps:
    match step:
        case ["declare", message]:
            game.declare(pb.Declarations.FromString(bytes.fromhex(message)))
        case ["step", tick]:
            show_answer(game.step, pb.Tick.FromString(bytes.fromhex(tick)))
        case ["send", tick]:
            game.send(pb.Tick.FromString(bytes.fromhex(tick)))
        case ["poll"]:
            show_answer(poll_until_answered)
        case ["receive"]:
            show_answer(game.receive)
        case ["control", bot, life, now_s]:
            show_control(int(bot), int(life), float(now_s))
        case ["release", bot, tick]:
            controls.release(int(bot), int(tick))
        case ["events"]:
            show_events()
        case ["restart"]:
            print("restart", flush=True)
            input()
        case _:
            sys.exit(f"unknown step {step}")
game.close()
