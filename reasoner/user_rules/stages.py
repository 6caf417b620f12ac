"""The sweep of the rule test: a criterion against the known verdicts. Sandbox only."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gdag.asp.criterion import Criterion
from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.reasoner.criteria.apply import apply
from gdag.reasoner.enumeration.gdags import GdagRules
from gdag.reasoner.enumeration.graphs import gdag_of, latent_sets, shapes, unlabelled_dags
from gdag.reasoner.enumeration.known import Candidate, Known
from gdag.reasoner.user_rules.apply import SILENT, Finding
from gdag.reasoner.user_rules.load import UserCriterion
from gdag.reasoner.user_rules.sweep import findings


class Case(NamedTuple):
    """A graph to show, and why: the criterion that refutes the rule, or the checker's words."""

    dag: GDAG
    reason: str = ""


@dataclass
class Score:
    """Counts of "graphs", "verified", "claimed", "new" and "new verified", and first cases."""

    counts: Counter[str] = field(default_factory=Counter)
    counterexample: Case | None = None
    unverified: Case | None = None
    new: Case | None = None

    def add(self, later: "Score") -> None:
        """Count a later stage too."""
        self.counts += later.counts
        self.counterexample = self.counterexample or later.counterexample
        self.unverified = self.unverified or later.unverified
        self.new = self.new or later.new


def score_gdags(criterion: Criterion, sizes: Sequence[int], deadline: Deadline) -> Score:
    """Sweep the GDAGs with these numbers of nodes."""
    graphs = []
    for n in sizes:
        rules = GdagRules(n)
        for edges in unlabelled_dags(n):
            deadline.check()
            projection = rules.projections(edges)
            codes = latent_sets(n, edges)
            graphs += [Candidate(gdag_of(n, edges, code), projection[code]) for code in codes]
    return _score(criterion, graphs, deadline)


def score_mdags(criterion: Criterion, observed: int, swept: int, deadline: Deadline) -> Score:
    """Sweep the mDAGs on up to `observed` nodes that have more than `swept` nodes in all."""
    every = (shape for n in range(1, observed + 1) for shape in shapes(n))
    graphs = [Candidate(s.dag, s) for s in every if s.n + s.facets.bit_count() > swept]
    return _score(criterion, graphs, deadline)


def score_graphs(criterion: Criterion, dags: Sequence[GDAG], deadline: Deadline) -> Score:
    """Sweep the given graphs."""
    return _score(criterion, [Candidate(dag) for dag in dags], deadline)


def firing(criterion: Criterion, dags: Sequence[GDAG], deadline: Deadline) -> list[bool]:
    """Return whether the criterion fires on each graph."""
    return [finding is not SILENT for finding in _findings(criterion, dags, deadline)]


def _findings(criterion: Criterion, dags: Sequence[GDAG], deadline: Deadline) -> Iterator[Finding]:
    if isinstance(criterion, UserCriterion):
        return findings(criterion, dags, deadline)
    found = (criterion.fits(dag.n_observed) and apply(criterion, dag, deadline) for dag in dags)
    return (Finding("verified") if certificate else SILENT for certificate in found)


def _score(criterion: Criterion, graphs: list[Candidate], deadline: Deadline) -> Score:
    """Go from the smallest graph upwards, and stop at the first counterexample."""
    graphs.sort(key=lambda graph: (len(graph.dag.names), len(graph.dag.edges)))
    score, known = Score(), Known(deadline)
    said = _findings(criterion, [graph.dag for graph in graphs], deadline)
    for graph, (status, _, note) in zip(graphs, said, strict=True):
        score.counts.update(("graphs", status))
        if status == "silent":
            continue
        deciding = known.deciding(graph)
        if deciding and deciding.proves != criterion.proves:
            known.confirm(deciding, graph)
            score.counterexample = Case(graph.dag, deciding.name)
            break
        if status == "claimed":
            score.unverified = score.unverified or Case(graph.dag, note)
        if not deciding:
            score.counts.update(("new", f"new {status}"))
            score.new = score.new or Case(graph.dag)
    return score
