"""All that another replica needs to carry a match on.

That is the declarations, the newest checkpoint, and what has happened since. In lockstep that is a
journal of messages to send again, which makes the match exactly what it was. In real time it is
the last intents and the events, so that what has been done stays done.
"""

from collections import deque
from collections.abc import Iterable

from hindbrain import pb
from hindbrain._ledger import Ledger
from hindbrain._messages import copy_of

# Far more than come between two checkpoints. Past this, lockstep resumes as real time does.
MAX_STEPS = 8192
MAX_EVENTS = 4096

# Intents stand for the outcomes of the commands and queries in the tick before.
Step = pb.Declarations | pb.Tick | pb.Intents


class Resumption:
    """What the service has accepted, and what it has said."""

    def __init__(self, first: pb.Declarations, checkpoint: bytes, *, lockstep: bool) -> None:
        # All but what is in the journal.
        self.ledger = Ledger(first)
        self.checkpoint = checkpoint
        self._lockstep = lockstep
        self._parts: list[pb.CheckpointPart] = []
        self._journal: list[Step] = []
        # Whether the journal reaches back to the checkpoint.
        self._is_exact = lockstep
        self._last: pb.Intents | None = None
        self._events: deque[tuple[int, pb.BotEvent]] = deque(maxlen=MAX_EVENTS)

    def note(self, step: Step) -> None:
        self._journal.append(step)
        if not self._lockstep or len(self._journal) > MAX_STEPS:
            self._fold(len(self._journal))
            self._is_exact = False

    def note_intents(self, intents: pb.Intents) -> bool:
        """False if the game has had these already: they have come of sending the journal again."""
        # The game may change the ones that it is given.
        intents = copy_of(intents)
        self.note(intents)
        if self._last is not None and intents.tick <= self._last.tick:
            return False
        if self._last is not None and intents.round != self._last.round:
            # These are all that outlasts a round.
            for _, event in self._events:
                command = event.command if event.HasField("command") else None
                event.CopyFrom(pb.BotEvent(number=event.number, command=command))
        self._events.extend((intents.tick, event) for event in intents.events)
        self._last = intents
        return True

    def note_part(self, part: pb.CheckpointPart) -> None:
        self._parts = [*(earlier for earlier in self._parts if earlier.tick == part.tick), part]
        if not part.last:
            return
        parts, self._parts = self._parts, []
        if self._lockstep:
            ticks = [step.tick if isinstance(step, pb.Intents) else None for step in self._journal]
            if part.tick not in ticks:
                return
            self._fold(ticks.index(part.tick) + 1)
            self._is_exact = True
        self.checkpoint = b"".join(part.data for part in parts)
        while self._events and self._events[0][0] <= part.tick:
            self._events.popleft()

    def note_handover(self, checkpoint: bytes) -> None:
        """Takes a checkpoint that is of the match as it is now."""
        self._fold(len(self._journal))
        self.checkpoint, self._is_exact = checkpoint, self._lockstep
        self._events.clear()

    def declared_by_now(self) -> pb.Declarations:
        ledger = Ledger(self.ledger.declarations())
        _apply(self._journal, ledger)
        return ledger.declarations()

    def recap(self) -> pb.Intents | None:
        """For `Open.last_intents`."""
        last = self._last
        if last is None or self._is_exact:
            return None
        events = [event for _, event in self._events]
        return pb.Intents(
            tick=last.tick,
            time_s=last.time_s,
            round=last.round,
            intents=last.intents,
            events=events,
        )

    def rewind(self) -> list[pb.Tick | pb.Declarations]:
        """The connection has ended. Gives what the next must be sent first."""
        if not self._is_exact:
            self._fold(len(self._journal))
        journal, self._journal, self._parts = self._journal, [], []
        pieces = [pb.Declarations(pieces=[piece]) for piece in self.ledger.take_pieces()]
        return [*pieces, *(step for step in journal if not isinstance(step, pb.Intents))]

    def _fold(self, count: int) -> None:
        _apply(self._journal[:count], self.ledger)
        del self._journal[:count]


def _apply(steps: Iterable[Step], ledger: Ledger) -> None:
    for step in steps:
        if isinstance(step, pb.Declarations):
            ledger.merge(step)
        elif isinstance(step, pb.Intents):
            ledger.close(step)
