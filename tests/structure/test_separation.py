from itertools import combinations, pairwise
from random import Random

import networkx as nx
import pytest

import gdag
from helpers.graphs import build, digraph, ordered_dags, powerset, random_gdag


def random_query(rng, graph):
    nodes = rng.sample(graph.nodes, len(graph.nodes))
    sizes = rng.randint(1, 2), rng.randint(1, 2), rng.randint(0, 3), rng.randint(0, 1)
    return [{nodes.pop() for _ in range(size)} for size in sizes]


def oracle(graph, x, y, given, deleted=()):
    network = digraph(graph)
    network.remove_nodes_from(deleted)
    return nx.is_d_separator(network, x, y, given)


@pytest.mark.parametrize("n", [2, 3, 4, 5])
def test_every_query_on_every_small_dag_agrees_with_networkx(n):
    nodes = [str(v) for v in range(n)]
    queries = [
        ({x}, {y}, given)
        for x, y in combinations(nodes, 2)
        for given in powerset(set(nodes) - {x, y})
    ]
    for edges in ordered_dags(n):
        graph = build(nodes, edges)
        network = digraph(graph)
        assert graph.separated_many(queries) == [nx.is_d_separator(network, *q) for q in queries]


def test_sets_and_deletions_on_random_graphs_agree_with_networkx():
    rng = Random(1)
    for _ in range(60):
        graph = random_gdag(rng, rng.randint(8, 25), density=0.15, hidden=0.5)
        queries = [random_query(rng, graph) for _ in range(25)]
        assert graph.separated_many(queries) == [oracle(graph, *query) for query in queries]


def test_the_path_of_a_connected_query_is_open_by_the_definition():
    rng, paths = Random(2), 0
    for _ in range(500):
        graph = random_gdag(rng, rng.randint(8, 12), density=0.25)
        x, y, given, deleted = query = random_query(rng, graph)
        answer = gdag.separated(graph, *query)
        assert answer.separated == oracle(graph, *query)
        if answer.separated:
            continue
        paths += 1
        network, path = digraph(graph), answer.path
        network.remove_nodes_from(deleted)
        assert path[0] in x
        assert path[-1] in y
        assert len(set(path)) == len(path)
        for (u, v), mark in zip(pairwise(path), answer.marks, strict=True):
            assert network.has_edge(*((u, v) if mark == "->" else (v, u)))
        for v, marks in zip(path[1:-1], pairwise(answer.marks), strict=True):
            if marks == ("->", "<-"):
                assert given & (nx.descendants(network, v) | {v})
            else:
                assert v not in given
    assert paths > 200


def test_a_collider_of_bidirected_edges_opens_with_its_descendant():
    graph = gdag.parse("A <-> B <-> C; B -> D")
    assert [graph.separated("A", "C", given) for given in ((), "B", "D")] == [True, False, False]
    assert gdag.separated(graph, "A _||_ C | D").path_text == "A <-> B <-> C"


def test_a_selected_node_is_always_given():
    graph = gdag.parse("A -> S <- B; S [selected]")
    assert not graph.separated("A", "B")
    assert gdag.separated(graph, "A _||_ B").path == ("A", "S", "B")


@pytest.mark.parametrize(
    ("statement", "named"),
    [("P _||_ R | P", "P is both"), ("P _||_ Rr", "did you mean R"), ("P _||_", "incomplete")],
)
def test_a_bad_query_is_bad_input(cli, file, statement, named):
    run = cli("separated", file("P -> Q <- R; H -> Q; H -> S; H [latent]"), statement)
    assert run.status == 2
    assert named in run.err


def test_the_command_deletes_nodes(cli):
    assert cli("separated", "hlp-1", "B _||_ D", "--json").json["path"] == ["B", "C", "D"]
    assert cli("separated", "hlp-1", "B _||_ D", "--delete", "C", "--json").json["separated"]


def test_a_name_cannot_add_facts():
    graph = gdag.parse('"x). edge(1,2" -> "a\\"b"; C')
    assert graph.separated("C", 'a"b')
    assert gdag.facts(graph).count("\n") == 4
    assert 'edge("x). edge(1,2","a\\"b").' in gdag.facts(graph)
