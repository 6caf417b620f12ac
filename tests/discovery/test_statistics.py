from itertools import permutations

import numpy as np
import pytest
from scipy import stats

from gdag import InputError
from gdag.dsl import delimited
from gdag.reasoner.data.statistics.correction import corrected
from gdag.reasoner.data.statistics.independent import independent
from gdag.reasoner.data.statistics.reading import read_sample
from gdag.reasoner.data.statistics.tails import chi_square_tail
from gdag.reasoner.data.statistics.tester import Tester

STATEMENT = "X _||_ Y | Z"


def counted(*rows):
    return dict(zip(["X", "Y", "Z", "count"], zip(*rows, strict=True), strict=True))


@pytest.mark.parametrize(
    ("test", "statistic", "p"), [("chi2", 6.6667, 0.009823), ("g2", 6.7960, 0.009136)]
)
def test_a_stratum_without_variation_adds_no_degree_of_freedom(test, statistic, p):
    cells = [(0, 0, 0, 20), (0, 1, 0, 10), (1, 0, 0, 10), (1, 1, 0, 20)]
    outcome = independent(counted(*cells, (0, 0, 1, 15), (0, 1, 1, 15)), STATEMENT, test=test)
    found = outcome.to_json()
    assert (found["df"], found["statistic"], found["p"]) == pytest.approx((1, statistic, p), 1e-4)


def test_a_determined_column_gives_no_answer():
    data = counted((0, 0, 0, 25), (0, 1, 0, 25), (1, 0, 1, 25), (1, 1, 1, 25))
    result = independent(data, STATEMENT)
    assert result.rejected is None
    assert result.outcome.reason.endswith("Z determines X")


@pytest.mark.parametrize("values", [[0, 1, 0, 1, 1, 0], [0.1, 0.5, 0.3, 0.9, 0.7, 0.2]])
def test_too_few_rows_give_no_answer(values):
    result = independent({"X": values, "Y": values[::-1]}, "X _||_ Y")
    assert (result.rejected, result.outcome.reason) == (None, "too few rows")


@pytest.mark.parametrize("test", ["g2", "chi2"])
@pytest.mark.parametrize("levels", [2, 9])
def test_counting_tests_agree_with_scipy_on_complete_rows(test, levels):
    rng = np.random.default_rng(levels)
    x, y, z = rng.integers(levels, size=(3, 9000)).astype(float)
    x[:300] = z[200:500] = np.nan
    tables = [stats.contingency.crosstab(x[500:][z[500:] == v], y[500:][z[500:] == v]).count
              for v in range(levels)]  # fmt: skip
    parts = [stats.chi2_contingency(t, False, int(test == "chi2")) for t in tables]
    result = independent({"X": x, "Y": y, "Z": z}, STATEMENT, test=test)
    assert result.outcome.statistic == pytest.approx(sum(part.statistic for part in parts))
    assert result.outcome.df == sum(part.dof for part in parts)
    assert result.data.missing == {"X": 300, "Z": 300}


def test_a_batch_of_tests_agrees_with_single_ones():
    values = np.random.default_rng(4).integers(3, size=(5, 4000)).astype(float)
    values[0, :200] = values[3, 100:400] = np.nan
    tester = Tester(read_sample(dict(zip("ABCDE", values, strict=True))))
    queries = list(permutations(range(5), 3))
    singles = [tester.one(x, y, [z]).p for x, y, z in queries]
    assert tester.many(np.array(queries)).p == pytest.approx(singles)


@pytest.mark.parametrize("gaps", [0, 20])
def test_fishers_z_agrees_with_regression(gaps):
    rng = np.random.default_rng(1)
    x, y, z, w = rng.normal(size=(4, 4)) @ rng.normal(size=(4, 200))
    basis = np.c_[np.ones(200), z, w][gaps:]
    left = [v[gaps:] - basis @ np.linalg.lstsq(basis, v[gaps:])[0] for v in (x, y)]
    expected = np.arctanh(np.corrcoef(left)[0, 1]) * np.sqrt(200 - gaps - 5)
    z[:gaps] = np.nan
    result = independent(
        {"X": x * 1e-30, "Y": y + 1e6, "Z": z, "W": w}, "X _||_ Y | Z, W", test="fisher-z"
    )
    assert result.outcome.statistic == pytest.approx(expected)


def test_the_mixed_test_holds_its_level_and_finds_dependence():
    rng, null, real = np.random.default_rng(2), [], []
    for _ in range(60):
        z = rng.normal(size=2000)
        x, y = np.digitize(3 * z + rng.logistic(size=(2, 2000)), [-1, 1])
        null.append(independent({"X": x, "Y": y, "Z": z}, STATEMENT).outcome.p)
        w = z + 0.5 * x + rng.normal(size=2000)
        real.append(independent({"X": x, "Y": w, "Z": z}, STATEMENT).rejected)
    assert stats.kstest(null, "uniform").pvalue > 0.01
    assert all(real)


def test_a_sum_of_two_columns_is_named_with_them():
    a, b, d = np.random.default_rng(3).normal(size=(3, 100))
    result = independent({"A": a, "B": b, "C": a + b, "D": d}, "C _||_ D | A, B")
    assert result.data.collinear == (("A", "B", "C"),)
    assert result.outcome.reason.endswith("A and B determine C")


def test_tail_probabilities_agree_with_scipy():
    df = np.repeat([1.0, 2, 3, 8, 51, 4000, 4001], 6)
    statistic = df * np.tile([0, 0.01, 0.9, 1.1, 5, 300], 7)
    assert chi_square_tail(statistic, df) == pytest.approx(
        stats.chi2.sf(statistic, df), 1e-9, 1e-300
    )


def test_corrections_agree_with_their_definitions():
    p = [0.01, 0.04, None, 0.03, 0.005]
    assert corrected(p) == pytest.approx([0.03, 0.06, None, 0.06, 0.02])
    known = [value for value in p if value]
    assert corrected(known, "bh") == pytest.approx(stats.false_discovery_control(known))


def test_columns_with_nothing_to_test_are_named():
    data = {"id": range(40), "who": [f"p{i}" for i in range(40)], "k": [7] * 40, "e": [None] * 40}
    sample = read_sample(data | {"A": ["x", "y", "NA", "x"] * 10, "B": ["+", "-"] * 20})
    assert [(c.name, c.levels, c.missing) for c in sample.columns] == [("A", 2, 10), ("B", 2, 0)]
    assert sample.left_out == {
        "e": "empty",
        "id": "an identifier",
        "k": "constant",
        "who": "an identifier",
    }


@pytest.mark.filterwarnings("error")
def test_a_word_beside_an_infinity_is_refused_without_a_warning():
    with pytest.raises(InputError, match="'x' among numbers"):
        read_sample({"A": ["1", "inf", "x", "1"], "p": [1, 2, np.inf, 1]})


@pytest.mark.parametrize("values", [["1", "2", "3 or more"], ["200", "300", "more"], [1, 2, 2.5]])
def test_a_value_is_the_same_in_every_batch(file, monkeypatch, values):
    monkeypatch.setattr(delimited, "_BATCH", 60)
    cells = values[:2] * 30 + values * 10
    path = file("A,B\n" + "".join(f"{cell},{i % 2}\n" for i, cell in enumerate(cells)))
    column = read_sample(path).columns[0]
    assert np.unique(column.values, return_counts=True)[1].tolist() == [40, 40, 10]


@pytest.mark.parametrize("batch", [60, 10**6])
@pytest.mark.parametrize(
    ("usual", "odd"), [("0.5", "#DIV/0!"), ("0.5", "inf"), ("1", "about 1"), ("yes", "Yes")]
)
def test_an_odd_cell_is_refused_at_its_line(file, monkeypatch, batch, usual, odd):
    monkeypatch.setattr(delimited, "_BATCH", batch)
    path = file("A,B\n" + f"{usual},1\n{usual},2\n" * 20 + f"{odd},1\n")
    with pytest.raises(InputError, match=odd) as caught:
        read_sample(path)
    assert caught.value.place.line == 42
