"""True statements are rejected about as often as the level says, and false ones more often."""

from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import gdag
from gdag.reasoner.data.layout import Roles
from gdag.reasoner.data.statistics.reading import read_sample
from gdag.reasoner.data.statistics.sparse import cumulants
from gdag.reasoner.data.statistics.tester import Tester


def p_values(x, y, z, search=False):
    """Test each row of x against the same row of y, given all of z."""
    table = {f"V{i}": column for i, column in enumerate([*x, *y, *z])}
    given = range(2 * len(x), len(table))
    queries = np.array([[i, len(x) + i, *given] for i in range(len(x))])
    return (
        Tester(read_sample(table, Roles(list(table))), search=0.05 if search else 0).many(queries).p
    )


def assert_level(p):
    assert not np.isnan(p).any()
    assert stats.binomtest(int((p < 0.05).sum()), len(p), 0.05, "greater").pvalue > 0.005
    assert 0.35 < p.mean() < 0.65


@pytest.mark.parametrize(("given", "levels", "rows"), [(6, 2, 1000), (2, 10, 1200), (3, 10, 12000)])
def test_fair_coins_in_many_strata(given, levels, rows):
    rng = np.random.default_rng(given)
    x, y = rng.integers(2, size=(2, 200, rows))
    z = rng.integers(levels, size=(given, rows))
    assert_level(p_values(x, y, z))
    assert (p_values(x[:20], np.where(rng.random(rows) < 0.3, x, y)[:20], z) < 0.05).all()


@pytest.mark.parametrize("pearson", [False, True])
@pytest.mark.parametrize(
    ("rows", "columns"),
    [([2, 2], [2, 2]), ([3, 5], [2, 6]), ([2] * 10, [2] * 10), ([500, 30, 3], [400, 120, 13])],
)
def test_cumulants_agree_with_random_tables(rows, columns, pearson):
    tables = stats.random_table(rows, columns).rvs(20_000, random_state=np.random.default_rng(0))
    expected = np.outer(rows, columns) / sum(rows)
    logs = 2 * tables * np.log(np.maximum(tables, 1e-9) / expected)
    drawn = ((tables - expected) ** 2 / expected if pearson else logs).sum((1, 2))
    mean, variance, *_ = cumulants(*(np.array([m], float).T for m in (rows, columns)), pearson)
    assert mean[0] == pytest.approx(drawn.mean(), abs=4 * stats.sem(drawn))
    assert 0.9 < variance[0] / drawn.var() < 1.2


@pytest.mark.parametrize("rows", [100, 1000, 100_000])
def test_one_coincidence_of_rare_events_is_as_likely_as_fisher_says(rows):
    table = {"X": [0, 0, 1, 1], "Y": [0, 1, 0, 1], "count": [rows, 2, 1, 1]}
    exact = stats.fisher_exact([[rows, 2], [1, 1]]).pvalue
    assert exact / 10 < gdag.independent(table, "X _||_ Y").outcome.p < max(4 * exact, 0.005)


def sites(count):
    def shape(rng, z):
        codes = rng.integers(count, size=len(z[0]))
        return [codes], rng.normal(size=count)[codes], 1

    return shape


SHAPES = {
    "months": sites(12),
    "50 sites": sites(50),
    "200 sites": sites(200),
    "log-normal": lambda rng, z: (np.exp(z[:1]), np.exp(z[0]), np.exp(z[0])),
    "square": lambda rng, z: (z[:1], z[0] ** 2, 1),
    "wave": lambda rng, z: (z[:1], np.sin(3 * z[0]), 1),
    "step": lambda rng, z: (z[:1], 3 * (z[0] > 1), 1),
    "product": lambda rng, z: (z, z[0] * z[1], 1),
    "uneven noise": lambda rng, z: (z[:1], z[0], np.abs(z[0])),
}


@pytest.mark.parametrize("search", [False, True])
@pytest.mark.parametrize("shape", SHAPES)
def test_numbers_that_share_any_shape(shape, search):
    rng = np.random.default_rng(1)
    z, mean, scale = SHAPES[shape](rng, rng.normal(size=(2, 800)))
    x, y = rng.normal(size=(2, 60, 800))
    assert_level(p_values(mean + scale * x, mean + scale * y, z, search))
    assert (p_values(mean + scale * x[:5], mean + scale * (x + y)[:5], z, search) < 0.05).all()


@pytest.mark.parametrize("search", [False, True])
def test_each_value_of_a_code_may_have_its_own_slope(search):
    rng = np.random.default_rng(4)
    month, z = rng.integers(12, size=800), rng.normal(size=800)
    x, y = rng.normal(size=12)[month] * z + rng.normal(size=(2, 30, 800))
    assert_level(p_values(x, y, [month, z], search))


@pytest.mark.parametrize(("given", "rows"), [(2, 100), (8, 100), (4, 3000)])
@pytest.mark.parametrize("gaps", [0, 0.05])
def test_a_search_allows_for_a_curve_of_a_sum(given, rows, gaps):
    rng = np.random.default_rng(5)
    z = rng.normal(size=(given, rows))
    x, y = 2 * np.tanh(2 * z.sum(0) / given**0.5) + rng.normal(size=(2, 20, rows))
    z[0, rng.random(rows) < gaps] = np.nan
    assert (p_values(x, y, z, search=True) < 0.05).sum() <= 4
    assert (p_values(x[:3], (2 * x + y)[:3], z, search=True) < 0.05).all()


@pytest.mark.parametrize("given", [1, 3])
def test_a_search_allows_for_steps_in_few_rows(given):
    rng, found = np.random.default_rng(6), []
    for _ in range(10):
        z = rng.normal(size=(given, 100))
        x, y = 2 * (z > 0.3).sum(0) / given**0.5 + rng.normal(size=(2, 10, 100))
        found.extend(p_values(x, y, z, search=True))
    assert (np.array(found) < 0.05).sum() <= 12


def test_the_model_is_chosen_on_part_of_a_long_table():
    rng = np.random.default_rng(2)
    z = rng.normal(size=(2, 30_000))
    x, y = np.tanh(2 * z.sum(0)) + rng.normal(size=(2, 8, 30_000))
    assert p_values(x, y, z).min() > 0.001


def test_linear_numbers_cost_no_power():
    rng = np.random.default_rng(3)
    x, y, z = *rng.normal(size=(2, 100, 300)), rng.normal(size=(1, 300))
    ours, fisher = (p_values(x + z, y + 0.14 * x + z, z, search) < 0.05 for search in (False, True))
    assert ours.mean() > fisher.mean() - 0.05 > 0.5


def test_the_months_do_not_reject_their_graph():
    table = Path(__file__).with_name("tables") / "month.csv"
    assert gdag.falsify("X <- month -> Y", table).rejected is False
