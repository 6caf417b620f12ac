import pickle
from fractions import Fraction
from math import log2

import pytest

from gdag import Distribution, GdagError, LimitError
from gdag.dsl.parser import parse_spec
from helpers.entropy import P_PRIME

QUARTER = Fraction(1, 4)


def test_the_papers_formulas_give_its_table():
    expected = dict.fromkeys([(0, 0, 0, 0), (0, 1, 1, 0), (1, 0, 2, 0), (1, 1, 2, 1)], QUARTER)
    for text in (P_PRIME, "F = A × D\nE = (A ⊕ 1)D + 2A  # as printed"):
        assert Distribution.from_formulas(text).probabilities == expected


def test_entropies_match_their_closed_forms():
    p = Distribution.from_formulas("F = A*D; X = A xor D")
    assert p.entropy("F") == pytest.approx(2 - 0.75 * log2(3))
    assert (p.information("A", "X"), p.information("A", "X", given="D")) == (0, 1)
    assert p.evaluate("2 H(AD) - I(F:D|A=1) + 1/2") == 3.5
    assert p.independent("A", "X")
    assert not p.independent("A", "X", "D")
    assert p.given(F=0).marginal("A").probabilities == {(0,): Fraction(2, 3), (1,): Fraction(1, 3)}
    assert pickle.loads(pickle.dumps(p)) == p


def test_sources_have_the_laws_that_they_name():
    p = Distribution.from_formulas(
        'X, Y ~ uniform(3); "a b" ~ bernoulli(1/4); W ~ categorical(0.5, 0, 1/2)\n'
        "Z = (X + Y) mod 3 == 0 and not X"
    )
    assert p.marginal("a b").probabilities[1,] == QUARTER
    assert p.marginal("W").support == ((0,), (2,))
    assert p.marginal("Z").probabilities[1,] == Fraction(1, 9)


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["1/3", "2/3"], "exact"),
        (["0.125", "0.875"], "exact"),
        (["0.3", "0.7"], "exact"),
        (["25%", "75%"], "exact"),
        (["0.3333", "0.6667"], "rounded"),
        (["0.333", "0.666"], "rounded"),
        (["0.95", "0.05"], "rounded"),
    ],
)
def test_decimals_are_exact_only_when_rounding_would_not_give_them(cells, kind):
    assert Distribution.load("A,p\n0,{}\n1,{}\n".format(*cells)).kind == kind


def test_a_margin_allows_for_significant_figures():
    table = Distribution.load("A,p\n0,0.667\n1,0.333\n2,1.23e-7\n")
    assert table.margin >= Fraction(1, 1000)


def test_rows_and_counts_give_the_same_sample(file):
    rows = Distribution.load(file("A,B\n0,x\n0.0,x\n1,y\n", "rows.csv"))
    assert rows == Distribution.load({"A": [0, 1], "B": ["x", "y"], "count": [2, 1]})
    assert (rows.kind, rows.total) == ("sample", 3)


def test_a_row_of_weight_zero_does_not_occur():
    assert Distribution.load("A,count\n0,5\n1,0\n").support == ((0,),)


def test_a_node_may_have_the_name_of_a_column_of_weights():
    text = "p,count,probability\n0,0,1/4\n1,1,3/4\n"
    assert Distribution.load(text, ["count", "p"]).probabilities[0, 0] == QUARTER
    assert Distribution.load("p,A\n0,0\n1,1\n", ["A", "p"]).kind == "sample"
    assert Distribution.load("P,A,p\n0,0,1/4\n1,1,3/4\n").nodes == ("P", "A")


@pytest.mark.parametrize("body", ["B = A", "\n  A,B,p\n  0,0,1/2\n  1,1,1/2\n"])
def test_a_spec_may_hold_formulas_or_a_table(body, file):
    text = f"A -> B\ndistribution {{{body}}}\n"
    found = Distribution.from_excerpt(parse_spec(text).distribution)
    assert found.support == ((0, 0), (1, 1))
    assert Distribution.load(file(text)) == found


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("A,B,p\n0,0,0.5\n1,1,0.4\n", "sum to 0.9"),
        ("A,B,p\n0,0,1.5\n1,1,-0.5\n", ":2: the probability 1.5"),
        ("A,B,p\n0,0,1/0\n", "1/0"),
        ("A,B,p\n0,0,1/2\n0,0,1/2\n", "two rows"),
        ("A,B,count\n0,0,1\n0,1,2.5\n", ":3: the count 2.5"),
        ("A,B\n0,0\n,1\n", ":3: A is empty"),
        ("A,B\n0,0\nNA,1\n", ":3: NA"),
        ("A,B\nyes,0\nYes,1\n", "yes and Yes"),
        ("A,B,weight\n0,0,1\n", "weight"),
        ("A,C\n0,0\n", "no column B"),
        ("A = B; B = A", "circular"),
        ("A = B; A = 1", ":1:8: A is defined twice"),
        ("A = 1 // B", "zero"),
        ("A = B +", ":1:8:"),
        ("A = BC; C = B", "B*C"),
        ("A = b", "write B"),
        ("A ~ gauss(1); B = A", "uniform(3)"),
        ("A = C", "does not give B"),
        ("A, B ~ uniform(100000)", "limit"),
    ],
)
def test_bad_input_is_named(text, named):
    with pytest.raises(GdagError) as error:
        Distribution.load(text, ["A", "B"])
    assert named in str(error.value)


def test_an_error_in_a_spec_has_the_specs_line_and_column(file):
    with pytest.raises(GdagError, match=r"input\.gdag:2:20:"):
        Distribution.load(file("A -> B\ndistribution { A = ? }"))


def test_values_cannot_grow_without_bound():
    with pytest.raises(LimitError):
        Distribution.from_formulas("X0 = 3" + "".join(f";X{i + 1} = X{i}*X{i}" for i in range(40)))
