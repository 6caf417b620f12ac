import copy
from itertools import combinations
from random import Random

import pytest

import gdag
from helpers import oracles
from helpers.graphs import mdag, ordered_dags, random_mdag

TRIANGLE = "A <-> B <-> C <-> A"
CASES = [
    ("latent L, M; A -> L -> M -> B", "A -> B", True, "moves"),
    ("A -> B -> C", "A <- B <- C", True, "both-uninteresting"),
    ("Z -> X -> Y; X <-> Y", "Z <-> X -> Y; X <-> Y", True, "moves"),
    ("Z -> X -> Y; X <-> Y", "Z -> X -> Y; Z <-> X <-> Y", True, "moves"),
    ("A -> B -> C", "A -> B <- C", False, "independence"),
    ("Z -> X -> Y; X <-> Y", "Z -> X -> Y; Z -> Y", False, "agreement"),
    (TRIANGLE, "latent U; U -> {A B C}", False, "verdicts"),
    (
        f"{TRIANGLE}; X -> D <-> E <- Y",
        "latent U; U -> {A B C}; X -> D <-> E <- Y",
        False,
        "agreement",
    ),
    ("A -> B", "A -> C", False, "nodes"),
]


@pytest.mark.parametrize(("first", "second", "equivalent", "kind"), CASES)
def test_each_answer_has_a_reason_that_the_checker_accepts(first, second, equivalent, kind):
    for texts in ((first, second), (second, first)):
        result = gdag.compare(*map(gdag.parse, texts))
        assert (result.equivalent, result.certificate["kind"]) == (equivalent, kind)
        assert gdag.verify(result).valid
        assert not gdag.verify(result.to_json() | {"equivalent": not equivalent}).valid


def test_moves_do_not_verify_for_another_graph():
    answer = gdag.compare(*map(gdag.parse, CASES[2][:2])).to_json()
    damaged = copy.deepcopy(answer)
    damaged["second_graph"]["edges"].append(["Z", "Y"])
    assert not gdag.verify(damaged).valid


def test_same_independences_and_skeleton_match_brute_force():
    rng, same = Random(6), 0
    for _ in range(150):
        first = random_mdag(rng, 5, density=0.4, facets=2)
        edges = [edge for edge in first.edges if rng.random() < 0.93]
        second = gdag.Graph(first.nodes, edges, latent=first.latent)
        result = gdag.compare(first, second, timeout=1)
        assert result.same_independencies == (
            oracles.statements(first) == oracles.statements(second)
        )
        assert result.same_skeleton == (gdag.skeleton(first) == gdag.skeleton(second))
        same += result.same_independencies
    assert 30 < same < 140


def test_a_discriminating_path_tells_graphs_apart():
    first, second = (
        gdag.parse(f"X -> Q <-> R <-> V; {{Q R}} -> Y; V {mark} Y") for mark in ("->", "<->")
    )
    result = gdag.compare(first, second)
    assert (result.same_skeleton, result.same_independencies) == (True, False)


def test_ordered_mdags_on_three_nodes_fall_into_the_fifteen_published_classes():
    # Ansanelli, Wolfe and Spekkens (2025) count 15 classes among these 72 graphs.
    pairs = list(combinations(range(3), 2))
    complexes = [[(0, 1, 2)], *(list(c) for k in range(4) for c in combinations(pairs, k))]
    classes = []
    for graph in (mdag(3, edges, facets) for edges in ordered_dags(3) for facets in complexes):
        if not any(gdag.compare(graph, member).equivalent for member in classes):
            classes.append(graph)
    assert len(classes) == 15


def test_a_timeout_is_unknown_and_not_no(cli):
    found = cli("compare", "hlp-15", "hlp-16", "--timeout", 0, "--json").json
    assert [found[key] for key in ("equivalent", "same_skeleton", "same_independencies")] == [
        None
    ] * 3


@pytest.mark.parametrize(("first", "second", "equivalent", "kind"), CASES)
def test_a_false_remark_on_skeletons_or_independences_is_rejected(first, second, equivalent, kind):
    answer = gdag.compare(gdag.parse(first), gdag.parse(second)).to_json()
    certified = equivalent or kind in ("nodes", "independence")
    for key in ["same_skeleton"] + ["same_independencies"] * certified:
        assert gdag.verify(answer | {key: not answer[key]}).valid is False
        assert gdag.verify(answer | {key: None}).valid is True
