"""The C library, as games build against it."""

import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from c.generator.functions import read_functions
from c.generator.header import write_header
from c.generator.released import broken_structs, write_released
from c.generator.schema import Member, Schema, read_schema
from testing.programs import ENVIRONMENT, LIBRARIES, WARNINGS, compile_c, run
from testing.service import BINARY, SDK, Service

TESTS = Path(__file__).parent
SANITISE = "-fsanitize=address,undefined", "-fno-sanitize-recover=all"
# The last member that each struct might once have had. Some leave padding where the next now lies.
OLDER_ENDS = {
    "Bot": "id",
    "Control": "trigger",
    "Declarations": "bots",
    "Entity": "own",
    "Intent": "status",
    "Intents": "intents",
    "Move": "speed",
    "OwnState": "airborne",
    "Status": "state",
    "Tick": "entities",
}


def with_members(schema: Schema, changed: dict[str, list[Member]]) -> Schema:
    structs = {name: replace(schema.structs[name], members=new) for name, new in changed.items()}
    return replace(schema, structs=schema.structs | structs)


def play_with_header(schema: Schema, folder: Path, service: Service) -> str:
    folder.mkdir()
    (folder / "hindbrain.h").write_text(write_header(schema, read_functions()))
    program = compile_c(TESTS / "any_header.c", folder / "game", f"-I{folder}", *SANITISE)
    return run(program, service.address)


def test_a_game_built_with_an_older_header_plays_the_same(service: Service, tmp_path: Path) -> None:
    schema, shorter = read_schema(), {}
    for name, last in OLDER_ENDS.items():
        members = schema.structs[name].members
        shorter[name] = members[: [member.name for member in members].index(last) + 1]
    played = play_with_header(schema, tmp_path / "current", service)
    assert "fires" in played
    assert play_with_header(with_members(schema, shorter), tmp_path / "older", service) == played


def test_a_newer_header_is_refused(service: Service, tmp_path: Path) -> None:
    schema = read_schema()
    members = schema.structs["Bot"].members
    newer = with_members(schema, {"Bot": [*members, replace(members[0], name="rank")]})
    with pytest.raises(subprocess.SubprocessError, match=r"hb_bot .* the header is newer"):
        play_with_header(newer, tmp_path / "newer", service)


def test_the_generator_lets_structs_change_only_at_the_end() -> None:
    schema = read_schema()
    released, bot = write_released(schema), schema.structs["Bot"].members
    extra = replace(bot[0], name="rank")
    assert broken_structs(released, with_members(schema, {"Bot": [*bot, extra]})) == []
    assert broken_structs(released, with_members(schema, {"Bot": [extra, *bot]})) == ["hb_bot"]
    longer = with_members(schema, {"Vec3": [*schema.structs["Vec3"].members, extra]})
    assert broken_structs(released, longer) == ["hb_vec3"]


def test_bad_input_is_refused_with_its_cause(tmp_path: Path) -> None:
    run(compile_c(TESTS / "bad_input.c", tmp_path / "bad_input", *SANITISE))


def test_an_embedded_match_has_no_socket_and_plays_and_records_as_a_service_does(
    service: Service, tmp_path: Path
) -> None:
    run(compile_c(TESTS / "embedded.c", tmp_path / "game", *SANITISE), service.address, tmp_path)
    replays = [run(BINARY, "replay", path) for path in tmp_path.glob("*.hbrec")]
    assert replays == ["All 60 ticks give the same intents.\n"] * 3


def test_a_match_is_saved_and_loaded_and_leaves_no_thread(service: Service, tmp_path: Path) -> None:
    run(compile_c(TESTS / "lifetime.c", tmp_path / "lifetime", *SANITISE), service.address)


def test_a_broken_pipe_does_not_end_the_game(tmp_path: Path) -> None:
    run(compile_c(TESTS / "signals.c", tmp_path / "signals"))


def test_a_game_outlasts_a_crash_and_a_freeze_and_no_frame_waits(
    service: Service, tmp_path: Path
) -> None:
    command = [compile_c(TESTS / "outage.c", tmp_path / "outage", *SANITISE), service.address, "2"]
    service.kill()
    answers = [
        ("lost", service.start),
        ("playing", service.kill),
        ("lost", service.start),
        ("playing", service.freeze),
        ("lost", service.thaw),
    ]
    with subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as game:
        for expected, answer in answers:
            assert game.stdout.readline().strip() == expected
            answer()
        playing, slowest_s = game.stdout.read().split()
    assert (playing, game.returncode) == ("playing", 0)
    # A frame that waited for the frozen service would take seconds. This allows for a busy machine.
    assert float(slowest_s) < 0.5


def test_the_shared_library_exports_the_headers_functions_and_nothing_else() -> None:
    listing = run("nm", "--dynamic", "--defined-only", LIBRARIES / "libhindbrain_c.so")
    header = (SDK / "c/include/hindbrain.h").read_text()
    declared = re.findall(r"^(?!static|typedef)\w[\w *]*?(hb_\w+)\(", header, re.MULTILINE)
    assert sorted(line.split()[-1] for line in listing.splitlines()) == sorted(declared)


def test_the_header_is_cpp_too() -> None:
    header = SDK / "c/include/hindbrain.h"
    run("c++", "-std=c++11", *WARNINGS, "-fsyntax-only", "-xc++", header)


def test_cmake_builds_the_example_both_ways(service: Service, tmp_path: Path) -> None:
    settings = f"-DHINDBRAIN_LIBRARY_DIR={LIBRARIES}", f"-DCMAKE_C_FLAGS={' '.join(WARNINGS)}"
    run("cmake", "-S", SDK / "c/examples", "-B", tmp_path, *settings)
    run("cmake", "--build", tmp_path)
    assert "the bot fires" in run(tmp_path / "duel", service.address)
    assert "the bot fires" in run(tmp_path / "duel_static")
