"""What a match starts with."""

from dataclasses import dataclass, field

from hindbrain import pb
from hindbrain._level import LevelData


@dataclass(frozen=True, kw_only=True)
class Security:
    """How to trust the service, and be trusted by it.

    The connection has TLS if the address starts with `https://`, or if any of these but the token
    is set.
    """

    token: str | None = field(default=None, repr=False)
    """A bearer token."""
    ca_pem: str | None = field(default=None, repr=False)
    """The authority that signed the service's certificate, as PEM. Default: grpcio's roots."""
    identity_pem: tuple[str, str] | None = field(default=None, repr=False)
    """The game's certificate chain and key, as PEM, for a service that asks for them."""
    server_name: str | None = None
    """The name in the service's certificate. Default: the address's host."""


@dataclass(frozen=True)
class Setup:
    """All that opening a match needs, besides its declarations."""

    address: str
    level: LevelData
    settings: pb.MatchSettings
    security: Security
    give_up_after_s: float | None
    waits_for_service: bool
    # From a saved game.
    is_loaded: bool
