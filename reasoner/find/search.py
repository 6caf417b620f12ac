"""Search spaces of graphs. Sandbox only.

The solver imposes all that says "there is": edges, independences, the user's constraints and
one criterion that must fire. That a criterion is silent says "there is no", which takes a
second solver for each graph that the first one finds.
"""

from collections.abc import Sequence
from typing import NamedTuple

from clingo import Model

from gdag.asp.criterion import Criterion, criteria
from gdag.asp.solver import Solver, read_atoms
from gdag.deadline import Deadline, OutOfTime
from gdag.dsl.dag import GDAG
from gdag.reasoner.enumeration.verdicts import Verdicts, is_graphical
from gdag.reasoner.find.requirements import Requirements
from gdag.reasoner.find.spaces import GraphSpace, Neighbourhood
from gdag.reasoner.structure.mdag import MDAG
from gdag.reasoner.user_rules.answers import Stop
from gdag.reasoner.user_rules.load import UserCriterion
from gdag.reasoner.user_rules.sweep import findings
from gdag.reasoner.user_rules.vocabulary import hidden, sealed

_OPTIONS = ("--project=project",)
_BATCH = 500


class Hit(NamedTuple):
    """A graph that meets the conditions, with its checked verdict."""

    dag: GDAG
    verdict: str
    criterion: str | None


def search(
    spaces: Sequence[GraphSpace],
    required: Requirements,
    limit: int,
    largest: int | None,
    deadline: Deadline,
) -> tuple[list[Hit], Stop]:
    """Return up to `limit` graphs, smallest first, and why the search stopped early if it did."""
    # The graphs found so far must reach the parent before it ends this process.
    state = _GraphSearch(required, limit, deadline.within(deadline.remaining * 0.97))
    try:
        state.run(spaces, largest)
    except OutOfTime:
        return state.hits, "timeout"
    return state.hits, "limit" if state.full else None


class _GraphSearch:
    def __init__(self, required: Requirements, limit: int, deadline: Deadline) -> None:
        self.required, self.limit, self.deadline = required, limit, deadline
        self.verdicts = Verdicts(deadline)
        self.hits: list[Hit] = []
        tests = [(c, False) for c in required.silent] + [(c, True) for c in required.fires]
        self.tests = sorted(tests, key=lambda test: not is_graphical(test[0]))
        self.batch = _BATCH if any(isinstance(c, UserCriterion) for c, _ in tests) else 1

    @property
    def full(self) -> bool:
        return 0 < self.limit <= len(self.hits)

    def run(self, spaces: Sequence[GraphSpace], largest: int | None) -> None:
        grounded = [(space, self.ground(space)) for space in spaces]
        live = [(space, solver) for space, solver in grounded if solver.satisfiable()]
        is_near = any(isinstance(space, Neighbourhood) for space in spaces)
        if largest is None and not is_near:
            # Counting edges slows the solver severalfold, and matters only if the limit cuts in.
            for space, solver in live:
                self.collect(space, solver)
            if not self.full:
                return
            self.hits.clear()
        top = max((space.largest for space, _ in live), default=-1)
        for size in range(min(top, top if largest is None else largest) + 1):
            for space, solver in live:
                solver.ground("size", size)
                if sized := solver.literal("__sized", size):
                    self.collect(space, solver, [sized])
                    solver.control.release_external(sized)
            if self.full or (self.hits and is_near):
                return

    def ground(self, space: GraphSpace) -> Solver:
        rules, criterion = self.required.rules, self.embedded()
        files = [space.rules, "find/symmetry", *self.required.files]
        files += criterion.file.header["reads"] if criterion else ()
        guessed = ["projection"] if space.is_mdags else []
        texts = [
            sealed(rules.libraries if rules else (), guessed, files),
            hidden(f"{criterion.file.text}\n:- not applies.") if criterion else "",
            space.facts() + self.required.facts(space.named),
        ]
        if rules:
            return rules.ground(*texts, options=_OPTIONS, deadline=self.deadline)
        return Solver(*texts, options=_OPTIONS, deadline=self.deadline)

    def embedded(self) -> Criterion | None:
        """Return a criterion that must fire and can share a program with the user's rules."""
        wanted, rules = list(self.required.fires), self.required.rules
        if self.required.verdict == "uninteresting" and len(criteria("uninteresting")) == 1:
            wanted += criteria("uninteresting")
        if rules and ("#edge" in rules.code or "sets" in rules.libraries):
            return None
        plain = (c for c in wanted if is_graphical(c) and not isinstance(c, UserCriterion))
        return next((c for c in plain if len(c.attempts) == 1), None)

    def collect(self, space: GraphSpace, solver: Solver, assume: Sequence[int] = ()) -> None:
        pending: list[tuple[GDAG, MDAG]] = []

        def visit(model: Model) -> bool:
            pending.append(space.read(read_atoms(model.symbols(shown=True))))
            if len(pending) >= self.batch:
                self.keep(pending)
                pending.clear()
            return not self.full

        if not self.full:
            solver.each(visit, assume)
            self.keep(pending)

    def keep(self, graphs: Sequence[tuple[GDAG, MDAG]]) -> None:
        self.deadline.check()
        for criterion, wanted in self.tests:
            if isinstance(criterion, UserCriterion):
                said = findings(criterion, [dag for dag, _ in graphs], self.deadline)
                fired = [finding.status != "silent" for finding in said]
            else:
                fired = [self.verdicts.fires(criterion, mdag) for _, mdag in graphs]
            graphs = [graph for graph, did in zip(graphs, fired, strict=True) if did == wanted]
        for dag, mdag in graphs:
            deciding = self.verdicts.deciding(mdag)
            verdict = deciding.proves if deciding else "unknown"
            if self.required.verdict in (None, verdict) and not self.full:
                if deciding:
                    self.verdicts.confirm(deciding, mdag, dag)
                self.hits.append(Hit(dag, verdict, deciding.name if deciding else None))
