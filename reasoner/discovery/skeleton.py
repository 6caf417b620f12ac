"""What the first step of discovery finds: which pairs can be separated, and by what."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from math import fsum
from typing import NamedTuple

from gdag.asp.children import bounded
from gdag.asp.solver import Atoms, derive
from gdag.deadline import Deadline
from gdag.errors import LimitError

MAX_TRIPLES = 300_000

Pair = tuple[int, int]
"""Two nodes, the lower number first."""

Triple = tuple[int, int, int]
Given = tuple[int, ...]


class Vote(NamedTuple):
    """Of the `total` sets that separate the ends of a triple, `inside` hold its middle.

    `share` is their part of the whole when each set counts as much as its p-value.
    """

    inside: int
    total: int
    share: float

    @classmethod
    def of(cls, middle: int, sets: Mapping[Given, float]) -> "Vote":
        """Return the vote of these sets, which come with their p-values."""
        holding = [p for given, p in sets.items() if middle in given]
        return cls(len(holding), len(sets), fsum(holding) / fsum(sets.values()))

    def side(self, rule: str = "majority") -> str | None:
        """Return "inside" or "outside" for the middle, or None if the sets disagree too much.

        A weak dependence can pass for independence and so for a collider, which therefore
        needs the larger majority.
        """
        if rule == "conservative" and 0 < self.inside < self.total:
            return None
        return "inside" if self.share > 1 / 2 else "outside" if self.share <= 1 / 3 else None


@dataclass(frozen=True)
class Skeleton:
    """The pairs that stay joined, and a separator with its p-value for each other pair.

    `poll` counts the separators of triples' ends. The edges in `untested` rest on no
    test, and for those in `cut` there were too many sets, or too few rows, to try them all.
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
            return [Vote.of(b, dict.fromkeys(sets[a, c], 1)) for a, b, c in triples]

        edges = frozenset(combinations(range(len(names)), 2)) - sets.keys()
        smallest = {ends: (min(found, key=len), None) for ends, found in sets.items()}
        return cls(tuple(names), edges, smallest, poll)


def pair(a: int, b: int) -> Pair:
    """Return two nodes in order."""
    return (a, b) if a < b else (b, a)


def unshielded(
    edges: frozenset[Pair], untested: frozenset[Pair], deadline: Deadline
) -> list[Triple]:
    """Return each path a - b - c of tested edges whose ends are not joined, with a < c."""
    neighbours: dict[int, list[int]] = {}
    for a, b in sorted(edges - untested):
        neighbours.setdefault(a, []).append(b)
        neighbours.setdefault(b, []).append(a)
    found: list[Triple] = []
    for b, others in neighbours.items():
        deadline.check()
        found += [(a, b, c) for a, c in combinations(others, 2) if (a, c) not in edges]
        if len(found) > MAX_TRIPLES:
            raise LimitError(
                f"the pattern is too dense to orient, with over {MAX_TRIPLES:,} paths of two "
                "edges; leave columns out, or allow a greater depth"
            )
    return found


def derived(edges: frozenset[Pair], *texts: str, deadline: Deadline) -> Atoms:
    """Run rules on a skeleton. Grounding cannot be interrupted, so a dense one goes to a child."""
    paths = sum(degree**2 for degree in Counter(chain(*edges)).values())
    return bounded(_derive, texts, deadline=deadline, steps=paths * len(edges) / 4)


def _derive(texts: tuple[str, ...], deadline: Deadline) -> Atoms:
    return derive(*texts, deadline=deadline)


def all_tests(count: int) -> list[tuple[Pair, Given]]:
    """Return every pair with every set of other variables, smallest sets first."""
    return [
        (ends, given)
        for size in range(count - 1)
        for ends in combinations(range(count), 2)
        for given in combinations([v for v in range(count) if v not in ends], size)
    ]


def atoms(predicate: str, rows: Iterable[Iterable[int]]) -> str:
    """Return one fact for each row of numbers."""
    return "".join([f"{predicate}({','.join(map(str, row))})." for row in rows])
