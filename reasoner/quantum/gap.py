"""Decide whether a causal structure has a quantum-classical gap.

Q is the set of observed distributions that the graph produces when its latent nodes are
quantum. It lies between the classical set C and the set I that obeys the graph's independences.
The graph has a gap when Q differs from C.

>>> result = gap("instrumental")
>>> result.gap, result.criterion, result.score, result.bound
(True, 'instrumental', Fraction(1, 5), Fraction(0, 1))
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from gdag.asp.children import bounded
from gdag.asp.criterion import Criterion, criterion_named, gap_rules
from gdag.deadline import DEFAULT_TIMEOUT, Deadline, OutOfTime
from gdag.dsl.dag import GDAG
from gdag.dsl.diagram import Diagram
from gdag.errors import Undecided
from gdag.reasoner.core.confirm import confirm
from gdag.reasoner.criteria.apply import find_in_time, within_limits
from gdag.reasoner.criteria.parts import SMALL, early_part, failing_parts
from gdag.reasoner.quantum.certificate import certify
from gdag.reasoner.quantum.result import Gap
from gdag.reasoner.quantum.roles import PartyRoles, find_roles
from gdag.reasoner.quantum.table import strategy_table
from gdag.reasoner.structure.graph import GraphLike, as_graph
from gdag.reasoner.structure.mdag import MDAG
from gdag.reasoner.structure.projection import mdag
from gdag.reasoner.structure.queries import as_names


def gap(
    graph: GraphLike, *, timeout: float = DEFAULT_TIMEOUT, only: Iterable[str] | None = None
) -> Gap:
    """Return True with a checked quantum strategy, False if the graph is uninteresting, or None.

    `only` names the rules to try.
    """
    deadline = Deadline(timeout)
    graph = as_graph(graph)
    dag = within_limits(graph, "gap")
    rules: Sequence[Criterion] = gap_rules()
    if only is not None:
        named = [criterion_named(name, rules) for name in as_names(only)]
        rules = [rule for rule in rules if rule in named]
    search = _Search(graph, rules, deadline)
    try:
        result = search.run(dag)
        if result.gap is not None:
            confirm(result.to_json(), deadline)
    except Undecided as cause:
        return Gap(graph, None, out_of_time=isinstance(cause, OutOfTime))
    return result


class _Search:
    """One graph's search. No step may take all of the time that is left."""

    def __init__(self, graph: Diagram, rules: Sequence[Criterion], deadline: Deadline) -> None:
        self.graph, self.rules, self.deadline = graph, rules, deadline
        self.out_of_time = False

    def run(self, dag: GDAG) -> Gap:
        """Return the answer, unchecked."""
        if roles := self._roles(early_part(dag, self._share(1 / 4))):
            return self._proved(roles)
        hlp = criterion_named("hlp")
        try:
            if certificate := find_in_time(hlp, dag, self._share(1 / 2)):
                return Gap(self.graph, False, hlp.name, hlp.source, certificate)
        except Undecided as cause:
            self._note(cause)
        if roles := self._roles(self._parts(dag)):
            return self._proved(roles)
        return Gap(self.graph, None, out_of_time=self.out_of_time)

    def _parts(self, dag: GDAG) -> Iterator[GDAG]:
        if dag.n_observed > SMALL:
            budget = self._share(1 / 2)
            yield from failing_parts(dag, budget)
            self.out_of_time |= not budget.remaining
        yield dag

    def _roles(self, parts: Iterable[GDAG]) -> PartyRoles | None:
        for part in parts:
            projection = None
            for rule in (rule for rule in self.rules if rule.fits(part.n_observed)):
                share = self._share(1 / 2)
                try:
                    projection = projection or bounded(
                        _projection, part, deadline=share, steps=len(part.edges) ** 2 // 2
                    )
                    # There is a closure for each source, and each looks at every edge.
                    size = len(projection.dag.names) * len(projection.dag.edges)
                    if roles := bounded(
                        find_roles, rule, projection, deadline=share, steps=10 * size
                    ):
                        return roles
                except Undecided as cause:
                    self._note(cause)
        return None

    def _proved(self, roles: PartyRoles) -> Gap:
        certificate = certify(roles)
        found = Gap(self.graph, True, roles.rule.name, roles.rule.source, certificate, roles=roles)
        return replace(found, table=strategy_table(certificate, self.graph.observed, self.deadline))

    def _share(self, fraction: float) -> Deadline:
        return self.deadline.within(self.deadline.remaining * fraction)

    def _note(self, cause: Undecided) -> None:
        self.out_of_time |= isinstance(cause, OutOfTime)


def _projection(dag: GDAG, deadline: Deadline) -> MDAG:
    return mdag(dag)
