from random import Random

import pytest

import gdag
from helpers.graphs import random_mdag

BELL = "X -> A <-> B <- Y"


def compared(first, second):
    return gdag.compare(gdag.parse(first), gdag.parse(second))


@pytest.mark.parametrize("other", ["P -> Q <-> R <- S", "A -> B <-> C <- D", "P <-> Q <-> R <- S"])
def test_bell_is_equivalent_to_bell_in_other_letters(other):
    result = compared(BELL, other)
    assert result.equivalent is True
    assert sorted(result.renaming.values()) == ["A", "B", "X", "Y"]
    assert "The observed names differ" in str(result)
    assert gdag.verify(result).valid


def test_shared_names_are_kept_where_that_costs_nothing():
    assert compared(BELL, "Y -> B <-> A <- W").renaming == {"A": "A", "B": "B", "W": "X", "Y": "Y"}


def test_graphs_with_the_same_names_are_not_renamed():
    result = compared("A -> B; C", "A -> C; B")
    assert (result.equivalent, result.renaming) == (False, None)


def test_the_renaming_under_which_one_graph_is_stronger_is_preferred():
    result = compared("Z -> X -> Y; X <-> Y", "B <- A -> C; B <-> A <-> C")
    assert (result.first_simulates_second, result.second_simulates_first) == (False, True)
    assert result.renaming["A"] == "X"
    assert compared("A -> B <- C", "P -> R; Q").first_simulates_second is True


def test_a_latent_node_may_have_a_name_that_the_other_graph_observes():
    assert compared("U -> V", "latent U; U -> {P Q}").equivalent is True
    assert compared("U1 -> V", "P <-> Q").equivalent is True
    assert compared("P <-> Q", "U1 -> V").equivalent is True


def test_different_numbers_of_nodes_are_not_equivalent():
    result = compared("A -> B", "A -> B -> C")
    assert (result.equivalent, result.first_simulates_second) == (False, False)
    assert gdag.verify(result).valid


def test_another_renaming_does_not_verify():
    answer = compared(BELL, "P -> Q <-> R <- S").to_json()
    for wrong in (dict(zip("PQRS", "AXBY", strict=True)), dict.fromkeys("PQRS", "A"), {}, 3):
        certificate = answer["certificate"] | {"renaming": wrong}
        assert gdag.verify(answer | {"renaming": wrong}).valid is False
        assert gdag.verify(answer | {"renaming": wrong, "certificate": certificate}).valid is False


@pytest.mark.parametrize("nodes", [4, 5, 6, 40])
def test_a_graph_is_equivalent_to_itself_with_shuffled_new_names(nodes):
    rng = Random(nodes)
    graph = random_mdag(rng, nodes, density=2 / nodes)
    new = dict(zip(graph.nodes, (f"n{i}" for i in rng.sample(range(99), 99)), strict=False))
    edges = [(new[a], mark, new[b]) for a, mark, b in graph.edges]
    other = gdag.Graph(new.values(), edges, latent=[new[u] for u in graph.latent])
    assert gdag.compare(graph, other).equivalent is True
