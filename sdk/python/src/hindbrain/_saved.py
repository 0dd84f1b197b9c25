"""A match as a saved game holds it."""

from google.protobuf.message import DecodeError

from hindbrain import pb
from hindbrain._errors import NotOpenedError

FORMAT = 1
UNREADABLE = "the saved match is damaged, or is from a later version"


def write(declarations: pb.Declarations, state: bytes) -> bytes:
    return pb.SavedMatch(format=FORMAT, declarations=declarations, state=state).SerializeToString()


def read(saved: bytes) -> pb.SavedMatch:
    try:
        match = pb.SavedMatch.FromString(saved)
    except DecodeError:
        raise NotOpenedError(UNREADABLE) from None
    if match.format != FORMAT:
        raise NotOpenedError(UNREADABLE)
    return match
