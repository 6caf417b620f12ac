from random import Random

import pytest

import gdag
from gdag.asp.criterion import criteria, criterion_named
from gdag.reasoner.criteria.apply import apply
from helpers import oracles
from helpers.graphs import build, ordered_dags, random_mdag

HLP_21 = range(1, 22)


def fires(name, graph):
    return apply(criterion_named(name), graph.dag) is not None


@pytest.mark.parametrize("criterion", criteria(), ids=str)
def test_the_examples_in_a_header_hold(criterion):
    assert criterion.fires_on
    assert criterion.silent_on
    for model in criterion.fires_on + criterion.silent_on:
        assert fires(criterion.name, gdag.load(model)) == (model in criterion.fires_on), model


@pytest.mark.parametrize("criterion", criteria(proves="interesting"), ids=str)
def test_no_latent_free_dag_is_interesting(criterion):
    for edges in ordered_dags(3 if criterion.search else 4):
        assert not fires(criterion.name, build(range(4), edges)), edges


@pytest.mark.parametrize("name", ["skeleton", "e-separation"])
def test_pienaars_two_methods_settle_all_but_five_of_the_21(name):
    assert [i for i in HLP_21 if not fires(name, gdag.load(f"hlp-{i}"))] == [2, 8, 15, 16, 20]


def test_the_pattern_criterion_fires_exactly_when_brute_force_finds_no_dag():
    rng = Random(7)
    graphs = [random_mdag(rng, n, density=0.25, facets=2) for n in [4] * 60 + [5] * 30]
    graphs += map(gdag.parse, ["X -> Q <-> V <-> Y; Q -> Y", "X -> Q <-> V -> Y; Q -> Y"])
    answers = [fires("independence-pattern", graph) for graph in graphs]
    assert answers == [not oracles.has_latent_free_pattern(graph) for graph in graphs]
    assert answers[-2:] == [True, False]


def test_the_three_outcome_criterion_settles_its_example():
    graph = gdag.parse("0 -> 1 -> 2 -> 3; 0 <-> {1 2 3}; latent U; U -> {1 2 3}")
    result = gdag.classify(graph)
    assert result.criterion == "three-outcome"
    assert result.witness["p"] == ["1/3"] * 3


def test_the_switch_witness_of_hard_7_has_six_equally_likely_outcomes():
    assert gdag.classify(gdag.load("hard-7"), only="switch").witness["p"] == ["1/6"] * 6


def test_a_supplied_graph_is_used_in_the_skeleton_method():
    graph = gdag.load("hlp-1")
    result = gdag.classify(graph, against=gdag.parse("D -> C -> B; D -> B"))
    assert result.criterion == "skeleton"
    assert sorted(result.certificate["dag"]) == [["C", "B"], ["D", "B"], ["D", "C"]]
    unhelpful = gdag.classify(graph, against=gdag.parse("B -> C -> D"))
    assert unhelpful.criterion == "e-separation"
    assert "other independences" in str(unhelpful)
    with pytest.raises(gdag.InputError, match="observed nodes"):
        gdag.classify(graph, against=gdag.load("hlp-2"))
