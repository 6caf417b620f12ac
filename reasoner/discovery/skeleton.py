"""What the first step of discovery finds: which pairs can be separated, and by what."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

Pair = tuple[int, int]
"""Two nodes, the lower number first."""

Triple = tuple[int, int, int]
Given = tuple[int, ...]


class Vote(NamedTuple):
    """Of the `total` sets that separate the ends of a triple, `inside` hold its middle."""

    inside: int
    total: int


@dataclass(frozen=True)
class Skeleton:
    """The pairs that stay joined, and a separator with its p-value for each other pair.

    `poll` counts the separators of triples' ends. The edges in `untested` rest on no
    test, and for those in `cut` there were too many sets to try them all.
    """

    names: tuple[str, ...]
    edges: frozenset[Pair]
    separators: Mapping[Pair, tuple[Given, float | None]]
    poll: Callable[[Sequence[Triple]], list[Vote]]
    untested: frozenset[Pair] = frozenset()
    cut: frozenset[Pair] = frozenset()

    @classmethod
    def of(cls, names: Sequence[str], sets: Mapping[Pair, Sequence[Given]]) -> "Skeleton":
        """Return the skeleton in which just these sets separate just these pairs."""

        def poll(triples: Sequence[Triple]) -> list[Vote]:
            lists = ((b, sets[pair(a, c)]) for a, b, c in triples)
            return [Vote(sum(b in given for given in found), len(found)) for b, found in lists]

        edges = frozenset(combinations(range(len(names)), 2)) - sets.keys()
        smallest = {ends: (min(found, key=len), None) for ends, found in sets.items()}
        return cls(tuple(names), edges, smallest, poll)


def pair(a: int, b: int) -> Pair:
    """Return two nodes in order."""
    return (a, b) if a < b else (b, a)


def unshielded(edges: frozenset[Pair], untested: frozenset[Pair]) -> Iterator[Triple]:
    """Yield each path a - b - c of tested edges whose ends are not joined, with a < c."""
    neighbours: dict[int, list[int]] = {}
    for a, b in sorted(edges - untested):
        neighbours.setdefault(a, []).append(b)
        neighbours.setdefault(b, []).append(a)
    for b, others in neighbours.items():
        yield from ((a, b, c) for a, c in combinations(others, 2) if (a, c) not in edges)


def side(vote: Vote, rule: str = "majority") -> str | None:
    """Return "inside" or "outside" for a triple's middle, or None if the sets disagree."""
    if 2 * vote.inside == vote.total or (rule == "conservative" and 0 < vote.inside < vote.total):
        return None
    return "inside" if 2 * vote.inside > vote.total else "outside"


def atoms(predicate: str, rows: Iterable[Iterable[int]]) -> str:
    """Return one fact for each row of numbers."""
    return "".join([f"{predicate}({','.join(map(str, row))})." for row in rows])
