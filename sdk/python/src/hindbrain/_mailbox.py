"""What the game's thread and the connection's threads share. Every queue in it is bounded."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from hindbrain import _saved, pb
from hindbrain._errors import BusyError, HindbrainError, RefusedError, closed
from hindbrain._events import Event, EventKind
from hindbrain._outbox import MAX_CARRIED, MAX_WAITING, Outbox, carry_over

MAX_EVENTS = 64
# Bots' events, and answers, that wait for a game that has stopped polling.
MAX_UNREAD = 65_536


class Mailbox:
    """Each method takes the lock. Hold `changed` to use the outbox directly."""

    def __init__(self, outbox: Outbox, token: str | None) -> None:
        self.changed = threading.Condition()
        self.outbox = outbox
        # What the service said when the match first opened.
        self.service: pb.Opened | None = None
        self.is_connected = False
        self.closed: HindbrainError | None = None
        self.token = token
        self.baked = 0.0
        # When the service last said anything.
        self.heard_at = 0.0
        self._saves_due, self._saved = 0, b""
        # The connection that may take from the outbox.
        self._stream: object = None
        self._is_parting = False
        self._intents: pb.Intents | None = None
        self._refusals: deque[RefusedError] = deque()
        self._events: deque[Event] = deque(maxlen=MAX_EVENTS)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self.changed:
            yield
            self.changed.notify_all()

    def post(self, message: pb.Tick | pb.Declarations, *, is_awaited: bool = False) -> None:
        with self._changing():
            if len(self.outbox.waiting) >= MAX_WAITING:
                self.close(closed(f"{MAX_WAITING} messages are waiting to be sent"))
            elif isinstance(message, pb.Declarations):
                self.outbox.declare(message, is_connected=self.is_connected)
            else:
                if is_awaited:
                    self.outbox.awaited = message.number
                self.outbox.tick(message, is_connected=self.is_connected)

    def take_intents(self, from_tick: int = 0) -> pb.Intents | None:
        """Leaves the intents of any earlier tick for later ones to inherit."""
        with self.changed:
            if self._refusals:
                raise self._refusals.popleft()
            intents = None
            if self._intents is not None and self._intents.tick >= from_tick:
                intents, self._intents = self._intents, None
            if intents is None and self.closed is not None:
                # Or its traceback would grow with every frame.
                raise self.closed.with_traceback(None)
            return intents

    def save(self) -> bytes:
        with self.changed:
            self._saves_due += 1
            self.outbox.waiting.append(pb.HandOver())
            self.changed.notify_all()
            while self._saves_due > 0:
                if self.closed is not None:
                    raise self.closed.with_traceback(None)
                if not (self.is_connected or self.outbox.lockstep):
                    raise BusyError("the match cannot be saved until it is open")
                self.changed.wait()
            return self._saved

    def deliver_save(self, state: bytes) -> None:
        with self._changing():
            self.outbox.saved()
            self._saves_due -= 1
            self._saved = _saved.write(self.outbox.resumption.declared_by_now(), state)

    def silence_s(self) -> float:
        """For how long a tick has waited with no word from the service."""
        with self.changed:
            return min(self.outbox.silence_s(), time.monotonic() - self.heard_at)

    def take_event(self) -> Event | None:
        with self.changed:
            return self._events.popleft() if self._events else None

    def close(self, error: HindbrainError) -> None:
        with self._changing():
            self.is_connected = False
            self.closed = self.closed or error

    def sleep(self, seconds: float) -> None:
        """Raises why the match closed, as soon as it does."""
        with self.changed:
            if error := self.changed.wait_for(lambda: self.closed, seconds):
                raise error

    def attach(self, stream: object, opened: pb.Opened) -> None:
        with self._changing():
            kind = EventKind.OPENED if self.service is None else EventKind.BACK
            if self.service is None:
                self.service = opened
            if not self.is_connected:
                self._events.append(Event(kind))
            self._stream, self.is_connected = stream, self.closed is None
            self.baked = 1.0

    def detach(self) -> None:
        with self._changing():
            self._stream, self._is_parting = None, False
            self.outbox.rewind()

    def lose(self, error: HindbrainError) -> None:
        with self._changing():
            if self.is_connected or self.service is None:
                self._events.append(Event(EventKind.LOST, str(error)))
            self.is_connected = False

    def part(self, stream: object) -> None:
        """Makes `hand_over` the last message of this stream."""
        with self._changing():
            if self._stream is stream:
                self._is_parting = True

    def deliver(self, reply: pb.PlayResponse) -> None:
        intents = reply.intents
        with self._changing():
            self.outbox.answered(intents.tick)
            is_new = self.outbox.resumption.note_intents(intents)
            if reply.HasField("checkpoint"):
                self.outbox.resumption.note_part(reply.checkpoint)
            if not is_new:
                return
            if self._intents is not None:
                carry_over(self._intents.notices, intents.notices)
                carry_over(self._intents.events, intents.events, MAX_UNREAD)
                carry_over(self._intents.answers, intents.answers, MAX_UNREAD)
            self._intents = intents

    def refuse(self, refused: pb.Refused) -> None:
        with self._changing():
            self.outbox.refused(refused)
            self._note_refusal(refused.cause, refused.tick if refused.HasField("tick") else None)

    def outgoing(self, stream: object) -> Iterator[pb.PlayRequest]:
        """The messages for a stream, for as long as it is attached."""

        def is_over() -> bool:
            return self.closed is not None or self._stream is not stream

        while True:
            with self.changed:
                self.changed.wait_for(lambda: is_over() or self._is_parting or self.outbox.waiting)
                if is_over():
                    return
                if self._is_parting:
                    break
                request = self._pop_request()
            if request is not None:
                yield request
        yield pb.PlayRequest(hand_over=pb.HandOver())
        with self.changed:
            self.changed.wait_for(is_over)

    def _pop_request(self) -> pb.PlayRequest | None:
        message = self.outbox.pop()
        if isinstance(message, pb.Tick):
            request, tick = pb.PlayRequest(tick=message), message.number
        elif isinstance(message, pb.HandOver):
            request, tick = pb.PlayRequest(save=message), None
        else:
            request, tick = pb.PlayRequest(declare=message), None
        size, limit = request.ByteSize(), self.service.limits.message_bytes if self.service else 0
        # The service would have to end the stream over it.
        if 0 < limit < size:
            self._note_refusal(f"a message is {size} bytes, and the limit is {limit}", tick)
            self.changed.notify_all()
            return None
        self.outbox.note_sent(message)
        return request

    def _note_refusal(self, cause: str, tick: int | None) -> None:
        if len(self._refusals) < MAX_CARRIED:
            self._refusals.append(RefusedError(cause, tick))
