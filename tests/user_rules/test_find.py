"""`find`, against published counts and against brute force."""

import random
from functools import cache
from itertools import combinations, permutations

import networkx as nx
import pytest

import gdag
from gdag import Graph
from helpers.graphs import all_mdags, digraph, powerset, random_mdag


def independences(graph):
    dag = digraph(graph)
    return {
        (x, y, frozenset(z))
        for x, y in permutations(graph.observed, 2)
        for z in powerset(set(graph.observed) - {x, y})
        if nx.is_d_separator(dag, x, y, z)
    }


def key(graph):
    """An mDAG without the names of its latent nodes."""
    facets = (frozenset(b for a, _, b in graph.edges if a == u) for u in graph.latent)
    return frozenset((a, b) for a, _, b in graph.edges if a not in graph.latent), frozenset(facets)


@cache
def labelled_mdags():
    """Every mDAG on the nodes A, B and C."""
    found = {}
    for graph in all_mdags(3):
        for letters in permutations("ABC"):
            new = dict(zip("012", letters, strict=True))
            edges = [(new.get(a, a), mark, new[b]) for a, mark, b in graph.edges]
            renamed = Graph("ABC", edges, latent=graph.latent)
            found[key(renamed)] = renamed
    return list(found.values())


def test_the_spaces_have_the_published_sizes():
    assert gdag.find(nodes=4).to_json()["by_nodes"] == {"1": 2, "2": 7, "3": 40, "4": 420}
    assert sum(len(graph.observed) == 3 for graph in gdag.find(observed=3).graphs) == 46
    assert len(gdag.find(observed=["A", "B", "C"]).graphs) == len(labelled_mdags()) == 25 * 9


def test_the_verdicts_have_the_published_counts():
    assert gdag.find(nodes=5, verdict="interesting").to_json()["by_nodes"] == {"4": 1, "5": 96}
    assert len(gdag.find(nodes=4, verdict="uninteresting").graphs) == 2 + 7 + 40 + 419
    left = gdag.find(observed=4, silent=["hlp", "e-separation", "perfect-correlation"])
    assert len(left.graphs) == 78


def test_e_separation_beats_the_skeleton_method_on_eleven_graphs_of_six_nodes(cli):
    run = cli("find", "--nodes", 6, "--fires", "e-separation", "--silent", "skeleton", "--json")
    assert (run.json["by_nodes"], run.json["complete"]) == ({"6": 11}, True)
    graphs = [digraph(gdag.parse(entry["spec"])) for entry in run.json["graphs"]]
    assert any(nx.is_isomorphic(g, digraph(gdag.load("e-separation-only"))) for g in graphs)


def test_nine_structures_have_bells_independences():
    # Each setting reaches its outcome by an edge, a common cause, or both.
    bell = gdag.load("hlp-2")
    found = gdag.find(like=bell)
    assert len({key(graph) for graph in found.graphs}) == 3 * 3
    assert key(found.graphs[0]) == key(bell)
    assert all(independences(graph) == independences(bell) for graph in found.graphs)
    assert {match.verdict for match in found.matches} == {"interesting"}
    stated = gdag.find(independent=["B _||_ C, D", "C _||_ B, E"], exactly=True)
    assert stated.graphs == found.graphs


def test_like_finds_every_structure_of_each_pattern_on_three_nodes():
    classes = {}
    for graph in labelled_mdags():
        classes.setdefault(frozenset(independences(graph)), []).append(graph)
    assert len(classes) == 11
    for members in classes.values():
        assert set(map(key, gdag.find(like=members[0]).graphs)) == set(map(key, members))


def test_exactly_draws_the_consequences_of_the_statements():
    local_markov = ["C _||_ A | B", "D _||_ A, B | C"]
    found = gdag.find(independent=local_markov, exactly=True, latent=0)
    assert len(found.graphs) == 4
    assert key(gdag.parse("A -> B -> C -> D")) in map(key, found.graphs)


def confounded(graph, x, y):
    return any({x, y} <= facet for facet in key(graph)[1])


@pytest.mark.parametrize(
    ("conditions", "holds"),
    [
        ({"edges": "A -> B <-> C"}, lambda g: ("A", "B") in key(g)[0] and confounded(g, "B", "C")),
        ({"no_edges": ["A <-> C"]}, lambda g: not confounded(g, "A", "C")),
        (
            {"no_edges": "A -- C"},
            lambda g: not confounded(g, "A", "C") and not {("A", "C"), ("C", "A")} & key(g)[0],
        ),
        (
            {"independent": "A _||_ B, C"},
            lambda g: nx.is_d_separator(digraph(g), "A", {*"BC"}, {*""}),
        ),
        ({"dependent": "A _||_ B | C"}, lambda g: not nx.is_d_separator(digraph(g), "A", "B", "C")),
        ({"latent": 1, "size": 3}, lambda g: len(g.latent) <= 1 and len(g.edges) <= 3),
        ({"text": 'top("A"). :- top(V), edge(_, V).'}, lambda g: not digraph(g).in_degree("A")),
    ],
)
def test_a_condition_keeps_the_graphs_that_brute_force_keeps(conditions, holds):
    found = gdag.find(observed=["A", "B", "C"], **conditions)
    assert set(map(key, found.graphs)) == {key(g) for g in labelled_mdags() if holds(g)}


def test_unnamed_nodes_are_interchangeable_beside_named_ones():
    def swapped(graph):
        new = {"B": "C", "C": "B"}
        edges = [(new.get(a, a), mark, new.get(b, b)) for a, mark, b in graph.edges]
        return Graph("ABC", edges, latent=graph.latent)

    orbits = {frozenset([key(graph), key(swapped(graph))]) for graph in labelled_mdags()}
    found = gdag.find(observed=3, text='p("A").')
    assert sum(len(graph.observed) == 3 for graph in found.graphs) == len(orbits)


def test_a_limit_keeps_the_smallest_graphs():
    def sizes(found):
        return [(len(graph.nodes), len(graph.edges)) for graph in found.graphs]

    cut = gdag.find(nodes=4, limit=100)
    assert sizes(cut) == sizes(gdag.find(nodes=4))[:100]
    assert cut.stopped == "limit"


def test_a_users_criterion_and_constraints_work_beside_a_built_in_one(tutorial):
    mine = tutorial("corrected.lp")
    assert len(gdag.find(observed=3, fires=mine).graphs) == 5 - 1
    assert gdag.find(observed=3, fires="e-separation", silent=mine).exists is False
    clashing = (
        "pair(X, X) :- node(X). given(Q, V) :- source(Q, _), node(V). source(cut, V) :- node(V)."
    )
    assert len(gdag.find(observed=3, fires="e-separation", text=clashing).graphs) == 4


def test_a_proposed_witness_counts_only_once_it_is_confirmed():
    # The PR box is in I for both graphs, but in the second a classical model has its outcomes.
    for spec, fires in (("X -> A <-> B <- Y", True), ("X -> A <-> B <- Y; A -> B", False)):
        assert gdag.find(near=gdag.parse(spec), size=0, fires="pr-box").exists is fires


def one_edit_away(graph):
    edges = set(graph.edges)
    toggles = [(a, "->", b) for a, b in permutations(graph.nodes, 2)]
    toggles += [(a, "<->", b) for a, b in combinations(graph.observed, 2)]
    edited = (Graph(graph.nodes, edges ^ {edge}, latent=graph.latent) for edge in toggles)
    return [each for each in edited if nx.is_directed_acyclic_graph(digraph(each))]


def passes_hlp(graph):
    return gdag.classify(graph, only=["hlp"]).verdict == "uninteresting"


def test_near_lists_every_single_edit_that_makes_a_graph_uninteresting():
    rng = random.Random(4)
    drawn = (random_mdag(rng, 4, facets=2) for _ in range(12))
    graphs = [gdag.parse("X -> A <-> B <- Y"), *[g for g in drawn if not passes_hlp(g)][:2]]
    for graph in graphs:
        found = gdag.find(near=graph)
        assert found.edits == 1
        assert set(found.graphs) == set(filter(passes_hlp, one_edit_away(graph)))


def test_near_needs_an_edit_for_each_interesting_component():
    assert gdag.find(near=gdag.parse("A -> B")).edits == 0
    twice = gdag.parse("A -> B -> C; B <-> C; X -> Y -> Z; Y <-> Z")
    assert gdag.find(near=twice, limit=3).edits == 2
    assert gdag.find(near=twice, size=1).exists is False


def test_a_timeout_is_unknown_and_not_no():
    found = gdag.find(observed=5, verdict="unknown", timeout=0.3)
    assert (found.exists, found.complete) == (None, False)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--nodes", "30"], "up to 7"),
        (["--observed", "-1"], "-1"),
        (["--fires", "skeletn"], "skeleton"),
        (["--edge", "A"], "not an edge"),
        (["--independent", "A _||_ A"], "A is both"),
        (["--observed", "Age,B", "--edge", "age -> B"], "Age"),
        (["--nodes", "2", "--edge", "A -> B -> C"], "3 nodes"),
        (["--exactly"], "by name"),
        (["--near", "hlp-2", "--nodes", "5"], "--near"),
        (["--near", "hlp-2", "--edge", "B -> Q"], "Q"),
        (["-e", ":- edg(_, _)."], "<rules>:1:4"),
        (["-e", ":- not node(V)."], "<rules>:1:13"),
        (["-e", "applies :- node(V)."], "--fires"),
    ],
)
def test_a_search_that_makes_no_sense_is_refused(cli, arguments, cause):
    run = cli("find", *arguments)
    assert run.status == 2
    assert cause in run.err
