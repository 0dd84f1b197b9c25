"""Keeping a match open: through the loss of a replica, and away from one that is draining."""

import random
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from queue import SimpleQueue
from typing import NamedTuple

import grpc

from hindbrain import _dial, pb
from hindbrain._connection import Connection, FreedError
from hindbrain._dial import Replica
from hindbrain._errors import (
    BusyError,
    ClosedError,
    DeniedError,
    HindbrainError,
    NotOpenedError,
    UnreachableError,
    closed,
)
from hindbrain._mailbox import Mailbox
from hindbrain._setup import Setup

FIRST_WAIT_S = 0.02
LONGEST_WAIT_S = 2.0
LOCKSTEP_PATIENCE_S = 30.0
# A setup that has opened once may be rejected by one replica, or one proxy, during an upgrade.
REJECTIONS = 10


class _Ready(NamedTuple):
    connection: Connection
    opened: pb.Opened


class Keeper:
    """The connection's own thread."""

    def __init__(self, setup: Setup, mailbox: Mailbox) -> None:
        self._setup, self._mailbox = setup, mailbox

    def run(self) -> None:
        """Runs until the match is closed."""
        try:
            ready = self._open_first()
            while True:
                ready = self._play_and_move_on(ready)
        except HindbrainError as error:
            self._mailbox.close(error)
        finally:
            # So that a fault here cannot leave the game waiting.
            self._mailbox.close(closed("its thread failed"))

    def _open_first(self) -> _Ready:
        try:
            return self._open_any()
        except HindbrainError as error:
            if not self._setup.waits_for_service:
                raise
            return self._recover(error)

    def _play_and_move_on(self, ready: _Ready) -> _Ready:
        last = ready.connection.replica
        handover: bytes | None = None
        try:
            successor, handover = self._play(ready)
            return self._open(successor.replica, successor.channel, handover)
        except FreedError as error:
            mailbox = self._mailbox
            mailbox.lose(error)
            with mailbox.changed:
                mailbox.changed.wait_for(lambda: mailbox.closed or mailbox.outbox.has_tick())
            return self._recover(error)
        except HindbrainError as error:
            if isinstance(error, NotOpenedError) and handover is None:
                raise closed(error) from error
            return self._recover(error, last, handover or b"")

    def _play(self, ready: _Ready) -> tuple[Connection, bytes]:
        """Passes replies to the mailbox, until the match is handed over or the stream fails."""
        connection = ready.connection
        successors: SimpleQueue[Connection] = SimpleQueue()
        connection.start_playing(ready.opened)
        try:
            while not (reply := connection.reply()).HasField("handover"):
                if reply.HasField("intents"):
                    self._mailbox.deliver(reply.intents)
                elif reply.HasField("refused"):
                    self._mailbox.refuse(reply.refused)
                elif reply.HasField("draining"):
                    threading.Thread(
                        target=self._find_successor,
                        args=(connection, successors),
                        name="hindbrain-move",
                        daemon=True,
                    ).start()
            if successors.empty():
                raise BusyError("the service handed the match over unasked")
            with self._mailbox.changed:
                self._mailbox.outbox.settle_all()
            return successors.get(), reply.handover.state
        finally:
            self._mailbox.detach()
            connection.end()
            connection.channel.close()

    def _find_successor(self, leaving: Connection, found: SimpleQueue[Connection]) -> None:
        """Has a replica get the level ready. Behind a load balancer its address may be the same."""
        for wait_s in _waits():
            if leaving.ended.wait(wait_s):
                return
            with suppress(HindbrainError):
                successor = self._open_any(leaving.replica, rehearsal=True).connection
                successor.end()
                found.put(successor)
                self._mailbox.part(leaving)
                return

    def _recover(
        self, error: HindbrainError, avoided: Replica | None = None, handover: bytes = b""
    ) -> _Ready:
        patience_s = self._setup.give_up_after_s
        if patience_s is None:
            patience_s = LOCKSTEP_PATIENCE_S if self._setup.settings.lockstep else float("inf")
        deadline, waits = time.monotonic() + patience_s, _waits()
        rejections = 0
        while True:
            if isinstance(error, ClosedError):
                raise error
            if isinstance(error, NotOpenedError):
                # It may be the handover that was too much.
                rejections, handover = rejections + 1, b""
                if self._mailbox.service is None:
                    raise error
                if rejections > REJECTIONS:
                    raise closed(error)
            if time.monotonic() >= deadline:
                raise closed(error)
            wait_s = next(waits)
            if wait_s == 0:
                self._mailbox.lose(error)
            self._mailbox.sleep(wait_s)
            try:
                return self._open_any(avoided, handover)
            except HindbrainError as latest:
                error = latest

    def _open_any(
        self, avoided: Replica | None = None, handover: bytes = b"", *, rehearsal: bool = False
    ) -> _Ready:
        """Tries each replica once, and `avoided` last."""
        errors: list[HindbrainError] = []
        for replica in sorted(_dial.find(self._setup.address), key=lambda r: r == avoided):
            self._mailbox.sleep(0)
            try:
                channel = replica.connect(self._setup.security)
                return self._open(replica, channel, handover, rehearsal=rehearsal)
            except UnreachableError as error:
                errors.append(error)
            except (BusyError, DeniedError) as error:
                # What a replica said tells more than the absence of another.
                errors.insert(0, error)
            except NotOpenedError as error:
                if self._mailbox.service is None:
                    raise
                # Some replica took this setup before, so the next one may.
                errors.insert(0, error)
        raise errors[0]

    def _open(
        self, replica: Replica, channel: grpc.Channel, handover: bytes, *, rehearsal: bool = False
    ) -> _Ready:
        connection = Connection(replica, channel, self._setup, self._mailbox)
        try:
            return _Ready(connection, connection.open(handover=handover, rehearsal=rehearsal))
        except HindbrainError:
            connection.end()
            channel.close()
            raise


def _waits() -> Iterator[float]:
    """None at first, then doubling, and uneven so that games do not return in step."""
    yield 0
    wait_s, chance = FIRST_WAIT_S, random.SystemRandom()
    while True:
        yield wait_s * chance.uniform(0.5, 1)
        wait_s = min(2 * wait_s, LONGEST_WAIT_S)
