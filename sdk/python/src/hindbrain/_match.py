"""A game's handle on one match."""

import threading
import weakref

from hindbrain import _saved, pb
from hindbrain._connection import GOODBYE_S
from hindbrain._errors import RefusedError, closed
from hindbrain._events import Event
from hindbrain._keeper import Keeper
from hindbrain._level import LevelData
from hindbrain._mailbox import Mailbox
from hindbrain._messages import copy_of
from hindbrain._outbox import Outbox
from hindbrain._setup import Security, Setup


class Match:
    """One match. Close it, or use it in a `with` statement.

    In real time use `send` and `poll`, which never wait. In lockstep use `step`. Every message is
    copied, so the game may change it and send it again.
    """

    def __init__(
        self,
        address: str,
        level: LevelData | pb.LevelChunk,
        *,
        settings: pb.MatchSettings | None = None,
        declarations: pb.Declarations | None = None,
        security: Security | None = None,
        give_up_after_s: float | None = None,
        in_background: bool = False,
        saved: bytes | None = None,
    ) -> None:
        """Opens a match, and waits until its level is baked.

        Args:
            address: `host:port`, or several with commas between. Every address that a host
                resolves to is a replica. If the one in use fails or shuts down, the match moves.
            level: The level. To play it more than once, make a `LevelData` of it first.
            settings: By default real time, in metres with Y up.
            declarations: The first bots, orders, weapons and so on.
            security: A token and certificates.
            give_up_after_s: How long the service may be lost before the match is closed. By
                default a real-time match never gives up, and a lockstep one does after 30 seconds.
            in_background: Return at once, and keep trying if the service is not there. Play as
                usual: intents come after `EventKind.OPENED`, and `poll` raises any fault.
            saved: What `save` gave. The bots carry on from it, with its declarations in place of
                these. Go on with the same level, settings, `round` and clock.

        """
        setup = Setup(
            address=address,
            level=level if isinstance(level, LevelData) else LevelData(level),
            settings=copy_of(settings or pb.MatchSettings()),
            security=security or Security(),
            give_up_after_s=give_up_after_s,
            waits_for_service=in_background,
            is_loaded=saved is not None,
        )
        fresh = (copy_of(declarations or pb.Declarations()), b"")
        first, checkpoint = fresh if saved is None else _saved.read(saved)
        outbox = Outbox(first, lockstep=setup.settings.lockstep, checkpoint=checkpoint)
        if setup.is_loaded:
            outbox.rewind()
        self._mailbox = Mailbox(outbox, setup.security.token)
        self._last_tick = -1
        self._close = weakref.finalize(self, self._mailbox.close, closed("the game closed it"))
        keeper = Keeper(setup, self._mailbox)
        self._thread = threading.Thread(target=keeper.run, name="hindbrain-sdk", daemon=True)
        self._thread.start()
        if not in_background:
            self._wait_until_open()

    def __enter__(self) -> "Match":  # noqa: PYI034
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the match, and waits up to two seconds for the service to hear of that."""
        self._close()
        self._thread.join(2 * GOODBYE_S)

    @property
    def service(self) -> pb.Opened | None:
        """The service's version, profiles and limits, and what it found wrong with the level.

        None only until a match that is opening in the background has opened.
        """
        return self._mailbox.service

    @property
    def is_connected(self) -> bool:
        """Whether the match is open on a service just now."""
        return self._mailbox.is_connected

    @property
    def baked(self) -> float:
        """How much of the level has been baked, from 0 to 1: for a loading screen."""
        return self._mailbox.baked

    def set_token(self, token: str | None) -> None:
        """Replaces the bearer token, for whenever the match next has to open."""
        self._mailbox.token = token

    def save(self) -> bytes:
        """Waits for the match as it is after all that has been sent, for a saved game.

        While the service is lost, a real-time match raises `BusyError`, and a lockstep one waits.
        """
        return self._mailbox.save()

    def take_event(self) -> Event | None:
        """The oldest change in that which has not been taken. Only the last 64 are kept."""
        return self._mailbox.take_event()

    def declare(self, declarations: pb.Declarations) -> None:
        """Adds or changes bots, orders, kinds and so on, before the next tick.

        A refusal is raised by a later `poll`, `receive` or `step`.
        """
        self._mailbox.post(copy_of(declarations))

    def send(self, tick: pb.Tick) -> None:
        """Sends a tick without waiting.

        If the connection has stalled or is lost, a real-time tick replaces the one before it and
        takes over its sounds and damage.
        """
        self._last_tick = max(self._last_tick, tick.number)
        self._mailbox.post(copy_of(tick))

    def poll(self) -> pb.Intents | None:
        """The newest intents, if any have come since the last call.

        After any error but `RefusedError` the match is over.
        """
        return self._mailbox.take_intents()

    def receive(self, timeout_s: float | None = None) -> pb.Intents:
        """Waits for the next intents, or raises `TimeoutError`."""
        with self._mailbox.changed:
            intents = self._mailbox.changed.wait_for(self._mailbox.take_intents, timeout_s)
        if intents is None:
            raise TimeoutError(f"no intents came in {timeout_s} s")
        return intents

    def step(self, tick: pb.Tick) -> pb.Intents:
        """Sends a tick and waits for its answer, through any reconnection.

        If earlier declarations were refused, that is raised, and `receive` still gives the answer.
        """
        number = tick.number
        if number <= self._last_tick:
            cause = f"tick {number} follows tick {self._last_tick}; numbers must rise"
            raise RefusedError(cause, number)
        self._last_tick = number
        self._mailbox.post(copy_of(tick), is_awaited=True)
        with self._mailbox.changed:
            while (intents := self._mailbox.take_intents(number)) is None:
                self._mailbox.changed.wait()
        return intents

    def _wait_until_open(self) -> None:
        mailbox = self._mailbox
        with mailbox.changed:
            # The first event is always the opening.
            outcome = mailbox.changed.wait_for(lambda: mailbox.take_event() or mailbox.closed)
        if isinstance(outcome, Exception):
            raise outcome
