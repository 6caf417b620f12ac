"""The sweep of the rule test: a criterion against the known verdicts. Sandbox only."""

from collections.abc import Iterator, Sequence

from gdag.asp.criterion import Criterion
from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.reasoner.criteria.apply import apply
from gdag.reasoner.enumeration.gdags import GdagRules
from gdag.reasoner.enumeration.graphs import gdag_of, latent_sets, mdags, unlabelled_dags
from gdag.reasoner.enumeration.packed import decode
from gdag.reasoner.enumeration.verdicts import Verdicts
from gdag.reasoner.structure.mdag import MDAG
from gdag.reasoner.structure.projection import mdag
from gdag.reasoner.user_rules.apply import SILENT, RuleFinding
from gdag.reasoner.user_rules.load import UserCriterion
from gdag.reasoner.user_rules.result import Score, ShownGraph
from gdag.reasoner.user_rules.sweep import findings


def score_gdags(criterion: Criterion, sizes: Sequence[int], deadline: Deadline) -> Score:
    """Sweep the GDAGs with these numbers of nodes."""
    graphs = []
    for n in sizes:
        rules = GdagRules(n)
        for edges in unlabelled_dags(n):
            deadline.check()
            projection = rules.projections(edges)
            codes = latent_sets(n, edges)
            graphs += [(gdag_of(n, edges, code), decode(projection[code])) for code in codes]
    return _score(criterion, graphs, deadline)


def score_mdags(criterion: Criterion, observed: int, swept: int, deadline: Deadline) -> Score:
    """Sweep the mDAGs on up to `observed` nodes that have more than `swept` nodes in all."""
    every = (decode(packed) for n in range(1, observed + 1) for packed in mdags(n))
    graphs = [(each.dag, each) for each in every if len(each.dag.names) > swept]
    return _score(criterion, graphs, deadline)


def score_graphs(criterion: Criterion, dags: Sequence[GDAG], deadline: Deadline) -> Score:
    """Sweep the given graphs."""
    return _score(criterion, [(dag, mdag(dag)) for dag in dags], deadline)


def firing(criterion: Criterion, dags: Sequence[GDAG], deadline: Deadline) -> list[bool]:
    """Return whether the criterion fires on each graph."""
    return [finding is not SILENT for finding in _findings(criterion, dags, deadline)]


def _findings(
    criterion: Criterion, dags: Sequence[GDAG], deadline: Deadline
) -> Iterator[RuleFinding]:
    if isinstance(criterion, UserCriterion):
        return findings(criterion, dags, deadline)
    found = (criterion.fits(dag.n_observed) and apply(criterion, dag, deadline) for dag in dags)
    return (RuleFinding("verified") if certificate else SILENT for certificate in found)


def _score(criterion: Criterion, graphs: list[tuple[GDAG, MDAG]], deadline: Deadline) -> Score:
    """Go from the smallest graph upwards, and stop at the first counterexample."""
    graphs.sort(key=lambda graph: (len(graph[0].names), len(graph[0].edges)))
    score, verdicts = Score(), Verdicts(deadline)
    said = _findings(criterion, [dag for dag, _ in graphs], deadline)
    for (dag, projection), (status, _, note) in zip(graphs, said, strict=True):
        score.counts.update(("graphs", status))
        if status == "silent":
            continue
        deciding = verdicts.deciding(projection)
        if deciding and deciding.proves != criterion.proves:
            verdicts.confirm(deciding, projection, dag)
            score.counterexample = ShownGraph(dag, deciding.name)
            break
        if status == "claimed":
            score.unverified = score.unverified or ShownGraph(dag, note)
        if not deciding:
            score.counts.update(("new", f"new {status}"))
            score.new = score.new or ShownGraph(dag)
    return score
