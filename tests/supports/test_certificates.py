import copy
import json
import random
from collections import Counter

import pytest

import gdag

TRIANGLE = gdag.parse("A <-> B <-> C <-> A")
W = ["001", "010", "100"]
EVEN = ["000", "011", "101", "110"]


def answer(rows, graph=TRIANGLE):
    return json.loads(json.dumps(gdag.support(graph, rows).to_json()))


def rejected(stored):
    verification = gdag.verify(stored)
    assert verification.valid is False
    return verification.reason


def test_stored_answers_are_valid():
    assert "minimal" in gdag.verify(answer(W)).reason
    assert gdag.verify(answer(EVEN)).valid is True


@pytest.mark.parametrize("rows", [W, EVEN])
def test_the_opposite_claim_is_rejected(rows):
    stored = answer(rows)
    stored["feasible"] = not stored["feasible"]
    assert "missing" in rejected(stored)


def test_a_conflict_fails_on_a_wider_support_a_stronger_graph_or_with_a_row_dropped():
    wider, stronger, shorter = answer(W), answer(W), answer(W)
    wider["support"]["rows"].append([0, 0, 0])
    stronger["graph"] = gdag.parse("latent U; U -> {A B C}").to_json()
    shorter["certificate"]["conflict"]["rows"].pop()
    for stored in (wider, stronger, shorter):
        assert "a classical model gives" in rejected(stored)


def test_a_false_claim_of_minimality_is_rejected():
    stored = answer(["000", "111", "222"])
    certificate = stored["certificate"]
    certificate["conflict"] = stored["support"]
    certificate["without"].append(certificate["without"][0])
    assert "minimal" in rejected(stored)
    certificate["minimal"] = False
    assert gdag.verify(stored).valid is True


def test_a_model_must_give_all_of_the_support_and_no_more():
    wider, narrower = answer(EVEN), answer(EVEN)
    wider["support"]["rows"].append([1, 1, 1])
    narrower["support"]["rows"].pop()
    assert "never gives" in rejected(wider)
    assert "outside" in rejected(narrower)


def test_a_model_may_use_only_the_graphs_causes():
    for graph in ("latent U; U -> {A B C}", "A -> B -> C"):
        stored = answer(["000", "111"], gdag.parse(graph))
        stored["graph"] = TRIANGLE.to_json()
        assert "A" in rejected(stored)


def test_a_model_cannot_discard_a_world():
    stored = answer(EVEN)
    max(stored["certificate"]["model"]["responses"], key=lambda r: len(r["table"]))["table"].pop()
    assert "lacks an entry" in rejected(stored)


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from slots(value[key])


@pytest.mark.parametrize("rows", [W, EVEN])
def test_a_mutated_answer_is_valid_only_if_it_is_still_true(rows):
    rng, original = random.Random(3), answer(rows)
    counts = Counter()
    junk = [None, True, 0, 1, -1, 2, 10**30, 0.5, "", "A", [], [[]], [0], ["A"], {}, {"A": 1}]
    for _ in range(500):
        stored = copy.deepcopy(original)
        holder, key = rng.choice(list(slots(stored)))
        if rng.random() < 0.2:
            del holder[key]
        else:
            holder[key] = copy.deepcopy(rng.choice(junk))
        valid = gdag.verify(stored).valid
        counts[valid] += 1
        if valid:
            graph, table = stored["graph"], stored["support"]
            assert sorted(graph["observed"]) == ["A", "B", "C"]
            again = gdag.support(TRIANGLE, table["rows"], nodes=table["nodes"])
            assert again.feasible is stored["feasible"]
    assert counts[None] == 0
    assert counts[False] > 400


def test_a_source_of_many_values_is_checked_quickly_and_one_of_too_many_is_not_confirmed():
    stored = answer(["000", "110"])
    stored["certificate"]["model"]["sources"] = [10**7]
    assert "lacks an entry" in rejected(stored)
    stored["certificate"]["model"]["sources"] = [10**12]
    assert gdag.verify(stored).valid is None
