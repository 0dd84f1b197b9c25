"""A real server on loopback, for the tests of every SDK."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

SDK = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("HINDBRAIN_BIN", SDK.parent / "target/debug/hindbrain")).resolve()

T = TypeVar("T")


def eventually(find: Callable[[], T | None], timeout_s: float = 30) -> T:
    deadline = time.monotonic() + timeout_s
    while not (found := find()):
        assert time.monotonic() < deadline, f"nothing came of {find} in {timeout_s} s"
        time.sleep(0.01)
    return found


class Service:
    """It keeps its port when it is started again, and is killed at the end of a `with`."""

    def __init__(self, *flags: str | Path) -> None:
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self._port = spare.getsockname()[1]
        self.address = f"127.0.0.1:{self._port}"
        self._command: list[str | Path] = [BINARY, "serve", "--listen", self.address]
        self._command += ["--admin", "127.0.0.1:0", "--threads", "1", "--no-cache", *flags]
        self.start()

    def __enter__(self) -> "Service":  # noqa: PYI034
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def start(self) -> None:
        self.process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        eventually(self._is_listening)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def drain(self) -> None:
        self.process.terminate()

    def freeze(self) -> None:
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self) -> None:
        self.process.send_signal(signal.SIGCONT)

    def _is_listening(self) -> bool:
        assert self.process.poll() is None, "the server exited"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self._port)) == 0
