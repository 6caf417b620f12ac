from itertools import combinations
from random import Random

import pytest

import gdag
from gdag.asp.rules import program
from gdag.asp.solver import derive
from gdag.dsl.facts import numbered_facts
from helpers import oracles
from helpers.graphs import all_mdags, random_gdag, random_mdag
from helpers.shared import shared


def listing(graph, **options):
    found = gdag.independencies(graph, **options).independencies
    assert len(set(found)) == len(found)
    return {(x, y, frozenset(given)) for x, y, given in found}


def test_both_listings_match_brute_force_with_and_without_selection():
    rng = Random(4)
    for i in range(120):
        graph = random_gdag(rng, rng.randint(4, 7), hidden=0.2)
        if i % 3 == 0:
            graph = gdag.Graph(
                graph.nodes, graph.edges, latent=graph.latent, selected=graph.observed[:1]
            )
        every = oracles.statements(graph)
        minimal = {s for s in every if not any(t[:2] == s[:2] and t[2] < s[2] for t in every)}
        assert listing(graph, minimal=False) == every
        assert listing(graph) == minimal


def test_inseparable_pairs_are_those_without_a_separator():
    rng = Random(5)
    for graph in all_mdags(4)[::7] + [random_mdag(rng, 6, 0.3) for _ in range(60)]:
        rules = program("inseparable") + "#show inseparable/2."
        found = derive(rules, numbered_facts(graph.dag))["inseparable"]
        separable = {(x, y) for x, y, _ in oracles.statements(graph)}
        expected = set(combinations(graph.observed, 2)) - separable
        assert {graph.dag.named(pair) for pair in found} == expected


def test_a_chain_has_four_minimal_statements_and_seven_in_all(cli, file):
    spec = file("A -> B -> C -> D")
    minimal, every = cli("independencies", spec), cli("independencies", spec, "--all")
    assert minimal.out.splitlines()[2:] == [
        "A _||_ C | B",
        "A _||_ D | B",
        "A _||_ D | C",
        "B _||_ D | C",
    ]
    assert "minimal separator: 4" in minimal.out
    assert "in all, minimal or not: 7" in every.out


def test_no_separator_reads_differently_from_the_empty_one(cli, file):
    spec = file("P -> Q <- R; H -> Q; H -> S; H [latent]")
    found = cli("independencies", spec, "--json").json
    assert {"x": "P", "y": "R", "given": []} in found["independencies"]
    assert ["Q", "S"] in found["inseparable"]
    assert "No observed set separates" in cli("independencies", spec).out


def test_a_listing_that_is_cut_short_says_so():
    graph = gdag.parse("A -> B -> C -> D")
    assert gdag.independencies(graph, limit=4).complete
    for options, cause in (({"limit": 3}, "limit"), ({"timeout": 0}, "timeout")):
        result = gdag.independencies(graph, **options)
        assert (result.cut_short, result.inseparable) == (cause, None)
        assert f"--{cause}" in str(result)


def test_alarm_has_1560_minimal_separators():
    assert len(listing(gdag.load(shared("networks/alarm.txt")))) == 1560


def test_a_graph_past_the_limit_is_refused():
    with pytest.raises(gdag.LimitError, match="2,001"):
        gdag.independencies(gdag.Graph(map(str, range(2001))))
