"""What a game is told when a proxy cuts its stream, in the frames that nginx sends."""

import socket
import threading
from contextlib import suppress

import pytest

import hindbrain as hb
from hindbrain import Match, pb

HEADERS, RST_STREAM, SETTINGS = 1, 3, 4
END_STREAM, END_HEADERS = 1, 4
PREFACE_BYTES = 24


def frame(kind: int, flags: int, stream: int, payload: bytes) -> bytes:
    size = len(payload).to_bytes(3, "big")
    return size + bytes([kind, flags]) + stream.to_bytes(4, "big") + payload


def headers(status: bytes, content_type: bytes, flags: int) -> bytes:
    fields = (b":status", status), (b"content-type", content_type)
    block = b"".join(bytes([0, len(name), *name, len(value), *value]) for name, value in fields)
    return frame(HEADERS, END_HEADERS | flags, 1, block)


def answer_once(listener: socket.socket, answer: bytes) -> None:
    with listener.accept()[0] as client, client.makefile("rb") as incoming, suppress(OSError):
        client.sendall(frame(SETTINGS, 0, 0, b""))
        incoming.read(PREFACE_BYTES)
        while head := incoming.read(9):
            incoming.read(int.from_bytes(head[:3], "big"))
            if head[3] == HEADERS:
                client.sendall(answer)


RESET = headers(b"200", b"application/grpc", 0) + frame(RST_STREAM, 0, 1, b"\0\0\0\2")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (RESET, "most likely by a proxy.*client_max_body_size"),
        (headers(b"413", b"text/html", END_STREAM), "413.*client_max_body_size"),
        (headers(b"502", b"text/html", END_STREAM), "502: it cannot reach the service"),
    ],
    ids=["reset", "too large", "bad gateway"],
)
def test_a_proxys_failure_is_named(answer: bytes, cause: str) -> None:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=answer_once, args=(listener, answer), daemon=True).start()
        with pytest.raises(hb.UnreachableError, match=cause):
            Match(f"127.0.0.1:{listener.getsockname()[1]}", hb.LevelData(pb.LevelChunk()))
