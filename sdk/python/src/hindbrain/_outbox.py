"""What the game has said: waiting to be sent, sent and not yet answered, or accepted."""

import time
from collections import deque
from collections.abc import MutableSequence, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from hindbrain import pb
from hindbrain._resumption import Resumption

# Messages that may wait to be sent before a new real-time tick replaces the last.
BACKLOG = 4
# Messages that may wait at all. Declarations cannot be dropped, so past this the match ends.
MAX_WAITING = 16_384
# How many sounds, hits, notices or refusals are carried over from what was skipped.
MAX_CARRIED = 256

T = TypeVar("T")
# A HandOver asks for a save.
Message = pb.Tick | pb.Declarations | pb.HandOver


@dataclass
class _SentDeclarations:
    number: int
    declarations: pb.Declarations


@dataclass
class _SentTick:
    number: int
    # Kept if the game is waiting for the answer, to be sent again.
    tick: pb.Tick | None
    # Otherwise its hits are, for a later tick to take over.
    hits: pb.Tick | None
    sent_at: float = field(default_factory=time.monotonic)


class Outbox:
    """Keeps each message until the service has dealt with it."""

    def __init__(self, first: pb.Declarations, *, lockstep: bool, checkpoint: bytes = b"") -> None:
        self.lockstep = lockstep
        self.resumption = Resumption(first, checkpoint, lockstep=lockstep)
        self.waiting: deque[Message] = deque()
        self.awaited: int | None = None
        self._unanswered: deque[_SentTick | _SentDeclarations | pb.HandOver] = deque()
        # On the present connection.
        self._declarations_sent = 0
        self._newest_sent = -1
        self._lost_hits = pb.Tick()

    def declare(self, declarations: pb.Declarations, *, is_connected: bool) -> None:
        """While there is no connection, orders replace the waiting ones that they outdate."""
        if not is_connected and not self.lockstep and (bots := _only_ordered(declarations)):
            self.waiting = deque(
                old for old in self.waiting if not set() < _only_ordered(old) <= bots
            )
        self.waiting.append(declarations)

    def tick(self, tick: pb.Tick, *, is_connected: bool) -> None:
        """In real time it takes the place of the last if the connection is behind, or lost."""
        if not self.lockstep and (len(self.waiting) >= BACKLOG or not is_connected):
            for back, skipped in enumerate(reversed(self.waiting), start=1):
                if isinstance(skipped, pb.Tick):
                    del self.waiting[-back]
                    _inherit(skipped, tick)
                    break
        self.waiting.append(tick)

    def has_tick(self) -> bool:
        return any(isinstance(message, pb.Tick) for message in self.waiting)

    def pop(self) -> Message:
        message = self.waiting.popleft()
        if isinstance(message, pb.Tick):
            _inherit(self._lost_hits, message)
            self._lost_hits = pb.Tick()
        return message

    def note_sent(self, message: Message) -> None:
        if isinstance(message, pb.Declarations):
            self._declarations_sent += 1
            self._unanswered.append(_SentDeclarations(self._declarations_sent, message))
        elif isinstance(message, pb.HandOver):
            self._unanswered.append(message)
        # In real time an old tick gets no answer.
        elif self.lockstep or message.number > self._newest_sent:
            self._newest_sent = max(self._newest_sent, message.number)
            is_awaited = self.lockstep or message.number == self.awaited
            hits = pb.Tick(round=message.round, time_s=message.time_s, damage=message.damage)
            kept = (message, None) if is_awaited else (None, hits)
            self._unanswered.append(_SentTick(message.number, *kept))
        self._settle(len(self._unanswered) - MAX_WAITING)

    def answered(self, tick: int, *, was_refused: bool = False) -> None:
        """The service has dealt with this tick, and so with all that went before it."""
        for count, sent in enumerate(self._unanswered, start=1):
            if isinstance(sent, _SentTick) and sent.number == tick:
                sent.tick = None if was_refused else sent.tick
                self._settle(count)
                return

    def saved(self) -> None:
        """The same, of the oldest save."""
        saves = (at for at, it in enumerate(self._unanswered, 1) if isinstance(it, pb.HandOver))
        self._settle(next(saves, 0))

    def refused(self, refused: pb.Refused) -> None:
        if refused.HasField("tick"):
            self.answered(refused.tick, was_refused=True)
            # The service does not count a tick that it refused, so the next may be lower.
            self._newest_sent = -1
        self._unanswered = deque(
            sent
            for sent in self._unanswered
            if not isinstance(sent, _SentDeclarations) or sent.number != refused.declarations
        )

    def settle_all(self) -> None:
        self._settle(len(self._unanswered))

    def silence_s(self) -> float:
        """How long the oldest unanswered tick has been out."""
        now = time.monotonic()
        return now - next((s.sent_at for s in self._unanswered if isinstance(s, _SentTick)), now)

    def rewind(self) -> None:
        """The connection has ended, so whatever it did not answer goes out again."""
        self._declarations_sent, self._newest_sent = 0, -1
        for lost in self._unanswered:
            if isinstance(lost, _SentTick) and lost.hits is not None:
                _inherit(self._lost_hits, lost.hits)
                self._lost_hits = lost.hits
        while self._unanswered:
            sent = self._unanswered.pop()
            if isinstance(sent, pb.HandOver):
                self.waiting.appendleft(sent)
            elif (message := _kept(sent)) is not None:
                self.waiting.appendleft(message)
        self.waiting.extendleft(reversed(self.resumption.rewind()))

    def _settle(self, count: int) -> None:
        for _ in range(count):
            sent = self._unanswered.popleft()
            if not isinstance(sent, pb.HandOver) and (message := _kept(sent)) is not None:
                self.resumption.note(message)


def _kept(sent: _SentTick | _SentDeclarations) -> pb.Tick | pb.Declarations | None:
    return sent.tick if isinstance(sent, _SentTick) else sent.declarations


def carry_over(earlier: Sequence[T], later: MutableSequence[T], most: int = MAX_CARRIED) -> None:
    """Puts the newest of `earlier` before `later`, as far as there is room."""
    room = most - len(later)
    if earlier and room > 0:
        count = len(later)
        later.extend([*earlier[-room:], *later])
        del later[:count]


def _inherit(skipped: pb.Tick, tick: pb.Tick) -> None:
    if skipped.round != tick.round:
        return
    events: list[pb.Sound | pb.Damage] = [*skipped.sounds, *skipped.damage]
    for event in events:
        if not event.HasField("time_s"):
            event.time_s = skipped.time_s
    carry_over(skipped.sounds, tick.sounds)
    carry_over(skipped.damage, tick.damage)
    carry_over(skipped.marks, tick.marks)
    carry_over([reveal for reveal in skipped.reveals if reveal not in tick.reveals], tick.reveals)


def _only_ordered(message: Message) -> set[int]:
    """The bots that a message gives orders to, if it does nothing else."""
    if isinstance(message, pb.Declarations) and len(message.ListFields()) == 1:
        return {order.bot for order in message.orders}
    return set()
