"""Settle the mDAGs on one DAG, criterion by criterion."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from gdag.asp.criterion import Criterion, criteria, criterion_named
from gdag.deadline import DEFAULT_TIMEOUT, Deadline
from gdag.errors import Undecided
from gdag.reasoner.criteria.apply import certify, confirm, search
from gdag.reasoner.criteria.kind import Certificate, SearchOptions
from gdag.reasoner.criteria.kinds.inclusion import inherited
from gdag.reasoner.enumeration.grounded import GroundedCriteria
from gdag.reasoner.enumeration.inclusion import is_inside, parts, skeleton
from gdag.reasoner.enumeration.packed import decode, pack, unpack

GRAPHICAL = ("hlp", "e-separation", "perfect-correlation", "independence-pattern")
"""The four tests of the published tables, in their order."""

_NEXT = ("three-outcome", "switch")

# From this many graphs on one DAG, listing a rule's models beats asking about each graph.
_MANY = 100
_HINTS = 8


class Settled(NamedTuple):
    """The criterion that settled a graph, and its certificate if those are built."""

    criterion: Criterion
    certificate: Certificate | None = None


def census_criteria(graphical: bool) -> list[Criterion]:
    """Return the criteria of a census, in the order in which it applies them."""
    if graphical:
        return [criterion_named(name) for name in GRAPHICAL]
    first = [criterion_named(name) for name in GRAPHICAL + _NEXT]
    # A pair that the skeleton method finds is one that e-separation has found already.
    return first + [c for c in criteria("interesting") if c not in first and c.name != "skeleton"]


@dataclass
class Decider:
    """Applies `criteria` in turn, with searches for up to `outcomes`. Use it from one thread."""

    criteria: Sequence[Criterion]
    certificates: bool
    outcomes: int
    grounded: GroundedCriteria = field(default_factory=GroundedCriteria)

    def decide(self, graphs: Iterable[int], deadline: Deadline) -> dict[int, Settled]:
        """Return the decisions on those packed mDAGs, all on one DAG, that a criterion settles."""
        left = set(graphs)
        n, arrows, _ = unpack(min(left))
        decided: dict[int, Settled] = {}
        for criterion in self.criteria:
            if not left or not criterion.fits(n):
                continue
            if criterion.name not in GRAPHICAL:
                found = self._by_inclusion(criterion, left, deadline)
            elif len(left) >= _MANY and n <= 5:
                found = self._in_bulk(criterion, n, arrows, left, deadline)
            else:
                asked = ((packed, self._one(criterion, packed, deadline)) for packed in left)
                found = {packed: decision for packed, decision in asked if decision}
            decided |= found
            left -= found.keys()
        return decided

    def _one(self, criterion: Criterion, packed: int, deadline: Deadline) -> Settled | None:
        if not self.certificates:
            return Settled(criterion) if self.grounded.fires(criterion, packed, deadline) else None
        certificate = self.grounded.certificate(criterion, decode(packed), deadline)
        return Settled(criterion, certificate) if certificate else None

    def _in_bulk(
        self, criterion: Criterion, n: int, arrows: int, left: set[int], deadline: Deadline
    ) -> dict[int, Settled]:
        wanted = left if self.certificates else ()
        models = self.grounded.firing(criterion, pack(n, arrows, 0), wanted, deadline)
        found = dict.fromkeys(left & models.keys(), Settled(criterion))
        for packed, atoms in models.items():
            if atoms is not None:
                certificate = certify(criterion, decode(packed).dag, atoms, deadline)
                found[packed] = Settled(criterion, certificate)
        return found

    def _by_inclusion(
        self, criterion: Criterion, graphs: Iterable[int], deadline: Deadline
    ) -> dict[int, Settled]:
        """Apply a costly criterion, sparing the graphs whose answer follows from another's.

        A witness for the larger of two graphs with one skeleton serves the smaller, and a search
        that is exhausted on the smaller would be on the larger.
        """
        groups: dict[int, list[tuple[int, int]]] = {}
        for packed in sorted(graphs):
            groups.setdefault(skeleton(packed), []).append((parts(packed), packed))
        found: dict[int, Settled] = {}
        hints: list[Certificate] = []
        for group in groups.values():
            # Failed searches cost the most, so they go upwards; rules go downwards.
            group.sort(key=lambda item: item[0].bit_count(), reverse=not criterion.search)
            settled: list[tuple[int, Settled]] = []
            exhausted: list[int] = []
            for mine, packed in group:
                decision = next((d for larger, d in settled if is_inside(mine, larger)), None)
                if decision is None and not any(is_inside(smaller, mine) for smaller in exhausted):
                    with suppress(Undecided):
                        budget = deadline.within(DEFAULT_TIMEOUT)
                        if decision := self._witnessed(criterion, packed, hints, budget):
                            settled.append((mine, decision))
                        elif criterion.search:
                            exhausted.append(mine)
                    deadline.check()
                if decision:
                    found[packed] = decision
        return found

    def _witnessed(
        self, criterion: Criterion, packed: int, hints: list[Certificate], deadline: Deadline
    ) -> Settled | None:
        """Return a checked decision that serves every graph inside this one too."""
        mdag = decode(packed)
        if criterion.search:
            found = search(criterion, mdag.dag, deadline, SearchOptions(self.outcomes, hints))
        else:
            found = self.grounded.certificate(criterion, mdag, deadline)
        if found is None:
            return None
        confirm(mdag.dag, found, criterion.proves, deadline)
        hints[:] = [found, *hints][:_HINTS]
        return Settled(criterion, inherited(mdag.dag, found) if self.certificates else None)
