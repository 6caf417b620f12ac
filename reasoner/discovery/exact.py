"""Have the solver find the structures that fit a few variables' tests best."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import log

from clingo import Model

from gdag.asp.rules import program
from gdag.asp.solver import Atoms, Solver, read_atoms
from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.errors import LimitError
from gdag.reasoner.core.nodes import node_set
from gdag.reasoner.discovery.knowledge import Knowledge
from gdag.reasoner.discovery.oracle import skeleton_of
from gdag.reasoner.discovery.orientation import Marks, orient
from gdag.reasoner.discovery.skeleton import Given, Pair, Skeleton, all_tests, atoms

MAX_VARIABLES = 7

Weights = Mapping[tuple[Pair, Given], int]
"""How much each test counts: above zero for independence, below for dependence."""

_STRONGEST = 30


def check_size(count: int) -> None:
    """Refuse more variables than the method can handle."""
    if count > MAX_VARIABLES:
        raise LimitError(
            f"the exact method handles up to {MAX_VARIABLES} variables, and there are {count}; "
            "ignore some, or use fci"
        )


def weight(p: float, alpha: float) -> int:
    """Return a test's weight, which grows with the distance of log p from log alpha."""
    distance = min(abs(log(max(p, 1e-300) / alpha)), _STRONGEST)
    return (1 + round(4 * distance)) * (1 if p >= alpha else -1)


def stated_weights(count: int, sets: Mapping[Pair, Sequence[Given]]) -> Weights:
    """Weigh each statement alike, and each dependence of a pair that none separates."""
    weights = {(ends, given): -1 for ends, given in all_tests(count) if ends not in sets}
    return weights | {(ends, given): 1 for ends in sets for given in sets[ends]}


def best_fit(
    names: Sequence[str], weights: Weights, knowledge: Knowledge, deadline: Deadline
) -> tuple[Skeleton, Marks, list[tuple[Pair, Given]], int]:
    """Return what the best patterns share, the tests that they overrule, and their number.

    An edge stays if any of them has it, and a mark if all of them do.
    """
    tests = {(*ends, node_set(given)): (ends, given) for ends, given in weights}
    facts = [
        atoms("observed", ((v,) for v in range(len(names)))),
        atoms("independent", ((*key, weights[t]) for key, t in tests.items() if weights[t] > 0)),
        atoms("dependent", ((*key, -weights[t]) for key, t in tests.items() if weights[t] < 0)),
        atoms("forbidden", sorted(knowledge.forbidden)) + knowledge.facts(),
    ]
    models: list[Atoms] = []

    def keep(model: Model) -> None:
        if model.optimality_proven or not model.cost:
            models.append(read_atoms(model.symbols(shown=True)))

    options = ["--opt-mode=optN", "--heuristic=domain", "--project=project"]
    Solver(program("discovery/exact"), *facts, options=options, deadline=deadline).each(keep)
    dags = [GDAG.canonical(names, map(tuple, m["arrow"]), m["confounded"]) for m in models]
    skeletons = [skeleton_of(dag, deadline) for dag in dags]
    first, *others = (orient(s, "fci", "majority", knowledge, deadline) for s in skeletons)
    tails = {end: why for end, why in first.tails.items() if all(end in m.tails for m in others)}
    heads = {
        e: why for e, why in first.arrowheads.items() if all(e in m.arrowheads for m in others)
    }
    votes = {t: v for t, v in first.votes.items() if all(m.votes.get(t) == v for m in others)}
    edges = frozenset().union(*(skeleton.edges for skeleton in skeletons))
    separators = {ends: s for ends, s in skeletons[0].separators.items() if ends not in edges}
    overruled = {tests[x, y, given] for m in models for x, y, given in m["overruled"]}
    shared = replace(skeletons[0], edges=edges, separators=separators)
    return shared, Marks(heads, tails, votes=votes), sorted(overruled), len(models)
