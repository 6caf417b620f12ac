"""What release 0.1.0 (commit b3f32d4) stored still opens. Never write these files again."""

import json
from pathlib import Path

import polars as pl
import pytest

import gdag

STORED = Path(__file__).parent / "format-1"
ASSUMING = sorted(STORED.glob("check-all-values-*.json"))
PROVISO = "provided that the table lacks no value of any node, the distribution is "


@pytest.mark.parametrize("path", sorted(STORED.glob("*.json")), ids=lambda path: path.stem)
def test_a_stored_answer_verifies(path):
    found = gdag.verify(path)
    assert found.valid is True
    assert found.reason.startswith(PROVISO) == (path in ASSUMING)


@pytest.mark.parametrize("path", ASSUMING, ids=lambda path: path.stem)
def test_only_the_release_may_assume_that_a_table_lacks_no_value(path):
    answer = json.loads(path.read_text(encoding="utf-8"))
    table, today = answer["distribution"], gdag.check("A -> B", "B = A").to_json()
    assert gdag.verify(today | answer).valid is False
    assert gdag.verify(answer | {"distribution": table | {"margin": "1/10"}}).valid is False


def test_a_classical_table_that_the_release_refuted_is_not_refuted_today():
    answer = json.loads((STORED / "check-all-values-rare-dropped.json").read_text(encoding="utf-8"))
    assert answer["in_C"] is False
    assert gdag.check("A -> Y <- B", answer["distribution"]).in_C is not False


@pytest.mark.parametrize(
    ("folder", "total", "interesting"),
    # Khanna, Ansanelli, Pusey and Wolfe (2023); Henson, Lal and Pusey (2014).
    [("census-verified", 46, 5), ("census-gdags", 420, 1)],
)
def test_a_stored_census_opens(folder, total, interesting):
    found = gdag.open_census(STORED / folder).to_json()
    assert (found["total"], found["interesting"], found["unknown"]) == (total, interesting, 0)


def test_the_certificates_of_a_stored_census_verify():
    cells = pl.read_parquet(STORED / "census-verified" / "*.parquet")["certificate"]
    assert [gdag.verify(json.loads(cell)).valid for cell in cells] == [True] * 46


@pytest.mark.parametrize("path", sorted(STORED.glob("specs/*")), ids=lambda path: path.name)
def test_a_stored_spec_reads_the_same(cli, path):
    expected = (STORED / "specs" / "converted.gdag").read_text(encoding="utf-8")
    if path.suffix != ".gdag":
        expected = expected.partition("distribution")[0]
    assert cli("convert", path).out == expected
