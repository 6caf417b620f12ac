"""The order in which criteria are tried, on a graph and on its parts, within one budget."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from gdag.asp.criterion import Criterion, criterion_named
from gdag.deadline import Deadline, OutOfTime
from gdag.dsl.dag import GDAG
from gdag.errors import BugError, Inexact, LimitError, Undecided
from gdag.reasoner.classification.result import Attempt
from gdag.reasoner.criteria.apply import confirm, find_in_time, search
from gdag.reasoner.criteria.kind import Certificate, Kind, SearchOptions, kind_named
from gdag.reasoner.criteria.kinds.part import lifted
from gdag.reasoner.criteria.parts import SMALL, early_part, failing_parts
from gdag.reasoner.structure.graph import Graph

_WORTH = {"not needed": 0, "too large": 1, "silent": 2, "out of time": 3, "fired": 4}
_BRIEFLY = SearchOptions(outcomes=4)


class Certified(NamedTuple):
    """A checked certificate for the whole graph."""

    criterion: Criterion
    certificate: Certificate

    @property
    def kind(self) -> Kind[Any]:
        """The kind of the criterion's own certificates."""
        return kind_named(self.criterion.certificate)

    @property
    def complete(self) -> bool:
        """Whether nothing is gained by going on, as it is while a witness is still wanted."""
        return self.kind.proves == "uninteresting" or self.kind.gives_witness


def outcome_of(cause: Exception) -> str:
    """Return what a criterion that gave up has said. Only more time helps one "out of time"."""
    if isinstance(cause, Inexact):
        return "silent"
    return "out of time" if isinstance(cause, OutOfTime) else "too large"


class CriteriaSearch:
    """One graph's classification in progress."""

    def __init__(self, dag: GDAG, chosen: Sequence[Criterion], deadline: Deadline) -> None:
        self.dag, self.chosen, self.deadline = dag, chosen, deadline
        self.outcomes: dict[str, str] = {}
        self.proofs: list[Certified] = []
        self._found_parts: list[GDAG] = []
        self._more_parts: Iterator[GDAG] | None = None

    @property
    def best(self) -> Certified | None:
        """The first proof with a plain witness, or else that is complete, or else the first."""
        return max(self.proofs, key=lambda p: (p.complete, not p.kind.extreme), default=None)

    @property
    def tried(self) -> list[Attempt]:
        """What each criterion that was reached said."""
        reached = (c.name for c in self.chosen if c.name in self.outcomes)
        return [Attempt(name, self.outcomes[name]) for name in reached]

    def until_decided(self) -> None:
        """Try cheap criteria before searches, and small graphs before large ones."""
        cheap = [c for c in self.chosen if c.proves == "interesting" and not c.search]
        uses_parts = criterion_named("hlp") in self.chosen
        plan = (
            (cheap if uses_parts else [], early_part(self.dag, self._share(1 / 4))),
            ([c for c in self.chosen if c.proves == "uninteresting"], iter([self.dag])),
            (cheap, self._targets()),
            ([c for c in self.chosen if c.search], self._targets()),
        )
        for group, targets in plan:
            for target in targets if group else ():
                for criterion in group:
                    proof = self._try(criterion, target)
                    if proof and proof.complete:
                        self._plainer_witness(proof)
                        return

    def exhaustively(self) -> None:
        """Let every criterion speak: on the whole graph, or on its parts if it is too large."""
        for criterion in self.chosen:
            settled = self.best
            if criterion.search and settled and settled.criterion.proves != criterion.proves:
                self._record(criterion, "not needed")
            elif not self._try(criterion, self.dag) and not criterion.fits(self.dag.n_observed):
                any(self._try(criterion, part) for part in self._parts())
        if len({proof.criterion.proves for proof in self.proofs}) > 1:
            raise BugError(f"both verdicts were proved. Please report:\n{Graph.from_dag(self.dag)}")

    def _plainer_witness(self, proof: Certified) -> None:
        """Look briefly for a small support on the nodes of a witness with extreme probabilities."""
        certificate, support = proof.certificate, criterion_named("support")
        if proof.kind.extreme and support in self.chosen and support.name not in self.outcomes:
            nodes = kind_named(certificate["kind"]).highlight(certificate).nodes
            part = self.dag.part([self.dag.index[name] for name in nodes])
            self._try(support, self.dag if len(nodes) == self.dag.n_observed else part, _BRIEFLY)

    def _try(
        self, criterion: Criterion, target: GDAG, options: SearchOptions | None = None
    ) -> Certified | None:
        if self.outcomes.get(criterion.name) == "fired":
            return None
        if not criterion.fits(target.n_observed):
            self._record(criterion, "too large")
            return None
        # No criterion may starve those after it, and the checker needs a share too.
        share = 0.9 if criterion is self.chosen[-1] else 0.5
        try:
            if options:
                certificate = search(criterion, target, self._share(share), options)
            else:
                certificate = find_in_time(criterion, target, self._share(share))
            if certificate:
                if target is not self.dag:
                    certificate = lifted(self.dag, target, certificate)
                confirm(self.dag, certificate, criterion.proves, self.deadline)
        except (Undecided, LimitError, MemoryError) as cause:
            self._record(criterion, outcome_of(cause))
            return None
        self._record(criterion, "fired" if certificate else "silent")
        if not certificate:
            return None
        self.proofs.append(Certified(criterion, certificate))
        if not self.proofs[-1].complete:
            self.deadline = self.deadline.within(max(1.0, self.deadline.remaining / 4))
        return self.proofs[-1]

    def _record(self, criterion: Criterion, outcome: str) -> None:
        before = self.outcomes.get(criterion.name, outcome)
        self.outcomes[criterion.name] = max(before, outcome, key=_WORTH.__getitem__)

    def _targets(self) -> Iterator[GDAG]:
        parts = self._parts()
        if self.dag.n_observed > SMALL and (first := next(parts, None)):
            yield first
        yield self.dag
        yield from parts

    def _parts(self) -> Iterator[GDAG]:
        yield from self._found_parts
        if self._more_parts is None:
            if self.outcomes.get("hlp") not in ("silent", "out of time"):
                return
            self._more_parts = failing_parts(self.dag, self._share(1 / 2))
        for part in self._more_parts:
            self._found_parts.append(part)
            yield part

    def _share(self, fraction: float) -> Deadline:
        return self.deadline.within(self.deadline.remaining * fraction)
