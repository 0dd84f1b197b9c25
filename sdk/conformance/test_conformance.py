"""Every SDK says the same to a real server, and makes the same of its answers."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import pytest
from google.protobuf.message import Message

from c.generator.schema import read_schema
from conformance import script as plot
from conformance.play import CONTROL, Played, play
from conformance.script import Step, write_script
from conformance.translate import ToC, ToCSharp, to_lines
from testing.certificates import Secrets
from testing.programs import LIBRARIES, CSharp, compile_c
from testing.service import Service

DRIVERS = Path(__file__).parent / "drivers"


@pytest.fixture(scope="module")
def script() -> list[Step]:
    with Service() as service:
        return write_script(service.address)


@pytest.fixture(scope="module")
def rust(script: list[Step], secrets: Secrets, tmp_path_factory: pytest.TempPathFactory) -> Played:
    folder = tmp_path_factory.mktemp("rust")
    (folder / "script").write_text(to_lines(script))
    return play([LIBRARIES / "hindbrain-conformance", folder / "script"], secrets, folder)


def assert_same(played: Played, rust: Played) -> None:
    for number, (line, expected) in enumerate(zip(played.lines, rust.lines, strict=True)):
        assert line == expected, f"line {number}"
    assert played.recordings == rust.recordings


def test_python(script: list[Step], rust: Played, secrets: Secrets, tmp_path: Path) -> None:
    (tmp_path / "script").write_text(to_lines(script))
    command = [sys.executable, DRIVERS / "driver.py", tmp_path / "script"]
    assert_same(play(command, secrets, tmp_path), rust)


def test_c(script: list[Step], rust: Played, secrets: Secrets, tmp_path: Path) -> None:
    (tmp_path / "script.h").write_text(ToC(read_schema()).source(script), "utf-8")
    program = compile_c(DRIVERS / "driver.c", tmp_path / "driver", f"-I{tmp_path}")
    assert_same(play([program], secrets, tmp_path), rust)


def test_csharp(
    script: list[Step], rust: Played, secrets: Secrets, csharp: CSharp, tmp_path: Path
) -> None:
    (tmp_path / "Script.cs").write_text(ToCSharp(read_schema()).source(script), "utf-8")
    command = csharp.program("Driver", [DRIVERS / "Driver.cs", tmp_path / "Script.cs"])
    assert_same(play(command, secrets, tmp_path), rust)


def test_csharp_under_mono(
    script: list[Step], rust: Played, secrets: Secrets, csharp: CSharp, tmp_path: Path
) -> None:
    (tmp_path / "Script.cs").write_text(ToCSharp(read_schema()).source(script), "utf-8")
    command = csharp.mono_program("MonoDriver", [DRIVERS / "Driver.cs", tmp_path / "Script.cs"])
    assert_same(play(command, secrets, tmp_path), rust)


def test_rust_said_what_the_script_does_and_heard_what_the_server_said(
    script: list[Step], rust: Played
) -> None:
    before, after = rust.recordings
    assert script[0][1:] == (before.level, before.opening.settings, before.opening.declarations)
    assert before.declared == [step[1] for step in script if step[0] == "declare"][1:]
    # Where two ticks have one number, the first was refused or the two are the same.
    ticks = {step[1].number: step[1] for step in script if step[0] in ("step", "send")}
    # The ticks since the last checkpoint are played again, and have the same answers.
    again = sum(tick.number <= before.ticks[-1].number for tick in after.ticks)
    assert after.intents[:again] == before.intents[len(before.intents) - again :]
    assert before.ticks + after.ticks[again:] == list(ticks.values())
    assert before.intents + after.intents[again:] == rust.said("intents")


def test_each_mistake_is_refused(rust: Played) -> None:
    declarations, old_tick, bad_tick = rust.said("refused")
    assert "no such profile" in declarations
    assert "numbers must rise" in old_tick
    assert str(plot.PLAYER) in bad_tick


def test_declarations_outlast_a_restart(rust: Played) -> None:
    assert rust.said("event") == ["lost", "back"]
    assert rust.said("connected") == ["1", "1", "1"]
    last = {intent.bot: intent for intent in rust.said("intents")[-1].intents}
    assert last[plot.LATE_BOT].status.order_revision == 21
    assert plot.REMOVED_BOT not in last


def test_a_control_is_withheld_when_it_should_be(script: list[Step], rust: Played) -> None:
    asked = [step[1:] for step in script if step[0] == "control"]
    withheld = [
        (life, round(now_s / plot.TICK_S))
        for (bot, life, now_s), control in zip(asked, rust.said("control"), strict=True)
        if bot == plot.RIFLEMAN and "yaw" not in control
    ]
    other_life, expired = (3, plot.EXPIRY), (2, plot.EXPIRY + 600)
    assert withheld == [other_life, expired, (2, plot.RELEASE), (2, plot.RELEASE + 1)]


def fields_in(messages: Iterable[object]) -> Iterator[str]:
    for message in messages:
        if isinstance(message, Message):
            for field, value in message.ListFields():
                yield f"{message.DESCRIPTOR.name}.{field.name}"
                yield from fields_in(value if field.is_repeated else [value])


def test_the_script_reaches_nearly_every_field(script: list[Step], rust: Played) -> None:
    sent = [part for step in script for part in step]
    reached = set(fields_in(sent + rust.said("opened") + rust.said("intents")))
    reached |= {name for line in rust.said("control") for name in line if line[name] not in (0, -1)}
    roots = "LevelChunk", "MatchSettings", "Declarations", "Tick", "Opened", "Intents"
    structs = read_schema().reachable(roots)
    fields = {f"{s.name}.{member.name}" for s in structs for member in s.members} | set(CONTROL)
    missed = sorted(fields - reached)
    print(f"{len(missed)} of {len(fields)} fields never leave their defaults: {missed}")
    assert len(missed) <= 0.05 * len(fields)
