"""Everything that the service has accepted, as one set of declarations to open with again."""

from collections.abc import Callable, Hashable
from operator import attrgetter
from typing import Any

from hindbrain import pb
from hindbrain._messages import copy_of

# The most that one message may name.
MAX_NAMES = 4096

# What makes an entry replace an earlier one. Profiles and commands have rules of their own.
KEYS: dict[str, Callable[[Any], Hashable]] = {
    "kinds": attrgetter("id"),
    "weapons": attrgetter("id"),
    "sounds": attrgetter("id"),
    "relations": lambda pair: frozenset((pair.team, pair.other_team)),
    "item_spots": attrgetter("id"),
    "bots": attrgetter("id"),
    "orders": attrgetter("bot"),
    "names": attrgetter("id"),
    "actions": attrgetter("id"),
    "pieces": attrgetter("id"),
    "abilities": attrgetter("id"),
    "queries": attrgetter("id"),
    "shapes": attrgetter("id"),
}


class Ledger:
    """Says in one message what all the merged ones would, sent one after the other."""

    def __init__(self, first: pb.Declarations) -> None:
        # Unmerged until it is accepted, so that the service sees any mistake in it.
        self._first: pb.Declarations | None = first
        self._lists: dict[str, dict[Hashable, Any]] = {name: {} for name in KEYS}
        self._profiles: list[pb.Profile] = []
        self._commands: list[pb.Command] = []

    def merge(self, later: pb.Declarations) -> None:
        first, self._first = self._first, None
        if first is not None:
            self.merge(first)
        for bot in later.removed_bots:
            self._lists["bots"].pop(bot, None)
            self._lists["orders"].pop(bot, None)
        for piece in later.removed_pieces:
            self._lists["pieces"].pop(piece, None)
        for shape in later.removed_shapes:
            self._lists["shapes"].pop(shape, None)
        for name, key in KEYS.items():
            for entry in getattr(later, name):
                self._lists[name].pop(key(entry), None)
                self._lists[name][key(entry)] = copy_of(entry)
        self._add_commands(later)
        names = self._lists["names"]
        while len(names) > MAX_NAMES:
            del names[next(iter(names))]
        for profile in later.profiles:
            self._add_profile(copy_of(profile))

    def close(self, intents: pb.Intents) -> None:
        """Drops the commands and queries whose outcomes these intents have."""
        ended = [event.command for event in intents.events if event.HasField("command")]
        if ended or intents.answers:
            self.merge(pb.Declarations())
        for command in ended:
            oldest = next((it for it in self._commands if it.id == command), None)
            if oldest is not None:
                self._commands.remove(oldest)
        for answer in intents.answers:
            self._lists["queries"].pop(answer.id, None)

    def declarations(self, *, with_pieces: bool = True) -> pb.Declarations:
        if self._first is not None:
            return self._first
        whole = pb.Declarations(profiles=self._profiles, commands=self._commands)
        for name, entries in self._lists.items():
            if with_pieces or name != "pieces":
                getattr(whole, name).extend(entries.values())
        return whole

    def take_pieces(self) -> list[pb.Piece]:
        """Together they may be more than one message holds, so each is declared again by itself."""
        self.merge(pb.Declarations())
        pieces, self._lists["pieces"] = self._lists["pieces"], {}
        return list(pieces.values())

    def _add_commands(self, later: pb.Declarations) -> None:
        # An id that is in use is ignored, unless the same message cancels it.
        ids = {command.id for command in self._commands} - set(later.cancelled_commands)
        for command in later.commands:
            if command.id not in ids:
                ids.add(command.id)
                self._commands.append(copy_of(command))

    def _add_profile(self, profile: pb.Profile) -> None:
        """A profile starts from its base as that then stood, so a version in use has to stay."""
        kept = self._profiles
        at = max((i for i, old in enumerate(kept) if old.name == profile.name), default=None)
        amends = profile.base == profile.name
        if amends and at is not None and all(it.base != profile.name for it in kept[at + 1 :]):
            profile.ClearField("base")
            kept[at].MergeFrom(profile)
            return
        # From the newest back: a name is settled once met, until another names it as its base.
        settled: set[str] = set()
        self._profiles = []
        for old in reversed([*kept, profile]):
            if old.name not in settled:
                settled.add(old.name)
                settled.discard(old.base)
                self._profiles.insert(0, old)
