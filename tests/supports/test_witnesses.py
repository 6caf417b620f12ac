import random
from collections import Counter
from itertools import combinations, product

import pytest

import gdag
from gdag.deadline import NEVER, Deadline, OutOfTime
from gdag.reasoner.checker.causal import CausalGraph
from gdag.reasoner.checker.kinds.support import check
from gdag.reasoner.checker.reading import Invalid
from gdag.reasoner.supports.search import find_witness
from gdag.reasoner.supports.witness import distribution_in_i
from helpers.graphs import all_mdags, mdag

BELL = gdag.parse("X -> A <-> B <- Y")


def accepted(graph, certificate):
    try:
        check(CausalGraph.from_json(graph.to_json()), certificate)
    except Invalid:
        return False
    return True


def test_the_search_fires_on_just_the_five_interesting_three_node_mdags():
    # Henson, Lal and Pusey's condition holds on the other 41.
    fired = [graph for graph in all_mdags(3) if find_witness(graph.dag, NEVER)]
    assert len(fired) == 5
    assert all(gdag.classify(graph, only=["hlp"]).verdict == "unknown" for graph in fired)


def test_the_search_agrees_with_listing_every_support_of_three_outcomes():
    partitions = [(0, 0, 0), (0, 0, 1), (0, 1, 0), (0, 1, 1), (0, 1, 2)]
    supports = {tuple(sorted(set(zip(*c, strict=True)))) for c in product(partitions, repeat=4)}
    doubtful = (g for g in random.Random(4).sample(all_mdags(4), 20) if len(g.latent) > 1)
    answers = set()
    for graph in doubtful:
        checked = CausalGraph.from_json(graph.to_json())
        expected = False
        for rows in supports:
            table = {"nodes": list(graph.observed), "rows": list(map(list, rows))}
            witness = table | {"p": [f"1/{len(rows)}"] * len(rows)}
            try:
                check(checked, {"witness": witness, "conflict": table})
            except Invalid:
                continue
            expected = True
            break
        assert bool(find_witness(graph.dag, NEVER, outcomes=3)) is expected, graph
        answers.add(expected)
    assert answers == {True, False}


def test_the_search_settles_hard_1_with_the_seven_outcomes_that_it_needs():
    # Khanna, Ansanelli, Pusey and Wolfe (2023) also needed seven.
    result = gdag.classify(gdag.load("hard-1"), only=["support"], timeout=300)
    assert (result.verdict, len(result.witness["rows"])) == ("interesting", 7)
    assert gdag.verify(result).valid is True


def test_a_witness_on_many_facets_is_found():
    facets = [(0, 1), (0, 2, 4), (0, 3, 4), (1, 2), (1, 3), (1, 4), (2, 3)]
    graph = mdag(5, [(0, 1), (0, 4), (1, 2), (1, 3), (2, 3), (2, 4), (3, 4)], facets)
    assert find_witness(graph.dag, NEVER, outcomes=3) is None
    assert accepted(graph, find_witness(graph.dag, NEVER))


@pytest.mark.parametrize("number", range(1, 15))
def test_four_outcomes_do_not_settle_an_open_graph(number):
    assert find_witness(gdag.load(f"open-{number}").dag, NEVER) is None


def test_a_hint_is_used_only_where_it_holds():
    triangle = mdag(3, [], list(combinations(range(3), 2)))
    hint = find_witness(triangle.dag, NEVER)
    assert find_witness(triangle.dag, NEVER, hints=[hint]) is hint
    assert find_witness(mdag(3, [], [(0, 1, 2)]).dag, NEVER, hints=[hint]) is None


def test_a_search_that_runs_out_of_time_does_not_say_none():
    with pytest.raises(OutOfTime):
        find_witness(gdag.load("triangle").dag, Deadline(0))


def test_an_infeasible_support_with_no_distribution_in_i_is_no_witness():
    xyab = ["0000", "0001", "0010", "0101", "0110", "1001", "1010", "1101", "1110"]
    result = gdag.support(BELL, xyab, nodes="XYAB")
    assert result.feasible is False
    assert distribution_in_i(BELL.dag, Counter(result.outcomes), NEVER) is None
    witness = result.to_json()["support"] | {"p": ["1/9"] * 9}
    assert not accepted(BELL, {"witness": witness, "conflict": result.certificate["conflict"]})


def test_weights_are_found_where_equal_ones_are_not_in_i():
    rows = [(0, 0, 0), (0, 0, 1), (0, 1, 0), (1, 0, 0), (1, 1, 0)]
    p = distribution_in_i(gdag.parse("A -> C <- B").dag, Counter(rows), NEVER)
    assert [8 * p[row] for row in rows] == [1, 1, 2, 2, 2]


def test_bell_shows_the_pr_box():
    witness = gdag.classify(BELL).witness
    assert witness["p"] == ["1/8"] * 8
    assert all(a ^ b == x & y for a, b, x, y in witness["rows"])


def discriminating(length):
    """x -> q1 <-> ... <-> v <-> y, with every q a parent of y."""
    y = length + 2
    edges = [(0, 1), *((q, y) for q in range(1, length + 1))]
    return mdag(y + 1, edges, [(q, q + 1) for q in range(1, y)])


def ring(size):
    return mdag(size, [], [(v, (v + 1) % size) for v in range(size)])


def shielded(length):
    """The same with all other pairs joined, so that no shorter path tells."""
    y = length + 2
    edges = [(0, 1), *((q, y) for q in range(1, length + 1))]
    edges += [(u, v) for u, v in combinations(range(1, y - 1), 2) if v > u + 1]
    return mdag(y + 1, edges, [(q, q + 1) for q in range(1, y)])


@pytest.mark.parametrize(
    "graph",
    [ring(5), ring(9), *map(discriminating, (1, 2, 4)), *map(shielded, (3, 4))],
    ids=lambda graph: graph.one_line(),
)
def test_long_cycles_and_discriminating_paths_get_a_witness(graph):
    assert gdag.classify(graph, only=["independence-pattern"]).verdict == "interesting"
    result = gdag.classify(graph, only=["pr-box", "parity"])
    assert result.witness
    assert gdag.verify(result).valid is True
