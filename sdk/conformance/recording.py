"""What the server heard and said, from its own recording of a match."""

import struct
from dataclasses import dataclass, field
from pathlib import Path

import zstandard
from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet

from hindbrain import pb

FILE_HEADER_BYTES, RECORD_HEADER_BYTES = 24, 12
# Field numbers of hindbrain.recording.v1.Record, which the Python package leaves out.
START, CHUNK, DECLARED, ANSWERED = 1, 2, 3, 4


@dataclass
class Recording:
    opening: pb.Open = field(default_factory=pb.Open)
    # All its chunks put together.
    level: pb.LevelChunk = field(default_factory=pb.LevelChunk)
    declared: list[pb.Declarations] = field(default_factory=list)
    ticks: list[pb.Tick] = field(default_factory=list)
    intents: list[pb.Intents] = field(default_factory=list)


def read_recording(path: Path) -> Recording:
    """As much as has been written."""
    recording = Recording()
    rest = path.read_bytes()[FILE_HEADER_BYTES:] if path.exists() else b""
    stream = zstandard.ZstdDecompressor().decompressobj()
    while len(rest) >= RECORD_HEADER_BYTES:
        end = RECORD_HEADER_BYTES + struct.unpack_from("<I", rest)[0]
        if end > len(rest):
            break
        [(number, body)] = _fields(stream.decompress(rest[RECORD_HEADER_BYTES:end])).items()
        rest = rest[end:]
        if number == START:
            recording.opening.ParseFromString(_fields(body)[2])
            recording.opening.ClearField("client")
        elif number == CHUNK:
            recording.level.MergeFromString(body)
        elif number == DECLARED:
            recording.declared.append(pb.Declarations.FromString(body))
        elif number == ANSWERED:
            recording.ticks.append(pb.Tick.FromString(_fields(body)[1]))
            recording.intents.append(pb.Intents.FromString(_fields(body)[2]))
    return recording


def _fields(encoded: bytes) -> dict[int, bytes]:
    return {part.field_number: part.data for part in UnknownFieldSet(Empty.FromString(encoded))}
