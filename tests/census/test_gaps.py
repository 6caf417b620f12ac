"""`census --gaps`: counted, stored, resumed and checked again."""

import json

import polars as pl
import pytest

import gdag


def test_every_interesting_graph_on_three_nodes_has_a_gap(cli):
    found = cli("census", "--observed", 3, "--gaps", "--verify", "--json").json
    assert [found[key] for key in ("gap", "no_gap", "gap_unknown", "verified")] == [5, 41, 0, True]
    assert sum(found["gap_by"].values()) == 5
    assert "gap" not in cli("census", "--observed", 3, "--json").json


def test_gaps_are_stored_resumed_and_checked_again(tmp_path):
    options = {"nodes": 5, "gaps": True, "verify": True, "out": tmp_path}
    whole = gdag.census(**options)
    assert (whole.gap, whole.no_gap, whole.gap_unknown) == (96, 8532, 0)
    max(tmp_path.glob("shard-*")).unlink()
    assert gdag.open_census(tmp_path).gap_unknown > 0
    assert gdag.census(**options).to_json() == whole.to_json()
    cells = pl.read_parquet(tmp_path / "*.parquet")["gap_certificate"].drop_nulls()
    assert [gdag.verify(json.loads(cell)).valid for cell in cells] == [True] * 96
    with pytest.raises(gdag.InputError, match="gaps = true"):
        gdag.census(nodes=5, verify=True, out=tmp_path)


@pytest.mark.parametrize(
    ("column", "said"),
    [
        (pl.col("gap"), None),
        (pl.lit(False).alias("gap"), "denies a gap"),
        (pl.lit(True).alias("gap"), "has no certificate"),
        (pl.col("gap_certificate").str.replace_all('"A"', '"Z"'), "has no certificate"),
        (pl.col("gap_certificate").str.replace('"theorem"', '"other"'), "is invalid"),
    ],
)
def test_a_false_claim_about_a_gap_fails_the_check(tmp_path, column, said):
    gdag.census(observed=3, gaps=True, verify=True, out=tmp_path)
    (tmp_path / "_checksums.txt").unlink()
    path = tmp_path / "shard-00000.parquet"
    pl.read_parquet(path.read_bytes()).with_columns(column).write_parquet(path)
    result = gdag.open_census(tmp_path, verify=True)
    assert result.gap == (0 if said else 5)
    assert [said in fault for fault in result.faults] == ([True] if said else [])
