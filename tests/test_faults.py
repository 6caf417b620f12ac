"""Interrupts, closed pipes, full disks and long use."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import gdag
from gdag.asp.sandbox import Crashed, Sandbox
from gdag.deadline import Deadline, OutOfTime
from gdag.files import write_file
from helpers import children

linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

RUNAWAY = (
    '%! name = "runaway"\n%! proves = "interesting"\nn(0). n(X+1) :- n(X).\napplies :- n(-1).\n'
)


def start(*arguments, **options):
    line = [sys.executable, "-m", "gdag", *map(str, arguments)]
    return subprocess.Popen(
        line, **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    )


def eventually(condition):
    limit = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < limit
        time.sleep(0.02)
    return found


def state(pid):
    """The fields of a live process's status line, from its state on."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return None
    return None if fields[0] == "Z" else fields


def busy_children(parent):
    states = {path.name: state(path.name) for path in Path("/proc").glob("[0-9]*")}
    return [pid for pid, s in states.items() if s and int(s[1]) == parent and int(s[11]) > 50]


@linux
@pytest.mark.parametrize(
    "command",
    [
        "census --observed 5 --workers 2",
        "census --observed 5 --workers 2 --out {0}.out",  # This one loads polars.
        "classify open-1 --rules {0}",
        "draw {1} -o {1}.svg",
    ],
)
def test_ctrl_c_ends_a_command_and_its_children_without_a_traceback(file, command):
    tangle = "\n".join(f"n{v * v % 997 % v} -> n{v} <- n{v // 2}" for v in range(1, 2000))
    arguments = command.format(file(RUNAWAY, "runaway.lp"), file(tangle)).split()
    with start(*arguments, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as run:
        started = eventually(lambda: busy_children(run.pid))
        run.send_signal(signal.SIGINT)
        assert run.communicate(timeout=10) == (b"", b"")
    assert run.returncode == -signal.SIGINT
    assert eventually(lambda: not any(map(state, started)))


def test_a_closed_pipe_gets_a_message_and_no_traceback():
    with start("models") as run:
        run.stdout.close()
        assert run.stderr.read() == b"gdag: the pipe closed before all the output was written\n"


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_pipe_that_closes_midway_is_no_success(file, unbuffered):
    spec = file("\n".join(f"n{i} -> n{i + 1}" for i in range(20_000)))
    env = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    with start("convert", spec, "--to", "dot", stderr=subprocess.STDOUT, env=env) as run:
        assert run.stdout.readline() == b"digraph {\n"
        run.stdout.close()
    assert run.returncode == 141


@linux
def test_a_full_disk_gets_a_message():
    with open("/dev/full", "wb") as full, start("classify", "triangle", stdout=full) as run:
        assert run.stderr.read() == b"gdag: cannot write the output: No space left on device\n"
    assert run.returncode == 2


@linux
def test_a_write_that_fails_midway_leaves_the_old_file(tmp_path):
    import resource

    report = tmp_path / "report.html"
    report.write_text("the old report")

    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    script = f"from gdag.files import write_file; write_file({str(report)!r}, 'x' * 1000)"
    done = subprocess.run(
        [sys.executable, "-c", script], preexec_fn=small_files, capture_output=True
    )
    assert b"report.html: cannot write it: file too large" in done.stderr
    with start("classify", "triangle", "--report", report, preexec_fn=small_files) as run:
        assert run.stderr.read().startswith(b"gdag: ")
    assert report.read_text() == "the old report"
    assert list(tmp_path.iterdir()) == [report]


def test_writing_keeps_a_link_and_names_a_missing_folder(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_text("old")
    link.symlink_to(target)
    write_file(link, "new")
    assert (link.is_symlink(), target.read_text()) == (True, "new")
    with pytest.raises(gdag.InputError, match="no such file"):
        write_file(tmp_path / "absent" / "file", "text")


def test_a_sandbox_outlives_a_timeout_and_a_crash():
    with Sandbox() as sandbox:
        with pytest.raises(OutOfTime):
            sandbox.call(children.sleep, deadline=Deadline(0.5))
        with pytest.raises(Crashed):
            sandbox.call(children.die, deadline=Deadline(60))
        assert sandbox.call(children.double, 21, deadline=Deadline(60)) == 42


@linux
def test_repeated_calls_do_not_grow_memory():
    script = """
import gdag
def resident(calls):
    for i in range(calls):
        graph = gdag.parse(f"Z{i} -> X -> Y; X <-> Y")
        assert not graph.separated(f"Z{i}", "Y") and gdag.classify(graph).verified
    return int(open("/proc/self/statm").read().split()[1]) * 4096
before = resident(100)
print(resident(500) - before)
"""
    assert int(subprocess.check_output([sys.executable, "-c", script])) < 4 * 2**20


def test_a_users_own_models_py_does_not_shadow_ours(tmp_path):
    (tmp_path / "models.py").write_text("raise SystemExit('the wrong models')")
    with start("classify", "bell", cwd=tmp_path) as run:
        assert run.stdout.readline().startswith(b"bell: interesting")


def test_a_misspelt_command_gets_a_suggestion(cli):
    run = cli("clasify", "bell")
    assert run.status == 2
    assert "did you mean classify" in run.err
