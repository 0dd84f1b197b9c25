"""Connects a Python game to Hindbrain.

Open a `Match`, give it a tick each frame, pass what comes back to `Controls`, and ask that what
each bot should do. The messages in `pb` are the protocol's own.
"""

from hindbrain import pb
from hindbrain._controls import Control, Controls
from hindbrain._director import Director
from hindbrain._errors import (
    BusyError,
    ClosedError,
    DeniedError,
    HindbrainError,
    NotOpenedError,
    RefusedError,
    UnreachableError,
)
from hindbrain._events import Event, EventKind
from hindbrain._level import LevelData
from hindbrain._match import Match
from hindbrain._setup import Security

__all__ = [
    "BusyError",
    "ClosedError",
    "Control",
    "Controls",
    "DeniedError",
    "Director",
    "Event",
    "EventKind",
    "HindbrainError",
    "LevelData",
    "Match",
    "NotOpenedError",
    "RefusedError",
    "Security",
    "UnreachableError",
    "pb",
]
