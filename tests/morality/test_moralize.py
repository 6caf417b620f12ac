import random
from itertools import combinations

import networkx as nx
import pytest

import gdag
from helpers.graphs import build, digraph, random_gdag


def test_the_moral_graph_is_that_of_networkx():
    rng = random.Random(0)
    for _ in range(100):
        graph = random_gdag(rng, 9)
        found, expected = gdag.moralize(graph), nx.moral_graph(digraph(graph))
        assert set(found.nodes) == set(expected)
        assert nx.utils.edges_equal(found.edges, expected.edges)
        assert gdag.parse(str(found)).latent == graph.latent


def test_with_bidirected_edges_the_pairs_are_those_connected_given_all_others():
    rng = random.Random(1)
    for _ in range(40):
        pairs = list(combinations("abcdef", 2))
        edges = [(a, mark, b) for mark in ("->", "<->") for a, b in rng.sample(pairs, 3)]
        graph = gdag.Graph("abcdef", edges)
        whole = digraph(graph)
        expected = [p for p in pairs if not nx.is_d_separator(whole, *p, set("abcdef") - set(p))]
        assert list(gdag.moralize(graph).edges) == expected


def test_an_isolated_node_stays_and_the_text_feeds_moral(cli, file):
    path = file('A -> D; B -> D; "C 1" -> D; E')
    found = cli("moralize", path, "--json").json
    assert (len(found["nodes"]), len(found["edges"])) == (5, 6)
    assert cli("moral", file(cli("moralize", path).out, "moral.gdag"), "--json").json["moral"]


def test_what_is_no_dag_or_too_large_is_refused(cli):
    assert cli("moralize", "verma-pearl-g0").status == 2
    with pytest.raises(gdag.LimitError):
        gdag.moralize(build((), [(i, "child") for i in range(20_000)]))
