"""Changes in whether the service is there."""

from dataclasses import dataclass
from enum import Enum


class EventKind(Enum):
    """What happened. Later versions may add kinds."""

    OPENED = 1
    """The match has opened for the first time."""
    LOST = 2
    """The service cannot be reached. Keep sending ticks: the match is being opened again."""
    BACK = 3
    """The match is open again, with all that was declared. In real time, a second is lost."""


@dataclass(frozen=True)
class Event:
    """A change in whether the service is there."""

    kind: EventKind
    cause: str = ""
    """Why the service was lost."""
