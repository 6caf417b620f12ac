from collections import Counter
from random import Random

import pytest

import gdag
from gdag.asp.criterion import criterion_named, gap_rules
from gdag.deadline import NEVER
from gdag.reasoner.core.confirm import confirm
from gdag.reasoner.enumeration.graphs import mdags
from gdag.reasoner.enumeration.grounded import GroundedCriteria
from gdag.reasoner.enumeration.packed import decode, encode
from gdag.reasoner.quantum.certificate import gap_answer
from gdag.reasoner.quantum.many import Gaps
from gdag.reasoner.structure.mdag import MDAG
from helpers import oracles
from helpers.gaps import SWAPPED, strategy_for
from helpers.graphs import random_gdag, random_mdag


def packed(graph):
    arrows, facets = oracles.projection(graph)
    number = graph.observed.index
    arrows, facets = ([[*map(number, nodes)] for nodes in part] for part in (arrows, facets))
    return encode(MDAG.of(graph.observed, arrows, facets).upward())


def confirm_all(found):
    for code, (rule, certificate) in found.items():
        graph = gdag.Graph.from_dag(decode(code).dag).to_json()
        assert rule in confirm(gap_answer(graph, True, rule, certificate))


def with_latent_chains(graph):
    """The same structure, with one more latent node inside every edge."""
    dag = graph.dag
    edges, latent = [], [f"L{v}" for v in dag.latent]
    names = [*graph.observed, *latent]
    for i, (u, v) in enumerate(dag.edges):
        edges += [(names[u], "->", f"M{i}"), (f"M{i}", "->", names[v])]
        latent.append(f"M{i}")
    return gdag.Graph(graph.observed, edges, latent=latent)


@pytest.mark.parametrize("rule", gap_rules(), ids=str)
def test_the_examples_in_a_header_hold(rule):
    assert rule.fires_on
    assert rule.silent_on
    for example in rule.fires_on + rule.silent_on:
        graph = gdag.parse(example) if " " in example else gdag.load(example)
        assert (gdag.gap(graph, only=rule.name).gap is True) == (example in rule.fires_on), example


@pytest.mark.parametrize("rule", SWAPPED)
def test_each_rule_can_swap_entanglement(rule):
    assert len(strategy_for(rule, SWAPPED[rule]).certificate["pairs"]) == 2


def test_on_four_nodes_a_graph_has_a_gap_exactly_when_it_is_interesting():
    graphs, grounded = list(mdags(4)), GroundedCriteria()
    found = Gaps(certificates=True).decide(graphs, NEVER)
    assert found.keys() == {g for g in graphs if not grounded.fires(criterion_named("hlp"), g)}
    confirm_all(found)
    settled, left = Counter(rule for rule, _ in found.values()), [len(found)]
    for rule in gap_rules():
        left.append(left[-1] - settled[rule.name])
    assert (len(graphs), left) == (2809, [996, 864, 170, 165, 144, 38, 19, 9, 0])


@pytest.mark.parametrize("number", range(1, 22))
def test_the_21_hlp_graphs_have_gaps_however_long_their_latent_chains(number):
    graph = gdag.load(f"hlp-{number}")
    results = [gdag.gap(g) for g in (graph, gdag.project(graph).graph, with_latent_chains(graph))]
    assert {(result.gap, result.criterion) for result in results} == {(True, results[0].criterion)}
    assert "(through M" in str(results[-1]).replace("\n", " ")


def test_a_census_and_a_single_search_agree_on_five_and_six_nodes():
    rng = Random(3)
    graphs = [random_mdag(rng, n, facets=rng.randint(2, 5)) for n in [5] * 25 + [6] * 5]
    results = {packed(graph): gdag.gap(graph).gap for graph in graphs}
    failing = [code for code, answer in results.items() if answer is not False]
    found = Gaps(certificates=True).decide(failing, NEVER)
    assert found.keys() == {code for code, answer in results.items() if answer}
    assert len(found) > 10
    confirm_all(found)


def test_a_gap_is_found_only_where_classify_finds_the_graph_interesting():
    rng, seen = Random(5), Counter()
    for _ in range(40):
        graph = random_gdag(rng, rng.randint(6, 14))
        result = gdag.gap(graph)
        seen[result.gap] += 1
        uninteresting = gdag.classify(graph, only="hlp").verdict == "uninteresting"
        assert (result.gap is False) == uninteresting
        if result.gap:
            assert gdag.verify(result).valid
            assert "Alice" in str(result)
    assert min(seen[True], seen[False]) > 3
