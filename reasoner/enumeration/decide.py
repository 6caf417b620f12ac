"""Settle the mDAGs on one DAG, criterion by criterion."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from gdag.asp.criterion import Criterion, criteria, criterion_named
from gdag.deadline import DEFAULT_TIMEOUT, Deadline, OutOfTime
from gdag.reasoner.census.settings import Settings
from gdag.reasoner.core.result import Json
from gdag.reasoner.criteria.apply import certify, confirm
from gdag.reasoner.enumeration.graphs import Shape
from gdag.reasoner.enumeration.sieve import Sieve
from gdag.reasoner.structure.graph import Graph
from gdag.reasoner.supports.search import find_witness

GRAPHICAL = ("hlp", "e-separation", "perfect-correlation", "independence-pattern")
"""The four tests of the published tables, in their order."""

_NEXT = ("three-outcome", "switch")

# From this many graphs on one DAG, listing a rule's models beats asking about each graph.
_MANY = 100
_HINTS = 8


class Decision(NamedTuple):
    """The criterion that settled a graph, and its certificate if the census checks them."""

    criterion: Criterion
    certificate: Json | None = None


def census_criteria(settings: Settings) -> list[Criterion]:
    """Return the criteria of a census, in the order in which it applies them."""
    first = [criterion_named(name) for name in GRAPHICAL + _NEXT * (not settings.graphical)]
    # A pair that the skeleton method finds is one that e-separation has found already.
    others = [c for c in criteria("interesting") if c not in first and c.name != "skeleton"]
    return first if settings.graphical else first + others


class Decider:
    """The grounded criteria of one census. Use it from one thread."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.criteria = settings, census_criteria(settings)
        self._sieves: dict[tuple[str, int], Sieve] = {}

    def sieve(self, criterion: Criterion, n: int) -> Sieve:
        """Return the criterion, grounded for n observed nodes."""
        return self._sieves.setdefault((criterion.name, n), Sieve(criterion, n))

    def decide(
        self, n: int, arrows: int, codes: Iterable[int], deadline: Deadline
    ) -> dict[int, Decision]:
        """Return the decisions on those of the mDAGs that some criterion settles."""
        left = set(codes)
        decided: dict[int, Decision] = {}
        for criterion in self.criteria:
            if not left or not criterion.fits(n):
                continue
            if criterion.name not in GRAPHICAL:
                found = self._by_inclusion(criterion, [Shape(n, arrows, c) for c in left], deadline)
            elif len(left) >= _MANY and n <= 5:
                found = self._in_bulk(criterion, n, arrows, left, deadline)
            else:
                asked = ((c, self._one(criterion, Shape(n, arrows, c), deadline)) for c in left)
                found = {code: decision for code, decision in asked if decision}
            decided |= found
            left -= found.keys()
        return decided

    def _one(self, criterion: Criterion, shape: Shape, deadline: Deadline) -> Decision | None:
        sieve = self.sieve(criterion, shape.n)
        if criterion.name in GRAPHICAL and not self.settings.verify:
            return Decision(criterion) if sieve.fires(shape, deadline) else None
        certificate = sieve.certificate(shape, deadline)
        return Decision(criterion, certificate) if certificate else None

    def _in_bulk(
        self, criterion: Criterion, n: int, arrows: int, left: set[int], deadline: Deadline
    ) -> dict[int, Decision]:
        models = self.sieve(criterion, n).sift(
            arrows, left if self.settings.verify else (), deadline
        )
        found = dict.fromkeys(left & models.keys(), Decision(criterion))
        for code, atoms in models.items():
            if atoms is not None:
                dag = Shape(n, arrows, code).dag
                found[code] = Decision(criterion, certify(criterion, dag, atoms, deadline))
        return found

    def _by_inclusion(
        self, criterion: Criterion, shapes: list[Shape], deadline: Deadline
    ) -> dict[int, Decision]:
        """Apply a costly criterion, sparing the graphs whose answer follows from another's.

        These graphs have passed e-separation, so two on one DAG with one skeleton have the
        same independences. A witness for the larger then serves the smaller, and a search
        that is exhausted on the smaller would be on the larger.
        """
        groups: dict[int, list[tuple[int, Shape]]] = {}
        for shape in sorted(shapes):
            groups.setdefault(shape.skeleton, []).append((shape.faces, shape))
        found: dict[int, Decision] = {}
        hints: list[Json] = []
        for group in groups.values():
            # Failed searches cost the most, so they go upwards; rules go downwards.
            group.sort(key=lambda item: item[0].bit_count(), reverse=not criterion.search)
            settled: list[tuple[int, Decision]] = []
            exhausted: list[int] = []
            for faces, shape in group:
                decision = next((d for larger, d in settled if not faces & ~larger), None)
                if decision is None and all(smaller & ~faces for smaller in exhausted):
                    with suppress(OutOfTime):
                        certificate = self._witness(
                            criterion, shape, hints, deadline.within(DEFAULT_TIMEOUT)
                        )
                        if certificate:
                            decision = Decision(criterion, self._inherited(shape, certificate))
                            settled.append((faces, decision))
                        elif criterion.search:
                            exhausted.append(faces)
                    deadline.check()
                if decision:
                    found[shape.facets] = decision
        return found

    def _witness(
        self, criterion: Criterion, shape: Shape, hints: list[Json], deadline: Deadline
    ) -> Json | None:
        if not criterion.search:
            found = self.sieve(criterion, shape.n).certificate(shape, deadline)
            if found:
                confirm(shape.dag, found, criterion.proves, deadline)
            return found
        found = find_witness(shape.dag, deadline, outcomes=self.settings.outcomes, hints=hints)
        if found:
            hints[:] = [found, *hints][:_HINTS]
        return found

    def _inherited(self, shape: Shape, certificate: Json) -> Json | None:
        """Return the certificate in a form that serves every graph inside this one."""
        if not self.settings.verify:
            return None
        return {
            "kind": "inclusion",
            "criterion": certificate["criterion"],
            "graph": Graph.from_dag(shape.dag).to_json(),
            "certificate": certificate,
        }
