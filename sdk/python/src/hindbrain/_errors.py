"""What can go wrong."""


class HindbrainError(Exception):
    """Any failure of a match."""


class UnreachableError(HindbrainError):
    """No connection could be made."""


class BusyError(HindbrainError):
    """Every replica is full, shutting down, or without another service. A later try may succeed."""


class DeniedError(HindbrainError):
    """The service does not accept the token."""


class NotOpenedError(HindbrainError):
    """The service would not open the match, and never will as it is set up."""


class RefusedError(HindbrainError):
    """One tick or one set of declarations had no effect. The match goes on."""

    tick: int | None
    """The number of the tick that was refused, or None if declarations were."""

    def __init__(self, cause: str, tick: int | None = None) -> None:
        super().__init__(cause)
        self.tick = tick


class ClosedError(HindbrainError):
    """The match is over."""


def unreachable(address: str, cause: str) -> UnreachableError:
    return UnreachableError(f"cannot reach Hindbrain at {address}: {cause}")


def closed(cause: object) -> ClosedError:
    return ClosedError(f"the connection to Hindbrain ended: {cause}")
