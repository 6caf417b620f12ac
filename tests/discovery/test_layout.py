"""Every command takes a table's columns for the same things, or asks."""

import multiprocessing
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import gdag

TABLES = Path(__file__).with_name("tables")
TALLY = {"A": [0, 0, 1, 1], "B": [0, 1, 0, 1]}
COUNTS = [40, 10, 10, 40]

READERS = {
    "independent": lambda t, a, b, **k: gdag.independent(t, f"{a} _||_ {b}", **k).data.rows,
    "falsify": lambda t, a, b, **k: gdag.falsify(gdag.Graph([a, b]), t, **k).data.rows,
    "discover": lambda t, a, b, **k: gdag.discover(t, **k).data.rows,
    "check": lambda t, a, b, **k: gdag.Distribution.of(gdag.Graph([a, b]), t, **k).total,
}
readers = pytest.mark.parametrize("rows", READERS.values(), ids=READERS)


@pytest.mark.parametrize("reader", ["independent", "falsify", "discover"])
def test_a_count_beside_a_measurement_is_an_outcome(reader):
    assert READERS[reader](TABLES / "eggs.csv", "sex", "site") == 300


def test_the_eggs_are_independent(cli):
    found = cli("independent", TABLES / "eggs.csv", "sex _||_ site", "--json").json
    assert found["p"] == pytest.approx(0.67, abs=0.005)
    assert "--ignore count" in cli("support", "sex; site", TABLES / "eggs.csv").err


def test_a_stray_word_is_named_before_any_question_about_counts(file):
    text = (TABLES / "eggs.csv").read_text().replace("28.43", "#DIV/0!")
    with pytest.raises(gdag.InputError, match=":2: the column mass"):
        gdag.discover(file(text, "eggs.csv"))


@readers
def test_a_count_beside_repeated_rows_is_asked_about(rows):
    table = TABLES / "count.csv"
    with pytest.raises(gdag.InputError, match=r"--counts count, and if not --\w+ count"):
        rows(table, "trap", "slope")
    assert rows(table, "trap", "slope", ignore="count") == 40
    assert rows(table, "trap", "slope", counts="count") == pd.read_csv(table)["count"].sum()


@readers
def test_dplyrs_n_is_asked_about(rows):
    table = TABLES / "tallied.csv"
    with pytest.raises(gdag.InputError, match="--counts n"):
        rows(table, "smoker", "cancer")
    assert rows(table, "smoker", "cancer", counts="n") == pd.read_csv(table)["n"].sum()


def test_the_options_settle_both_questions(cli):
    tallied = cli("independent", TABLES / "tallied.csv", "smoker _||_ cancer", "--counts", "n")
    assert tallied.out.startswith("rejected")
    traps = cli("independent", TABLES / "count.csv", "trap _||_ slope", "--ignore=count", "--json")
    assert traps.json["p"] == pytest.approx(1)


@readers
@pytest.mark.parametrize("header", ["count", "Freq", "COUNTS"])
def test_a_tally_is_read_under_its_usual_headers(rows, header):
    assert rows(TALLY | {header: COUNTS}, "A", "B") == 100


@readers
@pytest.mark.parametrize("header", ["Anzahl", "weight", "N"])
def test_a_tally_under_another_header_is_asked_about(rows, header):
    with pytest.raises(gdag.InputError, match=f"--counts {header}"):
        rows(TALLY | {header: COUNTS}, "A", "B")


@readers
def test_probabilities_under_another_header_are_asked_about(rows):
    with pytest.raises(gdag.InputError, match="call it p"):
        rows(TALLY | {"value": [0.4, 0.1, 0.1, 0.4]}, "A", "B")


@readers
def test_an_identifier_does_not_make_a_tally_of_repeated_rows(rows):
    table = pd.read_csv(TABLES / "count.csv").assign(plot=range(101, 141))
    with pytest.raises(gdag.InputError, match="--counts count"):
        rows(table, "trap", "slope")


@readers
def test_a_column_that_is_not_needed_is_left_out_whatever_it_holds(rows):
    rng = np.random.default_rng(0)
    a, b, n = rng.integers(3, size=(3, 90))
    table = {"A": a, "B": b, "n": n, "age": rng.integers(80, size=90), "mass": rng.random(90)}
    assert rows(table, "A", "B") == 90
    assert "n, age and mass" in str(gdag.check("A; B", table))


def test_counts_may_weigh_numbers():
    table = {"dose": [0.5, 1.5, 2.5] * 2, "ill": [0] * 3 + [1] * 3, "n": [30, 20, 10, 10, 20, 30]}
    rows = pd.DataFrame(table).loc[np.repeat(range(6), table["n"]), ["dose", "ill"]]
    counted = gdag.independent(table, "dose _||_ ill", counts="n")
    assert counted.outcome == gdag.independent(rows, "dose _||_ ill").outcome


def test_a_year_is_no_identifier():
    assert gdag.independent(TABLES / "series.csv", "year _||_ temp").rejected
    assert gdag.discover(TABLES / "series.csv").edges == (("temp", "o-o", "year"),)


def test_row_numbers_are_used_once_they_are_named():
    table = pd.read_csv(TABLES / "series.csv").assign(t=range(60)).drop(columns="year")
    table["noise"] = np.random.default_rng(0).normal(size=60)
    assert gdag.discover(table).data.left_out == {"t": "an identifier"}
    assert gdag.independent(table, "t _||_ temp").rejected
    assert ("t", "o->", "temp") in gdag.discover(table, tiers=["t", "temp"]).edges


@pytest.mark.parametrize("places", [3, 0])
def test_check_refuses_measurements(places):
    with pytest.raises(gdag.InputError, match="looks continuous"):
        gdag.check("bmi; sbp", pd.read_csv(TABLES / "continuous.csv").round(places))


@pytest.mark.parametrize("mark", ["NA", "?", "*", "null", ""])
def test_one_list_of_missing_values_serves_all(mark):
    table = {"A": ["x", "y"] * 20 + [mark], "B": [0, 0, 1, 1] * 10 + [0]}
    assert gdag.independent(table, "A _||_ B").data.missing == {"A": 1}
    with pytest.raises(gdag.InputError, match=r"row 40.*fill it"):
        gdag.check("A; B", table)


@readers
def test_any_type_of_number_is_read_or_named(rows):
    a, b = np.random.default_rng(0).integers(2, size=(2, 60))
    assert rows({"A": a.astype(np.longdouble), "B": b.astype(np.float16)}, "A", "B") == 60
    with pytest.raises(gdag.InputError, match="column A"):
        rows({"A": [10**5000, *a[1:]], "B": b}, "A", "B")


def test_a_number_past_floating_point_is_named():
    with pytest.raises(gdag.InputError, match="column A"):
        gdag.discover({"A": [10**400, *range(59)], "B": [0, 1] * 30})


def _answers(table):
    graph = gdag.parse("A; B")
    found = gdag.check(graph, table).in_I, gdag.falsify(graph, table).rejected
    return *found, len(gdag.discover(table).edges)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_worker_answers(file):
    frame = pl.DataFrame(TALLY | {"count": COUNTS})
    tables = [file(frame.sort("B").write_csv(), "tally.csv"), frame]
    assert _answers(tables[0]) == (False, True, 1)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map_async(_answers, tables[:1]).get(120) == [(False, True, 1)]
    assert _answers(frame) == (False, True, 1)


def test_tetrads_covariances_are_a_matrix_and_no_table(cli):
    assert gdag.associations(covariance=TABLES / "covariance.txt").edges == (("a", "b"), ("b", "c"))
    assert "Tetrad" in cli("discover", TABLES / "covariance.txt").err


def test_a_dense_pattern_keeps_to_the_timeout(monkeypatch):
    grounded = []
    monkeypatch.setattr("gdag.reasoner.discovery.skeleton.derive", grounded.append)
    gdag.discover(TABLES / "dense.csv", depth=0, timeout=2)
    assert not grounded  # Only a child process can be stopped while it grounds.


def test_answers_convert_to_pandas():
    table = TALLY | {"count": COUNTS}
    assert gdag.discover(table).to_pandas().values.tolist() == [["A", "o-o", "B"]]
    tests = gdag.falsify("A; B", table).to_pandas()
    assert tests[["x", "y", "df"]].values.tolist() == [["A", "B", 1]]
    assert tests["corrected"].dtype == float
