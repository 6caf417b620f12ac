"""The check of many graphs at once accepts exactly what the check of each one does."""

import json
from random import Random

import polars as pl
import pytest

import gdag
from gdag.reasoner.census.graphs import CensusGraph
from gdag.reasoner.core.nodes import members
from gdag.reasoner.enumeration.graphs import facet_sets
from gdag.reasoner.enumeration.inclusion import pairwise
from gdag.reasoner.enumeration.packed import pack, unpack


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    """A few stored answers of each kind, with their packed graphs."""
    rows = []
    for graphical in (False, True):
        folder = tmp_path_factory.mktemp("four")
        gdag.census(observed=4, verify=True, graphical=graphical, out=folder)
        stored = pl.read_parquet(folder / "*.parquet").drop_nulls()
        for part in stored.partition_by("criterion"):
            rows += part.sample(12, seed=1).select("projection", "certificate").rows()
    return [(pack(*(int(x, 16) for x in p.split(":"))), json.loads(text)) for p, text in rows]


def together(answer, graphs):
    n, arrows, _ = unpack(graphs[0])
    case = {key: answer[key] for key in ("verdict", "certificate")}
    case["graphs"] = [members(unpack(graph)[2]) for graph in graphs]
    shared = CensusGraph(pack(n, arrows, 0)).to_json()
    return {"format": 1, "question": "census", "graph": shared, "cases": [case]}


def test_a_certificate_moved_to_other_facets_passes_only_if_it_does_alone(answers):
    rng, outcomes = Random(20), []
    every = facet_sets(4, 0b111111)
    for packed, answer in answers:
        others = [pack(4, unpack(packed)[1], facets) for facets in every]
        alike = [other for other in others if pairwise(other) == pairwise(packed)]
        for other in rng.sample(others, 6) + rng.sample(alike, min(len(alike), 6)):
            alone = gdag.verify(answer | {"graph": CensusGraph(other).to_json()}).valid
            # The graph that it was made for goes first, and must not vouch for the other.
            assert gdag.verify(together(answer, [packed, other])).valid == alone
            outcomes.append(alone)
    assert min(outcomes.count(True), outcomes.count(False)) > 200


@pytest.mark.parametrize("junk", [None, 3, "x", [], [[]], [None], [[True]], [[16]], [[-3]], [{}]])
def test_a_malformed_answer_is_invalid(answers, junk):
    packed, answer = next(pair for pair in answers if pair[1]["verdict"] == "interesting")
    whole = together(answer, [packed])
    [case] = whole["cases"]
    assert gdag.verify(whole).valid
    for key in whole:
        assert gdag.verify(whole | {key: junk}).valid is False
    for key in case:
        assert gdag.verify(whole | {"cases": [case | {key: junk}]}).valid is False
