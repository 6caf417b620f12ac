import json
import random
from itertools import combinations, product

import pytest

import gdag
from gdag.deadline import NEVER
from gdag.reasoner.checker.causal import CausalGraph
from gdag.reasoner.checker.reading import Invalid
from gdag.reasoner.checker.supports import require_infeasible
from gdag.reasoner.structure import projection
from gdag.reasoner.supports import worlds
from gdag.reasoner.supports.labelling import plainly_infeasible
from gdag.reasoner.supports.support import refute
from helpers.graphs import all_mdags, mdag, powerset
from helpers.shared import shared

BELL = gdag.parse("X -> A <-> B <- Y")
PR_BOX = [dict(X=x, Y=y, A=a, B=a ^ x & y) for x, y, a in product((0, 1), repeat=3)]  # noqa: C408
TRIANGLE = [(0, 1), (0, 2), (1, 2)]


def random_structure(rng, n):
    edges = [pair for pair in combinations(rng.sample(range(n), n), 2) if rng.random() < 0.4]
    facets = {tuple(sorted(rng.sample(range(n), rng.randint(2, n - 1)))) for _ in range(3)}
    return edges, sorted(facets)


def simulate(rng, n, edges, facets):
    """The support of random functions of binary sources, some of them private."""
    sources = [*facets, *((v,) for v in range(n) if rng.random() < 0.3)]
    tables, outcomes = {}, set()

    def value(v, world):
        parents = [value(u, world) for u, w in edges if w == v]
        seen = [s for s, fed in zip(world, sources, strict=True) if v in fed]
        return tables.setdefault((v, *parents, *seen), rng.randrange(2))

    for world in product((0, 1), repeat=len(sources)):
        outcomes.add(tuple(value(v, world) for v in range(n)))
    return sorted(outcomes)


def refuted_by_checker(graph, rows):
    table = {"nodes": list(graph.observed), "rows": [list(row) for row in rows]}
    try:
        require_infeasible(CausalGraph.from_json(graph.to_json()), rows, table)
    except Invalid:
        return False
    return True


def test_the_answers_of_mdag_analysis_are_reproduced():
    for line in shared("supports.jsonl").read_text().splitlines():
        case = json.loads(line)
        result = gdag.support(mdag(case["n"], case["edges"], case["facets"]), case["support"])
        assert result.feasible is case["feasible"], case


def test_every_instrumental_support_agrees_with_listing_the_strategies():
    # Z -> X -> Y with X <-> Y: a model mixes pairs of functions, and any values of Z occur.
    graph, cube = mdag(3, [(0, 1), (1, 2)], [(1, 2)]), list(product((0, 1), repeat=3))
    functions = list(product((0, 1), repeat=2))
    for rows in powerset(cube)[1:]:
        settings = {z for z, _, _ in rows}
        strategies = [{(z, f[z], g[f[z]]) for z in settings} for f in functions for g in functions]
        expected = set().union(*(s for s in strategies if s <= rows)) == rows
        assert gdag.support(graph, rows).feasible is expected, rows
        assert refuted_by_checker(graph, sorted(rows)) is not expected, rows


def test_the_support_of_a_simulated_model_is_feasible_and_cannot_be_refuted():
    rng = random.Random(1)
    for _ in range(60):
        n = rng.randint(3, 5)
        edges, facets = random_structure(rng, n)
        graph, rows = mdag(n, edges, facets), simulate(rng, n, edges, facets)
        assert gdag.support(graph, rows).feasible is True, (graph, rows)
        assert len(rows) > 6 or not refuted_by_checker(graph, rows), (graph, rows)


@pytest.mark.parametrize("lazily", [False, True])
def test_the_rules_and_the_checker_agree_on_random_supports(lazily, monkeypatch):
    if lazily:
        monkeypatch.setattr(worlds, "_EAGER", 0)
    rng, answers = random.Random(2), set()
    for _ in range(60):
        graph = mdag(4, *random_structure(rng, 4))
        rows = sorted(
            rng.sample(list(product((0, 1), (0, 1, 2), (0, 1), (0, 1))), rng.randint(2, 5))
        )
        feasible = gdag.support(graph, rows).feasible
        assert feasible is not refuted_by_checker(graph, rows), (graph, rows)
        answers.add(feasible)
    assert answers == {True, False}


def test_the_w_outcomes_conflict_in_the_triangle_but_not_under_one_common_cause():
    w = [(0, 0, 1), (0, 1, 0), (1, 0, 0)]
    assert gdag.support(mdag(3, [], TRIANGLE), w).conflict == tuple(w)
    assert gdag.support(mdag(3, [], [(0, 1, 2)]), w).feasible is True
    assert refute(mdag(3, [], [(0, 1, 2)]).dag, w, NEVER) is None


def test_a_conflict_is_relative_to_the_whole_support():
    # Two rows of the PR box conflict, and yet a larger support that holds them is feasible.
    result = gdag.support(BELL, PR_BOX)
    assert (result.feasible, len(result.conflict), result.certificate["minimal"]) == (
        False,
        2,
        True,
    )
    assert gdag.support(BELL, product((0, 1), repeat=4)).feasible is True


def test_latent_nodes_with_parents_are_projected_first():
    graph = gdag.parse("latent L, M; A -> L -> B; L -> M -> C")
    assert gdag.support(graph, ["000", "011", "101", "110"]).feasible is True
    assert gdag.support(gdag.parse("latent L; A -> L -> B; C"), ["000", "111"]).feasible is False


def test_large_supports_and_graphs_are_decided():
    assert gdag.support(gdag.parse("A <-> B"), [(i, i) for i in range(300)]).feasible is True
    ring = mdag(14, [], [(v, (v + 1) % 14) for v in range(14)])
    assert gdag.support(ring, [(0,) * 14, (1,) * 14]).feasible is False


def test_running_out_of_time_or_room_is_unknown():
    late = gdag.support(BELL, PR_BOX, timeout=0)
    assert (late.feasible, late.certificate) == (None, None)
    assert gdag.verify(late).valid is False
    ring = mdag(60, [], [(v, (v + 1) % 60) for v in range(60)])
    vast = gdag.support(ring, [(0,) * 60, (1,) * 60])
    assert vast.feasible is None
    assert "limit" in str(vast)


def test_the_quick_test_refutes_only_infeasible_supports():
    rng, refuted = random.Random(8), 0
    for graph in rng.sample(all_mdags(4), 60):
        rows = rng.sample(list(product(range(2), repeat=4)), rng.randint(2, 4))
        if plainly_infeasible(projection.mdag(graph.dag), rows, rows, NEVER):
            refuted += 1
            assert refuted_by_checker(graph, rows), (graph, rows)
    assert refuted > 10
