"""Apply a user's criterion to many small graphs, grounding it once for each size."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from gdag.asp.children import in_child
from gdag.asp.criterion import Criterion
from gdag.asp.rules import program
from gdag.asp.solver import Solver
from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.facts import numbered_facts
from gdag.errors import RuleError
from gdag.reasoner.user_rules.apply import SILENT, RuleFinding, best_finding, finding_on, solvers
from gdag.reasoner.user_rules.blame import blaming
from gdag.reasoner.user_rules.load import UserCriterion
from gdag.reasoner.user_rules.vocabulary import renamed

# Sharing a grounding pays from this many graphs, while they have no more nodes than this.
_ENOUGH = 8
_SMALL = 7


def apply_many(criterion: Criterion, dags: Sequence[GDAG], deadline: Deadline) -> list[str]:
    """Return "verified", "claimed" or "silent" for each graph. A child process does the work."""
    assert isinstance(criterion, UserCriterion)
    with blaming(criterion.rules):
        return in_child(_statuses, criterion, dags, deadline=deadline)


def _statuses(criterion: UserCriterion, dags: Sequence[GDAG], deadline: Deadline) -> list[str]:
    return [finding.status for finding in findings(criterion, dags, deadline)]


def findings(
    criterion: UserCriterion, dags: Sequence[GDAG], deadline: Deadline
) -> Iterator[RuleFinding]:
    """Yield the finding on each graph in turn. Call this only in a sandbox."""
    # The edges of many DAGs together form cycles, on which a rule that counts steps never ends.
    # Such a rule is shared only among graphs that have a topological order in common.
    keys = [
        (dag.n_observed, len(dag.names), *(_order(dag) if criterion.rules.grows else ()))
        for dag in dags
    ]
    groups: dict[tuple[int, ...], list[GDAG]] = {}
    for key, dag in zip(keys, dags, strict=True):
        groups.setdefault(key, []).append(dag)
    shared: dict[tuple[int, ...], list[_Shared]] = {}
    for key, dag in zip(keys, dags, strict=True):
        if not criterion.fits(dag.n_observed):
            yield SILENT
            continue
        if key not in shared:
            shared[key] = _share(criterion, groups[key], deadline)
        if shared[key]:
            runs = ((each.solver, each.fix(dag)) for each in shared[key])
            yield best_finding(criterion, dag, runs, deadline)
        else:
            yield finding_on(criterion, dag, deadline)


def _order(dag: GDAG) -> list[int]:
    """Return a topological order that many graphs share: latent nodes as early as they can be."""
    rank: dict[int, tuple[int, int]] = {}
    for v in dag.order:
        after, steps = max((rank[u] for u in dag.parents[v]), default=(-1, 0))
        rank[v] = (v, 0) if after < v < dag.n_observed else (after, steps + 1)
    return sorted(rank, key=lambda v: (rank[v], v))


class _Shared:
    """A criterion grounded on a graph whose edges are left open."""

    def __init__(self, solver: Solver, edges: Sequence[tuple[int, int]]) -> None:
        self.solver = solver
        self.literals = {edge: solver.literal("edge", *edge) or 0 for edge in edges}

    def fix(self, dag: GDAG) -> list[int]:
        present = set(dag.edges)
        return [x if edge in present else -x for edge, x in self.literals.items()]


def _share(criterion: UserCriterion, group: Sequence[GDAG], deadline: Deadline) -> list[_Shared]:
    """Return the shared groundings, or none if each graph needs its own."""
    if len(group) < _ENOUGH or group[0].n_observed > _SMALL:
        return []
    edges = sorted({edge for dag in group for edge in dag.edges})
    nodes = GDAG(group[0].names, (), group[0].n_observed, 0, group[0].n_written)
    facts = numbered_facts(nodes) + "".join(f"_possible({u},{v})." for u, v in edges)
    # A complaint may be about a mixture of edges that none of the graphs has.
    with suppress(RuleError):
        graph = renamed(program("find/open_edges") + facts, "_")
        return [_Shared(solver, edges) for solver in solvers(criterion, graph, deadline)]
    return []
