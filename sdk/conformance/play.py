"""Runs one SDK's driver against a server of its own, and reads what it prints."""

import struct
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from google.protobuf import text_format

from conformance.recording import Recording, read_recording
from hindbrain import pb
from testing.certificates import SERVER_NAME, TOKEN, Secrets
from testing.programs import ENVIRONMENT
from testing.service import Service, eventually

# The words of a `control` line. Those after the first two are there only if there is a control.
CONTROL = (
    *("intent_for", "is_dormant", "x", "y", "z", "yaw", "elevation", "stance", "trigger"),
    *("sights", "using", "press", "jump", "reload", "use_press", "weapon", "action", "target"),
)
FLOATS = CONTROL[2:7]


@dataclass
class Played:
    # The first word of each line, and the meaning of the rest.
    lines: list[tuple[str, Any]] = field(default_factory=list)
    # One for each life of the server.
    recordings: list[Recording] = field(default_factory=list)

    def said(self, word: str) -> list[Any]:
        return [meaning for first, meaning in self.lines if first == word]


def play(command: list[str | Path], secrets: Secrets, folder: Path) -> Played:
    played, path = Played(), folder / "match.hbrec"

    def keep_recording() -> None:
        last = played.said("intents")[-1].tick
        eventually(lambda: last in [tick.number for tick in read_recording(path).ticks])
        played.recordings.append(read_recording(path))

    with Service(f"--record={path}", *secrets.flags) as service:
        security = TOKEN, secrets.ca, secrets.certificate, secrets.key, SERVER_NAME
        with subprocess.Popen(
            [*command, service.address, *security],
            env=ENVIRONMENT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        ) as driver:
            for line in driver.stdout:
                word, _, rest = line.strip().partition(" ")
                played.lines.append((word, _meaning(word, rest)))
                if word == "restart":
                    keep_recording()
                    service.kill()
                    service.start()
                    print(file=driver.stdin, flush=True)
        assert driver.returncode == 0
        keep_recording()
    return played


def _meaning(word: str, rest: str) -> object:
    if word == "control":
        words = zip(CONTROL, rest.split(), strict=False)
        return {name: _as_float32(text) if name in FLOATS else int(text) for name, text in words}
    if kind := {"opened": pb.Opened, "intents": pb.Intents}.get(word):
        if rest.startswith("{"):
            return text_format.Parse(rest[1:-1], kind())
        return kind.FromString(bytes.fromhex(rest))
    return rest


def _as_float32(text: str) -> float:
    return struct.unpack("f", struct.pack("f", float(text)))[0]
