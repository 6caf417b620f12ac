"""A census folder vouches only for what was checked, and names what is damaged."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest

import gdag
from gdag.asp.rules import ROOT
from gdag.reasoner.census import settings
from gdag.reasoner.census.folder import Folder

STORED = Path(__file__).parents[1] / "stored" / "format-1"
CONFIRMED = "confirmed every certificate"


@pytest.fixture(scope="module")
def four(tmp_path_factory):
    folder = tmp_path_factory.mktemp("four")
    gdag.census(observed=4, verify=True, out=folder)
    return folder


@pytest.fixture(params=["with checksums", "as release 0.1.0 left it"])
def folder(request, four, tmp_path):
    copy = shutil.copytree(four, tmp_path / "copy")
    if request.param != "with checksums":
        (copy / "_checksums.txt").unlink()
    return copy


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(STORED / "census-verified", tmp_path / "old")


def rewrite(path, change):
    change(pl.read_parquet(path.read_bytes())).write_parquet(path)


def test_an_intact_folder_is_checked_again(cli, folder):
    run = cli("census", "--open", folder, "--verify")
    assert (run.status, CONFIRMED in run.out) == (0, True)
    assert "1,813 uninteresting, 996 interesting" in run.out
    assert CONFIRMED not in cli("census", "--open", folder).out


def test_a_folder_of_the_first_release_is_vouched_for_only_once_it_is_read(old):
    assert not gdag.open_census(old).verified
    checked = gdag.open_census(old, verify=True)
    assert (checked.verified, checked.interesting, checked.unknown) == (True, 5, 0)


def test_gdags_and_samples_are_checked_again_by_several_workers(tmp_path):
    for i, options in enumerate([{"nodes": 4}, {"observed": 4, "sample": 30, "seed": 2}]):
        made = gdag.census(**options, verify=True, out=tmp_path / str(i))
        assert gdag.open_census(tmp_path / str(i), verify=True, workers=2) == made


def test_empty_certificates_fail(cli, folder):
    forged = {"verdict": "uninteresting", "criterion": "hlp", "certificate": "{}"}
    for path in folder.glob("shard-*"):
        rewrite(path, lambda rows: rows.with_columns(**{k: pl.lit(v) for k, v in forged.items()}))
    run = cli("census", "--open", folder, "--verify")
    assert (run.status, CONFIRMED in run.out) == (1, False)
    found = cli("census", "--open", folder, "--verify", "--json").json
    assert (found["verified"], found["uninteresting"], len(found["faults"])) == (False, 0, 4)


def test_a_false_certificate_is_named_by_its_row(old):
    def forge(rows):
        wrong = rows["verdict"].index_of("interesting")
        cells = rows["certificate"].to_list()
        graph = json.loads(cells[wrong])["graph"]
        cells[wrong] = json.dumps(json.loads(cells[0]) | {"graph": graph})
        rows[wrong, "verdict"], rows[wrong, "criterion"] = "uninteresting", "hlp"
        forge.row = wrong + 1
        return rows.with_columns(certificate=pl.Series(cells))

    rewrite(old / "shard-00000.parquet", forge)
    [fault] = gdag.open_census(old, verify=True).faults
    assert f"shard-00000.parquet: the certificate in row {forge.row} is invalid" in fault


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda rows: rows.with_columns(pl.col("certificate").reverse()), "no certificate that"),
        (lambda rows: rows.with_columns(certificate=pl.lit(None, pl.String)), "no certificate"),
        (lambda rows: rows.with_columns(certificate=pl.lit("[" * 9999)), "no certificate"),
        (lambda rows: pl.concat([rows[:-1], rows[:1]]), "not the graphs that belong"),
        (lambda rows: rows.drop("certificate"), "damaged"),
    ],
)
def test_true_certificates_of_other_graphs_do_not_pass(old, change, said):
    rewrite(old / "shard-00000.parquet", change)
    result = gdag.open_census(old, verify=True)
    assert (result.verified, result.unknown) == (False, 46)
    assert said in result.faults[0]


def test_a_folder_without_certificates_cannot_be_verified(cli):
    run = cli("census", "--open", STORED / "census-gdags", "--verify")
    assert (run.status, "stored no certificates" in run.err) == (2, True)


def test_a_shard_copied_over_another_is_named(cli, folder):
    shutil.copy(folder / "shard-00000.parquet", folder / "shard-00002.parquet")
    run = cli("census", "--open", folder)
    assert (run.status, "shard-00002.parquet" in run.err) == (2, True)


def test_a_shard_of_another_census_is_refused(cli, folder):
    shutil.copy(STORED / "census-verified" / "shard-00000.parquet", folder)
    run = cli("census", "--open", folder)
    assert (run.status, "damaged" in run.err) == (2, True)


def test_any_flipped_bit_is_named_and_the_shard_can_be_redone(four, tmp_path):
    folder = shutil.copytree(four, tmp_path / "copy")
    path = folder / "shard-00003.parquet"
    data = path.read_bytes()
    for i in range(0, len(data), len(data) // 8):
        path.write_bytes(data[:i] + bytes([data[i] ^ 4]) + data[i + 1 :])
        with pytest.raises(gdag.InputError, match=r"shard-00003\.parquet: the shard is damaged"):
            gdag.open_census(folder)
    path.unlink()
    with (folder / "_checksums.txt").open("a") as torn:
        torn.write("3fa9")
    assert gdag.census(observed=4, verify=True, out=folder).interesting == 996
    assert gdag.open_census(folder).verified


def test_a_changed_manifest_or_a_stray_shard_is_named(four, tmp_path):
    folder = shutil.copytree(four, tmp_path / "copy")
    stray = shutil.copy(folder / "shard-00000.parquet", folder / "shard-00000 copy.parquet")
    with pytest.raises(gdag.InputError, match=r"copy\.parquet: this is no shard"):
        gdag.open_census(folder)
    stray.unlink()
    path = folder / "_census.json"
    path.write_text(path.read_text().replace('"n": 4', '"n": 5'))
    with pytest.raises(gdag.InputError, match=r"_census\.json and _checksums\.txt disagree"):
        gdag.open_census(folder)


def test_a_second_run_is_refused_while_the_first_holds_the_folder(cli, tmp_path):
    with Folder(tmp_path).locked({}):
        run = cli("census", "--observed", 3, "--out", tmp_path)
    assert (run.status, "another census is writing here" in run.err) == (2, True)
    assert cli("census", "--observed", 3, "--out", tmp_path).status == 0


def test_a_change_to_any_rule_file_that_matters_stops_a_resume(monkeypatch, tmp_path):
    rules = shutil.copytree(ROOT, tmp_path / "asp")
    monkeypatch.setattr(settings, "ROOT", rules)
    gdag.census(observed=2, out=tmp_path / "two")
    for name in ("supports/worlds.lp", "entropy/markov.lp", "queries/projection.lp", "new/data"):
        path = rules / name
        path.parent.mkdir(exist_ok=True)
        before = settings.Settings("observed", 2).to_json()
        with path.open("a") as stream:
            stream.write("% changed\n")
        assert settings.Settings("observed", 2).to_json() != before
    with pytest.raises(gdag.InputError, match="other rule files"):
        gdag.census(observed=2, out=tmp_path / "two")


def test_a_census_says_when_it_built_no_certificates(cli):
    assert "No certificates were built" in cli("census", "--observed", 3).out
    assert not gdag.census(observed=3).verified


def test_every_interesting_graph_on_four_nodes_has_a_witness(four):
    rows = pl.read_parquet(four / "*.parquet").filter(verdict="interesting")
    proofs = [json.loads(cell)["certificate"] for cell in rows["certificate"]]
    assert sum("witness" in proof.get("certificate", proof) for proof in proofs) == 996
    assert rows["criterion"].to_list().count("independence-pattern") == 18


def test_each_stored_certificate_verifies_by_itself(four):
    cells = pl.read_parquet(four / "*.parquet")["certificate"]
    assert all(gdag.verify(json.loads(cell)).valid for cell in cells)


def test_open_refuses_options_that_it_would_ignore(cli, four):
    run = cli("census", "--open", four, "--graphical")
    assert (run.status, "drop --graphical" in run.err) == (2, True)


def test_the_timeout_holds_while_the_graphs_are_listed(cli):
    found = cli("census", "--nodes", 7, "--timeout", 0.1, "--json").json
    assert (found["total"], found["unknown"], found["interesting"]) == (None, None, 0)
