"""A plan turns any model of the simulated graph into a model of the other, exactly."""

import json
from collections import defaultdict
from fractions import Fraction
from itertools import product
from pathlib import Path
from random import Random

import networkx as nx
import pytest

import gdag

LINES = (Path(__file__).parents[2] / "benchmarks/comparison/pairs.jsonl").read_text(
    encoding="utf-8"
)
PAIRS = [pair for pair in map(json.loads, LINES.splitlines()) if pair["by"].endswith("ing")][::6]


def random_model(rng, graph):
    """Return the variables, and their joint law under random tables on two values."""
    projection = gdag.project(graph)
    dag = nx.DiGraph([*projection.edges, *((f, v) for f in projection.facets for v in f)])
    dag.add_nodes_from(projection.observed)
    variables = list(nx.topological_sort(dag))
    chance = defaultdict(lambda: Fraction(rng.randint(1, 6), 7))
    joint = {}
    for values in product((0, 1), repeat=len(variables)):
        value, joint[values] = dict(zip(variables, values, strict=True)), 1
        for x in variables:
            p = chance[x, *(value[u] for u in dag.predecessors(x))]
            joint[values] *= p if value[x] else 1 - p
    return variables, joint


def marginal(variables, law, kept):
    found, columns = defaultdict(Fraction), [variables.index(x) for x in kept]
    for values, p in law.items():
        found[tuple(values[i] for i in columns)] += p
    return found


def followed(steps, graph, variables, joint):
    """Return the law of the nodes when each group samples from only what its members know."""
    projection = gdag.project(graph)
    live, law, knowers = [], {(): Fraction(1)}, {}
    for step in steps:
        if "forget" in step:
            kept = [x for x in live if x != tuple(step["forget"])]
            live, law = kept, marginal(live, law, kept)
            continue
        x = step["draw"] if isinstance(step["draw"], str) else tuple(step["draw"])
        group = set(step["group"])
        assert len(group) == 1 or any(group <= set(facet) for facet in projection.facets)
        assert x in group or x not in projection.observed
        known = [y for y in live if group <= knowers[y]]
        both, alone = (marginal(variables, joint, kept) for kept in ([*known, x], known))
        grown = {}
        for values, p in law.items():
            seen = tuple(values[live.index(y)] for y in known)
            grown |= {(*values, a): p * both[*seen, a] / alone[seen] for a in (0, 1)}
        live, law = [*live, x], grown
        knowers[x] = group | {child for parent, child in projection.edges if parent == x}
    return marginal(live, law, projection.observed)


@pytest.mark.parametrize("seed", range(len(PAIRS)))
def test_following_a_plan_gives_the_same_distribution(seed):
    first, second = (gdag.parse(PAIRS[seed][key]) for key in ("first", "second"))
    steps = gdag.compare(first, second).certificate["first_simulates_second"]["steps"]
    variables, joint = random_model(Random(seed), second)
    assert followed(steps, first, variables, joint) == marginal(variables, joint, second.observed)


def test_a_plan_that_the_checker_rejects_gives_another_distribution():
    first, second = gdag.parse("A -> B -> C"), gdag.parse("A -> B <- C")
    steps = [{"draw": v, "group": [v]} for v in "ABC"]
    variables, joint = random_model(Random(0), second)
    assert followed(steps, first, variables, joint) != marginal(variables, joint, "ABC")
    answer = gdag.compare(first, second).to_json() | {"first_simulates_second": True}
    answer["certificate"]["first_simulates_second"] = {"kind": "plan", "steps": steps}
    assert "step 3" in gdag.verify(answer).reason
