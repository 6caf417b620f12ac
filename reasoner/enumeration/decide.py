"""Settle the mDAGs on one DAG, criterion by criterion."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from gdag.asp.criterion import Criterion, criteria, criterion_named
from gdag.deadline import DEFAULT_TIMEOUT, Deadline
from gdag.errors import Undecided
from gdag.reasoner.criteria.apply import confirm, search
from gdag.reasoner.criteria.kind import Certificate, SearchOptions, kind_named
from gdag.reasoner.criteria.kinds.inclusion import inherited
from gdag.reasoner.enumeration.grounded import GroundedCriteria
from gdag.reasoner.enumeration.inclusion import is_inside, pairwise, parts, skeleton
from gdag.reasoner.enumeration.packed import decode, unpack

GRAPHICAL = ("hlp", "e-separation", "perfect-correlation", "independence-pattern")
"""The four tests of the published tables, in their order."""

_NEXT = ("three-outcome", "switch")

# These read only which pairs are confounded, and not the facets themselves.
_ON_PAIRS = ("e-separation", "independence-pattern")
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
        n = unpack(min(left))[0]
        decided: dict[int, Settled] = {}
        for criterion in self.criteria:
            if not left or not criterion.fits(n):
                continue
            if criterion.name in _ON_PAIRS:
                plain = {packed: pairwise(packed) for packed in left}
                settled = self._graphical(criterion, set(plain.values()), deadline)
                found = {packed: settled[same] for packed, same in plain.items() if same in settled}
            elif criterion.name in GRAPHICAL:
                found = self._graphical(criterion, left, deadline)
            else:
                found = self._by_inclusion(criterion, left, deadline)
            # A graph that was proved interesting without a witness stays, in case one turns up.
            for packed in found.keys() & decided.keys():
                found[packed] = Settled(decided[packed].criterion, found[packed].certificate)
            decided |= found
            if not (self.certificates and _lacks_witness(criterion)):
                left -= found.keys()
        return decided

    def _graphical(
        self, criterion: Criterion, graphs: set[int], deadline: Deadline
    ) -> dict[int, Settled]:
        """Apply a cheap criterion to each graph.

        Among graphs that confound the same pairs, a proof of "interesting" holds as it stands for
        those with smaller facets, and a proof of "uninteresting" for those with larger ones.
        """
        firing = self.grounded.firing(criterion, graphs, deadline)
        if not self.certificates:
            return dict.fromkeys(firing, Settled(criterion))
        # Complements turn the order of inclusion round.
        downwards = criterion.proves == "interesting"
        sets = [(parts(packed) if downwards else ~parts(packed), packed) for packed in firing]
        found: dict[int, Settled] = {}
        proofs: dict[int, list[tuple[int, Settled]]] = {}
        for mine, packed in sorted(sets, reverse=True):
            alike = proofs.setdefault(pairwise(packed), [])
            decision = next((d for theirs, d in alike if is_inside(mine, theirs)), None)
            if decision is None:
                certificate = self.grounded.certificate(criterion, decode(packed), deadline)
                decision = Settled(criterion, certificate)
                alike.append((mine, decision))
            found[packed] = decision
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


def _lacks_witness(criterion: Criterion) -> bool:
    return criterion.proves == "interesting" and not kind_named(criterion.certificate).gives_witness
