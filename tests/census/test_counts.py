"""The expected counts are those of Henson, Lal and Pusey (2014) and Khanna et al. (2023)."""

from itertools import accumulate
from operator import sub
from random import Random

import pytest

import gdag
from gdag.asp.criterion import criterion_named
from gdag.reasoner.census.sampling import random_mdag
from gdag.reasoner.enumeration.gdags import GdagRules, projection_of
from gdag.reasoner.enumeration.graphs import mdags
from gdag.reasoner.enumeration.grounded import GroundedCriteria
from helpers import oracles


def left_after(result):
    return list(accumulate(result.by.values(), sub, initial=result.total))


@pytest.mark.parametrize(("n", "counts"), [(3, [46, 5, 1, 0, 0]), (4, [2809, 996, 186, 78, 60])])
def test_the_graphical_tests_leave_the_published_counts(n, counts):
    assert left_after(gdag.census(observed=n, graphical=True)) == counts


def test_the_four_node_census_decides_every_graph_with_a_checked_certificate(cli):
    found = cli("census", "--observed", 4, "--verify", "--json").json
    assert [found[key] for key in ("total", "uninteresting", "interesting", "unknown")] == [
        2809,
        1813,
        996,
        0,
    ]
    assert found["verified"]


@pytest.mark.parametrize(
    ("n", "total", "hlp"), [(1, 2, 2), (2, 7, 7), (3, 40, 40), (4, 420, 419), (5, 8628, 8532)]
)
def test_gdags_are_counted_as_published(n, total, hlp):
    result = gdag.census(nodes=n, verify=True)
    assert (result.total, result.uninteresting, result.unknown) == (total, hlp, 0)


def test_the_irreducible_graphs_of_up_to_six_nodes_are_the_21():
    results = [gdag.census(nodes=n, irreducible=True) for n in (4, 5, 6)]
    assert [len(result.irreducible) for result in results] == [1, 2, 18]
    assert (results[2].total, results[2].uninteresting, results[2].unknown) == (357_468, 347_287, 0)
    found = [gdag.parse(spec) for result in results for spec in result.irreducible]
    for i in range(1, 22):
        assert sum(oracles.isomorphic(gdag.load(f"hlp-{i}"), graph) for graph in found) == 1


@pytest.mark.parametrize("n", [4, 5])
def test_no_criterion_fires_where_the_hlp_condition_holds(n):
    rng = Random(9)
    graphs = list(mdags(4)) if n == 4 else [random_mdag(rng, 5) for _ in range(1200)]
    grounded = GroundedCriteria()
    uninteresting = [graph for graph in graphs if grounded.fires(criterion_named("hlp"), graph)]
    assert len(uninteresting) > 400
    names = ["e-separation", "skeleton", "perfect-correlation", "independence-pattern"]
    for name in [*names, "three-outcome", "switch"]:
        criterion = criterion_named(name)
        assert not any(grounded.fires(criterion, graph) for graph in uninteresting), name


def test_projections_read_in_bulk_equal_those_read_one_by_one():
    rng, rules = Random(10), GdagRules(7)
    for edges in (rng.getrandbits(21) for _ in range(8)):
        projections = rules.projections(edges)
        for latent in rng.sample(range(128), 16):
            assert projections[latent] == projection_of(7, edges, latent)


def test_the_maximal_graphs_that_the_graphical_tests_leave_include_hard_7():
    result = gdag.census(observed=4, graphical=True)
    assert len(result.undecided) == 60
    maximal = [gdag.parse(spec) for spec in result.maximal]
    hits = [
        sum(oracles.isomorphic(gdag.load(f"hard-{i}"), g) for g in maximal) for i in range(1, 8)
    ]
    assert hits == [0] * 6 + [1]


def test_a_size_that_cannot_finish_is_refused_with_its_count(cli):
    run = cli("census", "--observed", 6)
    assert run.status == 2
    assert "40,887,826,816" in run.err
    assert "--sample" in run.err


@pytest.mark.parametrize("size", [{"observed": 6}, {"nodes": 8}])
def test_a_sample_depends_on_its_seed_alone(size):
    first, again, other = (
        gdag.census(**size, sample=60, seed=seed, graphical=True, verify=True) for seed in (1, 1, 2)
    )
    assert first.total == 60
    assert first.tally == again.tally != other.tally


def test_running_out_of_time_leaves_graphs_unknown():
    result = gdag.census(observed=4, timeout=0)
    assert result.unknown == result.unreached == 2809


def test_a_users_rule_is_counted_apart(cli, file):
    rule = file('%! name = "bold"\n%! proves = "interesting"\napplies :- facet(_).\n', "bold.lp")
    found = cli("census", "--observed", 3, "--rules", rule, "--json").json
    assert found["interesting"] == 5
    # Six of the 46 graphs have no facet.
    assert found["user_rule"]["claimed"] == {"interesting": 5, "uninteresting": 35}
    assert "clashes with 35" in cli("census", "--observed", 3, "--rules", rule).out
