"""Keeping a match open: through the loss of a replica, and away from one that is draining."""

import random
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from queue import SimpleQueue
from typing import NamedTuple

import grpc

from hindbrain import _dial, _saved, pb
from hindbrain._connection import WATCH_PERIOD_S, Connection, FreedError, Purpose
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
# A working replica says something every 80 ms. After this long another is sought, and the match
# moves if the silence lasts until that is ready. A lockstep game is in less of a hurry.
SUSPICIOUS_S = 0.2
SUSPICIOUS_IN_LOCKSTEP_S = 1.0
# A match shorter than this is not worth a bake on a second replica.
STANDBY_AFTER_S = 2.0


class _Ready(NamedTuple):
    connection: Connection
    opened: pb.Opened


class Keeper:
    """The connection's own thread."""

    def __init__(self, setup: Setup, mailbox: Mailbox) -> None:
        self._setup, self._mailbox = setup, mailbox
        # The replica that last had the level ready, besides the one in use.
        self._standby: Replica | None = None

    def run(self) -> None:
        """Runs until the match is closed."""
        try:
            ready = self._open_first()
            self._check_loaded(ready)
            while True:
                ready = self._play_and_move_on(ready)
        except HindbrainError as error:
            self._mailbox.close(error)
        finally:
            # So that a fault here cannot leave the game waiting.
            self._mailbox.close(closed("its thread failed"))

    def _check_loaded(self, ready: _Ready) -> None:
        if self._setup.is_loaded and not ready.opened.resumed:
            ready.connection.end()
            ready.connection.channel.close()
            raise NotOpenedError(_saved.UNREADABLE)

    def _open_first(self) -> _Ready:
        try:
            return self._open_any()
        except HindbrainError as error:
            if not self._setup.waits_for_service:
                raise
            return self._recover(error)

    def _play_and_move_on(self, ready: _Ready) -> _Ready:
        last = ready.connection.replica
        successor = None
        try:
            successor = self._play(ready)
            return self._open(successor.replica, successor.channel, Purpose.PLAY)
        except FreedError as error:
            mailbox = self._mailbox
            mailbox.lose(error)
            with mailbox.changed:
                mailbox.changed.wait_for(lambda: mailbox.closed or mailbox.outbox.has_tick())
            return self._recover(error)
        except HindbrainError as error:
            if isinstance(error, NotOpenedError) and successor is None:
                raise closed(error) from error
            return self._recover(error, last)

    def _play(self, ready: _Ready) -> Connection:
        """Passes replies to the mailbox, until the match is handed over or the stream fails."""
        connection = ready.connection
        successors: SimpleQueue[Connection] = SimpleQueue()
        connection.start_playing(ready.opened)
        threading.Thread(
            target=self._guard, args=(connection, ready.opened), name="hindbrain-guard", daemon=True
        ).start()
        try:
            while not (reply := connection.reply()).HasField("handover"):
                self._mailbox.heard_at = time.monotonic()
                if reply.HasField("intents"):
                    self._mailbox.deliver(reply)
                elif reply.HasField("saved"):
                    self._mailbox.deliver_save(reply.saved.state)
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
                self._mailbox.outbox.resumption.note_handover(reply.handover.state)
            return successors.get()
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
                successor = self._open_any(leaving.replica, Purpose.REHEARSAL).connection
                successor.end()
                found.put(successor)
                self._mailbox.part(leaving)
                return

    def _guard(self, in_use: Connection, opened: pb.Opened) -> None:
        """Keeps another replica's bake warm, and leaves for it if the one in use goes silent."""
        lockstep = self._setup.settings.lockstep
        patience_s = SUSPICIOUS_IN_LOCKSTEP_S if lockstep else SUSPICIOUS_S
        warm_at, was_silent = time.monotonic() + STANDBY_AFTER_S, False
        while not in_use.ended.wait(WATCH_PERIOD_S):
            is_silent = self._mailbox.silence_s() > patience_s
            if is_silent and was_silent:
                if not self._rehearse_elsewhere(in_use.replica, Purpose.REHEARSAL):
                    in_use.ended.wait(patience_s)
                elif self._mailbox.silence_s() > patience_s:
                    in_use.abandon("it has gone silent")
            elif not lockstep and time.monotonic() > warm_at:
                self._rehearse_elsewhere(in_use.replica, Purpose.STANDBY)
                warm_at = time.monotonic() + max(opened.limits.idle_s / 2, STANDBY_AFTER_S)
            was_silent = is_silent

    def _rehearse_elsewhere(self, in_use: Replica, purpose: Purpose) -> bool:
        with suppress(HindbrainError):
            if others := [it for it in self._replicas(in_use) if it != in_use]:
                other = self._open_first_of(others, purpose).connection
                other.end()
                other.channel.close()
                self._standby = other.replica
                return True
        return False

    def _replicas(self, avoided: Replica | None) -> list[Replica]:
        found = _dial.find(self._setup.address)
        return sorted(found, key=lambda replica: (replica == avoided, replica != self._standby))

    def _recover(self, error: HindbrainError, avoided: Replica | None = None) -> _Ready:
        patience_s = self._setup.give_up_after_s
        if patience_s is None:
            patience_s = LOCKSTEP_PATIENCE_S if self._setup.settings.lockstep else float("inf")
        deadline, waits = time.monotonic() + patience_s, _waits()
        rejections = 0
        while True:
            if isinstance(error, ClosedError):
                raise error
            if isinstance(error, NotOpenedError):
                rejections += 1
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
                is_afresh = rejections > REJECTIONS // 2
                return self._open_any(avoided, Purpose.PLAY_AFRESH if is_afresh else Purpose.PLAY)
            except HindbrainError as latest:
                error = latest

    def _open_any(self, avoided: Replica | None = None, purpose: Purpose = Purpose.PLAY) -> _Ready:
        """Tries each replica once, and `avoided` last."""
        return self._open_first_of(self._replicas(avoided), purpose)

    def _open_first_of(self, replicas: list[Replica], purpose: Purpose) -> _Ready:
        errors: list[HindbrainError] = []
        for replica in replicas:
            self._mailbox.sleep(0)
            try:
                channel = replica.connect(self._setup.security)
                return self._open(replica, channel, purpose)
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

    def _open(self, replica: Replica, channel: grpc.Channel, purpose: Purpose) -> _Ready:
        connection = Connection(replica, channel, self._setup, self._mailbox)
        try:
            return _Ready(connection, connection.open(purpose))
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
