"""Stored, interrupted and distributed censuses."""

import json
import subprocess
import sys
import threading
import time

import pandas as pd
import pytest

import gdag

LOCAL = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
SAMPLE = {"observed": 5, "sample": 5000, "seed": 3, "graphical": True}
COMMAND = ["census", "--observed", "5", "--sample", "5000", "--seed", "3", "--graphical"]


@pytest.fixture(scope="module")
def whole():
    return gdag.census(**SAMPLE, workers=1).to_json()


def wait_for_a_shard(folder):
    limit = time.monotonic() + 120
    while not list(folder.glob("shard-*")):
        assert time.monotonic() < limit
        time.sleep(0.01)


def test_pandas_opens_the_folder_and_its_certificates_verify(tmp_path):
    result = gdag.census(observed=4, verify=True, out=tmp_path)
    rows = pd.read_parquet(tmp_path)
    assert rows.criterion.value_counts().to_dict() == {k: n for k, n in result.by.items() if n}
    assert rows.graph.nunique() == 2809
    for row in rows.groupby("criterion").tail(3).itertuples():
        graph, stored = gdag.parse(row.graph), json.loads(row.certificate)
        assert stored["graph"] == graph.to_json()
        assert stored["verdict"] == row.verdict == gdag.classify(graph).verdict
        assert gdag.verify(stored).valid
        if stored["certificate"]["kind"] == "inclusion":
            # One graph is not inside the larger one, and the other has more independences.
            for spec in ("latent U; U -> {A B C D}", "A; B; C; D"):
                other = {"graph": gdag.parse(spec).to_json()}
                assert not gdag.verify(stored | other).valid
    assert gdag.open_census(tmp_path).to_json() == result.to_json()


def test_a_killed_run_resumes_with_nothing_lost_or_counted_twice(tmp_path, whole):
    with subprocess.Popen([sys.executable, "-m", "gdag", *COMMAND, "--out", tmp_path]) as run:
        wait_for_a_shard(tmp_path)
        run.kill()
    assert 0 < gdag.open_census(tmp_path).unreached < 5000
    kept = {path: path.stat().st_mtime_ns for path in tmp_path.glob("shard-*")}
    assert gdag.census(**SAMPLE, out=tmp_path).to_json() == whole
    assert all(path.stat().st_mtime_ns == written for path, written in kept.items())
    assert len(pd.read_parquet(tmp_path)) == 5000


def test_a_folder_with_other_settings_or_rules_is_refused_but_still_opens(tmp_path):
    gdag.census(observed=3, out=tmp_path)
    with pytest.raises(gdag.InputError, match="graphical = false"):
        gdag.census(observed=3, graphical=True, out=tmp_path)
    path = tmp_path / "_census.json"
    manifest = json.loads(path.read_text())
    manifest["settings"]["rule_files"] = "those of another release"
    path.write_text(json.dumps(manifest))
    with pytest.raises(gdag.InputError, match="other rule files"):
        gdag.census(observed=3, out=tmp_path)
    assert gdag.open_census(tmp_path).interesting == 5


def test_a_folder_of_other_files_is_left_alone(cli, file, tmp_path):
    notes = file("mine", "notes.txt")
    assert cli("census", "--observed", 3, "--out", tmp_path).status == 2
    assert list(tmp_path.iterdir()) == [notes]


def test_a_damaged_shard_is_named(cli, tmp_path):
    gdag.census(observed=3, out=tmp_path)
    (tmp_path / "shard-00000.parquet").write_bytes(b"PAR1 and no more")
    run = cli("census", "--open", tmp_path)
    assert run.status == 2
    assert "shard-00000.parquet: the shard is damaged" in run.err


def test_a_cluster_finishes_although_a_worker_is_killed(tmp_path, whole):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=0, protocol="tcp", **LOCAL) as cluster:
        line = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        line += ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
        workers = [subprocess.Popen(line, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            cluster.wait_for_workers(2, timeout=120)
            done_at_kill = []

            def kill_one():
                wait_for_a_shard(tmp_path)
                workers[0].kill()
                done_at_kill.append(len(list(tmp_path.glob("shard-*"))))

            killer = threading.Thread(target=kill_one)
            killer.start()
            result = gdag.census(
                **SAMPLE, out=tmp_path, scheduler=cluster.scheduler_address, timeout=200
            )
            killer.join()
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert done_at_kill[0] < 20
    assert result.to_json() == whole


def test_a_scheduler_without_workers_is_reported(monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr("gdag.reasoner.census.workers.IDLE_SECONDS", 0.5)
    with distributed.LocalCluster(n_workers=0, protocol="tcp", **LOCAL) as cluster:
        with pytest.raises(gdag.GdagError, match="has had no workers"):
            gdag.census(observed=3, scheduler=cluster.scheduler_address)
        monkeypatch.undo()
        assert gdag.census(observed=3, scheduler=cluster.scheduler_address, timeout=1).unknown == 46


def test_a_lost_scheduler_is_reported(tmp_path):
    distributed = pytest.importorskip("distributed")
    address = tmp_path / "scheduler.json"
    line = [sys.executable, "-m", "distributed.cli.dask_scheduler", "--scheduler-file", address]
    line += ["--host", "127.0.0.1", "--port", "0", "--no-dashboard"]
    line += ["--dashboard-address", "127.0.0.1:0"]
    with subprocess.Popen(line, stderr=subprocess.DEVNULL) as scheduler:
        try:
            with distributed.Client(scheduler_file=address, set_as_default=False) as client:
                line = [sys.executable, "-m", "gdag", "census", "--observed", "3"]
                line += ["--scheduler", client.scheduler.address, "--timeout", "100"]
                run = subprocess.Popen(line, stderr=subprocess.PIPE, text=True)
                while run.poll() is None and not client.sync(client.scheduler.who_has):
                    time.sleep(0.05)
        finally:
            scheduler.kill()
    _, err = run.communicate()
    assert (run.returncode, "Traceback" in err) == (2, False), err
    assert "the same command resumes" in err
