"""Measure one job in a process of its own, so that its peak memory is its own too."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

DATA = Path(__file__).parents[2] / "shared" / "data"
"""Other people's networks. Rows that need them are left out when the folder is absent."""


@dataclass(frozen=True)
class Measure:
    """The best of a few runs. `capped` means that the job was stopped at `seconds`."""

    seconds: float
    cpu: float
    megabytes: float
    value: Any = None
    capped: bool = False


@dataclass(frozen=True)
class Row:
    """One line of the report."""

    job: str
    ours: Measure
    peer: str = ""
    theirs: Measure | None = None
    note: str = ""


def installed(module: str) -> bool:
    """Return whether a peer can be imported."""
    return find_spec(module) is not None


def scratch(name: str, text: str | None = None) -> Path:
    """Return a path that is removed when the benchmark ends, holding `text` if given."""
    path = Path(_folder().name) / name
    if text is not None:
        path.write_text(text, encoding="utf-8")
    return path


@cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


def call(
    prepare: Callable[..., Callable[[], Any]], *arguments: Any, repeat: int = 3, cap: float = 300
) -> Measure:
    """Time the function that `prepare(*arguments)` returns. Imports and loading go in `prepare`."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_timed, args=(sender, prepare, arguments, repeat))
    child.start()
    sender.close()
    try:
        receiver.recv()
        finished = receiver.poll(cap * repeat)
        return receiver.recv() if finished else Measure(cap, cap, 0, capped=True)
    finally:
        child.kill()
        child.join()


def _timed(sender: Connection, prepare: Callable[..., Any], arguments: Any, repeat: int) -> None:
    job = prepare(*arguments)
    sender.send("ready")
    runs = []
    for _ in range(repeat):
        wall, cpu = time.perf_counter(), _cpu()
        value = job()
        runs.append((time.perf_counter() - wall, _cpu() - cpu))
    status = Path("/proc/self/status").read_text()
    peak = int(status.partition("VmHWM:")[2].split()[0]) / 1024
    sender.send(Measure(*min(runs), peak, value))


def _cpu() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


# A child's peak memory starts at its parent's, so a small parent starts the command.
_LAUNCH = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def python(*arguments: object, repeat: int = 3) -> Measure:
    """Time a fresh interpreter. The value is what it printed."""
    runs = []
    for _ in range(repeat):
        line = [sys.executable, "-S", "-c", _LAUNCH, sys.executable, *map(str, arguments)]
        done = subprocess.run(line, stdout=subprocess.PIPE, text=True, check=True)
        output, _, figures = done.stdout.rstrip("\n").rpartition("\n")
        seconds, cpu, megabytes = map(float, figures.split())
        runs.append(Measure(seconds, cpu, megabytes, output))
    return min(runs, key=lambda run: run.seconds)


def command(*arguments: object, repeat: int = 3) -> Measure:
    """Time a `gdag` command from a cold start."""
    return python("-m", "gdag", *arguments, repeat=repeat)
