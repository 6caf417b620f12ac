"""Break what the census and `find` reason with, and see the checker catch it."""

import pytest

import gdag
from gdag.asp.criterion import Criterion, criterion_named
from gdag.deadline import NEVER
from gdag.reasoner.core.confirm import Rejected
from gdag.reasoner.enumeration import decide, gdags
from gdag.reasoner.enumeration.verdicts import Verdicts
from gdag.reasoner.structure.projection import mdag


def drop_rule(monkeypatch, rule):
    whole = Criterion.program
    monkeypatch.setattr(
        Criterion, "program", lambda self, without=(): whole(self, without).replace(rule, "")
    )


@pytest.mark.parametrize(
    ("lender", "reason"),
    [("hlp", "is not a facet"), ("three-outcome", "the larger graph lacks a facet")],
)
def test_a_wrong_inclusion_is_caught(monkeypatch, lender, reason):
    criteria = [criterion_named(lender)]
    monkeypatch.setattr("gdag.reasoner.census.shard.census_criteria", lambda graphical: criteria)
    monkeypatch.setattr(decide, "parts", lambda packed: 0)
    monkeypatch.setattr(decide, "skeleton", decide.pairwise)
    with pytest.raises(Rejected, match=reason):
        gdag.census(observed=3, verify=True)


def test_a_criterion_wrongly_taken_to_ignore_facets_is_caught(monkeypatch):
    monkeypatch.setattr(decide, "_ON_PAIRS", ("e-separation", "perfect-correlation"))
    with pytest.raises(Rejected, match="one source reaches all"):
        gdag.census(observed=4, verify=True)


def test_a_witness_lent_to_a_graph_with_more_independences_is_caught(monkeypatch):
    monkeypatch.setattr(decide, "skeleton", lambda packed: 0)
    monkeypatch.setattr(decide, "GRAPHICAL", ("hlp",))
    criteria = [criterion_named("hlp"), criterion_named("perfect-correlation")]
    monkeypatch.setattr("gdag.reasoner.census.shard.census_criteria", lambda graphical: criteria)
    with pytest.raises(Rejected, match="does not separate"):
        gdag.census(observed=4, verify=True)


def test_a_wrong_projection_is_caught(monkeypatch):
    whole = gdags.program
    monkeypatch.setattr(gdags, "program", lambda name: whole(name).replace("R < S.", "R + 1 < S."))
    with pytest.raises(Rejected):
        gdag.census(nodes=4, verify=True)


def test_a_broken_rule_is_caught_in_a_census(monkeypatch):
    drop_rule(monkeypatch, ":- inseparable(X, Y), not adjacent(X, Y).")
    with pytest.raises(Rejected, match="in the DAG, but not in the graph"):
        gdag.census(observed=4, verify=True)


def test_a_broken_rule_is_caught_in_the_verdicts_of_find(monkeypatch):
    drop_rule(monkeypatch, ":- _copier(W, V, F), not member(W, F).")
    dag, verdicts = gdag.load("triangle").dag, Verdicts(NEVER)
    deciding = verdicts.deciding(mdag(dag))
    assert deciding.proves == "uninteresting"
    with pytest.raises(Rejected, match="does not share the noise"):
        verdicts.confirm(deciding, mdag(dag), dag)
