"""A match as a saved game holds it."""

from hashlib import sha256

from google.protobuf.message import DecodeError

from hindbrain import pb
from hindbrain._errors import NotOpenedError

FORMAT = 1
UNREADABLE = "the saved match is damaged, or is from a later version"


def write(declarations: pb.Declarations, state: bytes) -> bytes:
    declared = declarations.SerializeToString()
    digest = sha256(declared + state).digest()
    match = pb.SavedMatch(format=FORMAT, declarations=declared, state=state, digest=digest)
    return match.SerializeToString()


def read(saved: bytes) -> tuple[pb.Declarations, bytes]:
    try:
        match = pb.SavedMatch.FromString(saved)
        declarations = pb.Declarations.FromString(match.declarations)
    except DecodeError:
        raise NotOpenedError(UNREADABLE) from None
    if match.format != FORMAT or match.digest != sha256(match.declarations + match.state).digest():
        raise NotOpenedError(UNREADABLE)
    return declarations, match.state
