from itertools import combinations
from random import Random

import pytest

import gdag
from gdag.reasoner.structure import projection
from helpers import oracles
from helpers.graphs import all_gdags, build, random_gdag


def assert_projected_by_the_definition(graph):
    edges, facets = oracles.projection(graph)
    found = gdag.project(graph)
    assert set(found.edges) == edges
    assert sorted(map(sorted, found.facets)) == sorted(map(sorted, facets))
    pairs = {frozenset(pair) for group in [*edges, *facets] for pair in combinations(group, 2)}
    assert set(map(frozenset, gdag.skeleton(graph).edges)) == pairs


def test_every_gdag_of_four_nodes_is_projected_by_the_definition():
    for graph in all_gdags(4):
        assert_projected_by_the_definition(graph)


def test_random_graphs_with_chains_of_latent_nodes_are_projected_by_the_definition():
    rng = Random(3)
    for _ in range(300):
        assert_projected_by_the_definition(random_gdag(rng, rng.randint(5, 11), hidden=0.5))


def test_hidden_paths_become_edges_and_facets(cli, file):
    spec = file("latent L, M; A -> L -> B; L -> M -> C; B -> C; C -> D")
    assert cli("project", spec, "--json").json == {
        "observed": ["A", "B", "C", "D"],
        "edges": [["A", "B"], ["A", "C"], ["B", "C"], ["C", "D"]],
        "facets": [["B", "C"]],
    }


def test_the_printed_projection_is_a_spec_that_projects_to_itself():
    first = gdag.project(gdag.parse("U1 <-> B <-> C; latent L; U1 -> L -> {B C D}"))
    assert gdag.project(gdag.parse(str(first))) == first


def test_a_chain_of_ten_thousand_latent_nodes_is_one_facet():
    n = 10_000
    edges = [(f"L{i}", f"L{i + 1}") for i in range(n - 1)] + [(f"L{i}", i) for i in range(n)]
    (facet,) = gdag.project(build([], edges, [f"L{i}" for i in range(n)])).facets
    assert len(facet) == n


def test_ten_thousand_causes_of_a_latent_chain_each_reach_its_end():
    n = 10_000
    edges = [(f"L{i}", f"L{i + 1}") for i in range(n - 1)] + [(i, f"L{i}") for i in range(n)]
    graph = build([], [*edges, (f"L{n - 1}", "end")], [f"L{i}" for i in range(n)])
    assert set(gdag.project(graph).edges) == {(str(i), "end") for i in range(n)}


def test_growing_hidden_paths_backwards_gives_the_same_projection(monkeypatch):
    monkeypatch.setattr(projection, "cheapest_direction", lambda _: "_backwards.")
    rng = Random(4)
    for _ in range(150):
        assert_projected_by_the_definition(random_gdag(rng, rng.randint(4, 11), hidden=0.5))


def test_a_projection_of_nine_million_edges_is_refused():
    edges = [edge for i in range(3000) for edge in ((f"a{i}", "L"), ("L", f"b{i}"))]
    with pytest.raises(gdag.LimitError, match="5,000,000"):
        gdag.project(build([], edges, ["L"]))


@pytest.mark.parametrize("command", ["project", "skeleton", "classify"])
def test_selection_is_never_ignored(cli, file, command):
    run = cli(command, file("A -> S <- B; S [selected]"))
    assert run.status == 2
    assert "does not handle selection" in run.err
