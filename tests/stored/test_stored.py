"""What release 0.1.0 (commit b3f32d4) stored still opens. Never write these files again."""

import json
from pathlib import Path

import polars as pl
import pytest

import gdag

STORED = Path(__file__).parent / "format-1"


@pytest.mark.parametrize("path", sorted(STORED.glob("*.json")), ids=lambda path: path.stem)
def test_a_stored_answer_verifies(path):
    assert gdag.verify(path).valid is True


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
