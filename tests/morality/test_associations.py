import numpy as np
import pytest

import gdag
from gdag.reasoner.morality.associations import associations
from helpers.morality import moral_edges

ARROWS = {("a", "b"): 0.83, ("a", "c"): 0.71, ("b", "d"): -0.67, ("c", "e"): 0.93, ("d", "e"): 0.59}
NAMES = list("abcde")
HOUSE = tuple(sorted(moral_edges(ARROWS)))
SQUARE = "w,x,y,z\n1,0.3,0,0.3\n0.3,1,0.3,0\n0,0.3,1,0.3\n0.3,0,0.3,1\n"


def mixing():
    weights = np.zeros((5, 5))
    for (u, v), weight in ARROWS.items():
        weights[NAMES.index(v), NAMES.index(u)] = weight
    return np.linalg.inv(np.eye(5) - weights)


def written(matrix, form):
    rows = [[name, *(form % x for x in row)] for name, row in zip(NAMES, matrix, strict=True)]
    return "\n".join(map(",".join, [["", *NAMES], *rows]))


@pytest.mark.parametrize("form", ["%.17g", "%.7g", "%.4g", "%.3f", "%.2f"])
def test_a_linear_models_covariance_gives_its_moral_graph_however_it_is_rounded(file, form):
    covariance = mixing() @ mixing().T
    graph = associations(covariance=file(written(covariance, form), "cov.csv"))
    assert graph.edges == HOUSE
    assert gdag.moral(graph).moral
    inverse = file(written(np.linalg.inv(covariance), form), "con.csv")
    assert associations(concentration=inverse).edges == HOUSE


def test_the_units_of_the_variables_do_not_matter(file):
    scaled = np.diag([1e-6, 1, 1e5, 30, 1e9]) @ mixing()
    assert associations(covariance=file(written(scaled @ scaled.T, "%.6g"), "c.csv")).edges == HOUSE


def test_a_weak_link_in_an_exact_matrix_is_kept():
    chain = [[1, 0.01, 0.01], [0.01, 1, 1], [0.01, 1, 2]]
    assert associations(covariance=chain).edges == (("1", "2"), ("2", "3"))
    assert associations(covariance=chain, tolerance=0.1).edges == (("2", "3"),)


def test_no_dag_explains_a_square_of_partial_correlations(cli, file):
    run = cli("moral", "--concentration", file(SQUARE, "k.csv"))
    assert run.out.startswith("not moral")
    assert "1e-06" in run.out
    lower = file("w,x,y,z\n1,,,\n0.3,1,,\n0,0.3,1,\n0.3,0,0.3,1\n", "lower.csv")
    assert cli("moral", "--concentration", lower).out == run.out


def test_data_from_a_linear_model_give_its_moral_graph(cli, file):
    rows = np.random.default_rng(0).normal(size=(3000, 5)) @ mixing().T
    assert associations(data=dict(zip(NAMES, rows.T, strict=True))).edges == HOUSE
    table = file("\n".join(",".join(map(str, row)) for row in [NAMES, *rows]), "data.csv")
    answer = cli("moral", "--data", table, "--json").json
    assert answer["moral"] is True
    assert "Fisher" in answer["origin"]


def test_categories_are_tested_as_categories():
    rng = np.random.default_rng(0)
    x, y, other = rng.integers(0, 2, (3, 2000))
    z = x ^ y ^ (rng.random(2000) < 0.1)  # No pair is correlated.
    found = associations(data={"x": x, "y": y, "z": z, "w": other})
    assert found.edges == (("x", "y"), ("x", "z"), ("y", "z"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a,b\n1,0.5\n0.4,1", ":3: .*not symmetric"),
        ("a,b\n1,1\n1,1", "a and b are collinear"),
        ("a,b\n1,2\n2,1", "not positive definite"),
        ("a,b\n1,0\n0,0", ":3: .*diagonal"),
        ("a,b\n1,0\nNA,1", ":3: .*NA"),
        ("a,b\n1,inf\ninf,1", ":2: .*inf"),
    ],
)
def test_a_bad_matrix_names_the_cause(file, text, words):
    with pytest.raises(gdag.InputError, match=words):
        associations(covariance=file(text, "m.csv"))


def test_data_that_cannot_be_tested_are_refused():
    x, y, z = np.random.default_rng(0).normal(size=(3, 100))
    with pytest.raises(gdag.InputError, match="s, x and y are collinear"):
        associations(data={"x": x, "y": y, "z": z, "s": x + y})
    with pytest.raises(gdag.InputError, match="rows"):
        associations(data={"x": x[:5], "y": y[:5], "z": z[:5]})
