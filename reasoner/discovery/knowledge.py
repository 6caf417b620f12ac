"""Background knowledge: tiers, and required and forbidden arrows."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gdag.dsl.diagram import Diagram
from gdag.dsl.names import in_order, spell
from gdag.errors import InputError, Place, suggestion
from gdag.reasoner.discovery.skeleton import atoms


class Entry(NamedTuple):
    """A tier or an arrow's two ends, by name, and its line if it comes from a file.

    A `sealed` tier has no arrows within it, and a `local` one has arrows only to the next.
    """

    names: tuple[str, ...]
    place: Place | None = None
    sealed: bool = False
    local: bool = False


class Stated(NamedTuple):
    """Knowledge as a user gave it. A `*` in a name from a file stands for any text."""

    tiers: Sequence[Entry] = ()
    required: Sequence[Entry] = ()
    forbidden: Sequence[Entry] = ()


@dataclass(frozen=True)
class Knowledge:
    """Knowledge about numbered nodes. `unused` are names in a file that match no variable."""

    tier: dict[int, int] = field(default_factory=dict)
    required: frozenset[tuple[int, int]] = frozenset()
    forbidden: frozenset[tuple[int, int]] = frozenset()
    unused: tuple[str, ...] = ()

    def facts(self) -> str:
        """Return the tiers and the required arrows as facts."""
        return atoms("tier", self.tier.items()) + atoms("required", sorted(self.required))


def arrows(pairs: Iterable[Sequence[str]]) -> list[Entry]:
    """Return arrows that were given as (cause, effect)."""
    found = list(pairs)
    for ends in found:
        if not isinstance(ends, tuple | list) or len(ends) != 2:
            raise InputError(f'arrows are a list of pairs such as ("A", "B"), not {ends!r}')
    return [Entry(tuple(map(str, ends))) for ends in found]


def resolve(stated: Stated, names: Sequence[str], absent: Iterable[str] = ()) -> Knowledge:
    """Number the knowledge, and refuse it if it contradicts itself.

    `absent` are columns that were left out, about which knowledge says nothing.
    """
    lookup = _Lookup(names, absent)
    tiers = [[v for name in entry.names for v in lookup(name, entry)] for entry in stated.tiers]
    tier: dict[int, int] = {}
    forbidden = {arrow for entry in stated.forbidden for arrow in lookup.arrows(entry)}
    for level, (entry, nodes) in enumerate(zip(stated.tiers, tiers, strict=True)):
        for v in nodes:
            if tier.setdefault(v, level) != level:
                raise InputError(f"{spell(names[v])} is in two tiers", entry.place)
        barred = list(nodes) if entry.sealed else []
        if entry.local:
            barred += [v for far in tiers[level + 2 :] for v in far]
        forbidden.update((a, b) for a in nodes for b in barred if a != b)
    required = {arrow: entry.place for entry in stated.required for arrow in lookup.arrows(entry)}
    for (a, b), place in required.items():
        if (a, b) in forbidden:
            arrow = f"{spell(names[a])} -> {spell(names[b])}"
            raise InputError(f"{arrow} is both required and forbidden", place)
    _check_order(required, tier, names)
    if lookup.unused and not lookup.used:
        name, place = next(iter(lookup.unused.items()))
        raise InputError(f"no name here is a variable's{suggestion(name, names)}", place)
    return Knowledge(tier, frozenset(required), frozenset(forbidden), in_order(lookup.unused))


def _check_order(
    required: dict[tuple[int, int], Place | None], tier: dict[int, int], names: Sequence[str]
) -> None:
    places = {(names[a], "->", names[b]): place for (a, b), place in required.items()}
    dag = Diagram(edges=places, place_of=places.get).dag
    number = {name: v for v, name in enumerate(names)}
    latest: dict[int, int] = {}  # For each node, its ancestor in the latest tier.
    for v in dag.order:
        b = number[dag.names[v]]
        for u in dag.parents[v]:
            if u in latest and tier[latest[u]] > tier.get(b, len(names) + max(tier.values())):
                raise InputError(
                    f"required arrows lead from {spell(names[latest[u]])} to {spell(names[b])}, "
                    "which is in an earlier tier",
                    places[dag.names[u], "->", names[b]],
                )
        if above := [a for a in (b, *map(latest.get, dag.parents[v])) if a in tier]:
            latest[v] = max(above, key=tier.__getitem__)


class _Lookup:
    """Finds the nodes that a name stands for, and remembers the names that stand for none."""

    def __init__(self, names: Sequence[str], absent: Iterable[str]) -> None:
        self.index = {name: v for v, name in enumerate(names)}
        self.absent = set(absent)
        self.unused: dict[str, Place] = {}
        self.used = False

    def __call__(self, name: str, entry: Entry) -> list[int]:
        if name in self.index:
            found = [self.index[name]]
        elif entry.place and "*" in name:
            pieces = name.split("*")
            found = [v for other, v in self.index.items() if _matches(pieces, other)]
        else:
            found = [v for other, v in self.index.items() if _folded(other) == _folded(name)]
            if len(found) > 1:
                found = []
        self.used |= bool(found)
        if not found and name not in self.absent:
            if not entry.place:
                hint = suggestion(name, self.index)
                raise InputError(f"there is no variable {spell(name)}{hint}")
            self.unused.setdefault(name, entry.place)
        return found

    def arrows(self, entry: Entry) -> list[tuple[int, int]]:
        causes, effects = (self(name, entry) for name in entry.names)
        if len(causes) == 1 and causes == effects and "*" not in entry.names[0]:
            raise InputError(f"{spell(entry.names[0])} cannot cause itself", entry.place)
        return [(a, b) for a in causes for b in effects if a != b]


def _folded(name: str) -> list[str]:
    return name.casefold().split()


def _matches(pieces: list[str], name: str) -> bool:
    # Taking the first occurrence of each piece never needs undoing.
    middle = "".join(f"(?>.*?{re.escape(piece)})" for piece in pieces[1:-1])
    return bool(re.fullmatch(f"{re.escape(pieces[0])}{middle}.*{re.escape(pieces[-1])}", name))
