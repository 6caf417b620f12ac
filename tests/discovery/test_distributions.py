"""The forms in which `check` and `support` take a distribution."""

import random
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import gdag
from gdag import Distribution
from gdag.errors import BugError
from gdag.reasoner.data.margins import Margins

BELL = gdag.parse("X -> A <-> B <- Y")
PR_BOX = Distribution.from_formulas("B = A xor X*Y")
CELLS = list(product((0, 1), repeat=4))
RARE = Path(__file__).with_name("tables") / "rare-dropped.csv"


def conditional(win, lose, header="p"):
    rows = (f"{a},{b},{x},{y},{win if a ^ b == x & y else lose}\n" for a, b, x, y in CELLS)
    return f'A,B,X,Y,"{header}"\n' + "".join(rows)


@pytest.mark.parametrize("half", ["1/2", "0.5", "50%"])
def test_a_conditional_table_gets_uniform_settings(half):
    found = gdag.check(BELL, conditional(half, 0))
    assert found.distribution.probabilities == PR_BOX.probabilities
    assert (found.distribution.kind, found.in_I, found.in_C) == ("exact", True, False)
    assert "conditional on X and Y" in str(found)
    assert "conditional on X and Y" in gdag.support(BELL, conditional(half, 0)).note


def test_a_rounded_conditional_table_covers_the_truth():
    table = Distribution.of(BELL, conditional(0.427, 0.073))
    assert table.kind == "rounded"
    assert abs(table.probabilities[0, 0, 0, 0] - (2 + 2**0.5) / 32) <= table.margin < 0.001


def test_a_header_names_the_settings_where_there_is_no_graph():
    assert Distribution.load(conditional("1/2", 0, "P(a,b|x,y)")).support == PR_BOX.support
    with pytest.raises(gdag.InputError, match="sum to 4, not 1"):
        Distribution.load(conditional("1/2", 0))


def test_only_parentless_nodes_are_settings():
    with pytest.raises(gdag.InputError, match="every setting of X"):
        gdag.check("X -> A <-> B <- Y; X -> Y", conditional("1/2", 0))


def test_each_setting_must_sum_to_one():
    with pytest.raises(gdag.InputError, match="every setting of X"):
        gdag.check("X -> A", "X,A,p\n0,0,1/2\n0,1,1/4\n1,0,1/2\n1,1,3/4\n")


@pytest.mark.parametrize("win", [0.5, 0.125, 7])
def test_an_array_has_an_axis_for_each_node(win):
    array = np.array([win * (a ^ b == x & y) for a, b, x, y in CELLS]).reshape(2, 2, 2, 2)
    table = Distribution.of(BELL, array)
    assert table.probabilities == PR_BOX.probabilities
    assert table.kind == ("sample" if win > 1 else "exact")
    assert gdag.support(BELL, array).feasible is False


def test_a_value_that_never_occurs_stays_in_the_alphabet():
    assert Distribution.of(gdag.parse("A"), np.array([0.5, 0, 0.5])).values["A"] == (0, 1, 2)


@pytest.mark.parametrize("model", ["bell", "instrumental", "triangle"])
def test_a_witness_goes_into_check_and_support(model):
    witness = gdag.classify(model).certificate["witness"]
    found = gdag.check(model, witness)
    assert (found.in_I, found.in_C) == (True, False)
    assert gdag.support(model, witness).feasible is False


@pytest.mark.parametrize(
    "text", ["A,p\n0,1/4\n1,3/4\n", "A,p\n0,0.334\n1,0.666\n", "A,count\nx,3\ny,0\nz,2\n"]
)
def test_a_distribution_survives_json_and_pandas(text):
    table = Distribution.load(text)
    assert Distribution.load(table.to_json()) == table
    assert Distribution.load(table.to_pandas()) == table


def test_a_mapping_of_outcomes_follows_the_observed_nodes():
    table = Distribution.of(gdag.parse("A -> B"), {(0, 1): "1/3", (1, 1): Fraction(2, 3)})
    assert table.probabilities == {(0, 1): Fraction(1, 3), (1, 1): Fraction(2, 3)}


@pytest.mark.parametrize(
    "wrong",
    [
        None,
        3,
        [0.5, 0.5],
        b"A,B",
        {},
        np.ones(3),
        np.full((2, 2), np.nan),
        np.arange(60).reshape(30, 2),
        {(0,): 1},
        {(0, 0): 10**5000},
        {"A": 1, "B": 2},
        {"nodes": 1, "rows": [[0, 0]]},
        {"nodes": ["A", "B"], "rows": [[0, 0]], "p": []},
    ],
    ids=lambda _: "",
)
def test_a_wrong_type_gets_a_message(wrong):
    with pytest.raises(gdag.GdagError):
        gdag.check("A -> B", wrong)


def test_tenths_are_said_to_be_taken_as_exact():
    assert "taken as exact" in str(gdag.check("A -> B", "A,B,p\n0,0,0.3\n1,1,0.7\n"))
    assert "taken as exact" not in str(gdag.check("A -> B", "A,B,p\n0,0,3/10\n1,1,7/10\n"))


def test_support_says_that_a_missing_row_may_be_rare():
    found = gdag.support("A; B", "A,B,p\n0,0,.90\n0,1,.05\n1,0,.05\n")
    assert "may just be rare" in found.note


def test_values_that_were_rounded_away_refute_nothing():
    assert gdag.check("A -> Y <- B", RARE, only=[]).in_C is not False


def test_the_checker_allows_for_them_too(monkeypatch):
    monkeypatch.setattr(Margins, "movable", 0.0011)
    with pytest.raises(BugError, match="does not show"):
        gdag.check("A -> Y <- B", RARE, only=[])


def test_no_dropping_of_rare_rows_refutes_independent_causes():
    rng = random.Random(2)
    for _ in range(15):
        size, hidden = rng.randint(7, 12), rng.uniform(0.5, 1)
        rows = [
            f"{a},{b},0,{(1 - hidden * (a == b == 0)) / size**2:.3f}\n"
            for a, b in product(range(size), repeat=2)
        ]
        assert gdag.check("A -> Y <- B", "A,B,Y,p\n" + "".join(rows), only=[]).in_I is not False
