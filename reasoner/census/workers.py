"""Run shards here, on every core, or on a cluster, and yield each result as it comes."""

import logging
import queue
from collections.abc import Generator, Sequence
from contextlib import suppress
from typing import Any

from gdag.asp.children import cores, side_by_side
from gdag.asp.sandbox import Crashed
from gdag.deadline import Deadline
from gdag.errors import BugError, GdagError, InputError, Undecided
from gdag.reasoner.census.settings import Shard
from gdag.reasoner.census.shard import Job, Worker, run_shard
from gdag.reasoner.census.tally import Tally

Done = Generator[tuple[Shard, tuple[Tally, bytes | None]], None, None]

IDLE_SECONDS = 20.0

# On more nodes, grounding may outlast the deadline unless a child process does it.
_GROUNDS_QUICKLY = 5
_CONNECT_SECONDS = 10
_POLL_SECONDS = 0.3
_RESUMES = "with --out, the same command resumes"


def on_cores(job: Job, shards: Sequence[Shard], deadline: Deadline, workers: int | None) -> Done:
    """Run the shards on this machine: in child processes, unless one worker will do."""
    count = min(workers or (1 if job.settings.is_small else cores()), len(shards))
    if not shards or (count == 1 and job.settings.n <= _GROUNDS_QUICKLY):
        worker = Worker(job)
        yield from ((shard, worker.run(shard, deadline)) for shard in shards)
        return
    try:
        yield from side_by_side(run_shard, job, items=shards, workers=count, deadline=deadline)
    except Crashed:
        raise GdagError(f"a worker was killed; {_RESUMES}") from None


def on_cluster(job: Job, shards: Sequence[Shard], deadline: Deadline, address: str) -> Done:
    """Run the shards on a Dask scheduler, which redoes those of a worker that dies."""
    try:
        import distributed
    except ImportError:
        raise InputError(
            '--scheduler needs Dask: install gdag with its extra, ".[cluster]"'
        ) from None
    seconds = min(_CONNECT_SECONDS, deadline.remaining)
    try:
        deadline.check()
        client = distributed.Client(address, timeout=seconds, set_as_default=False)
    except (OSError, ValueError) as error:
        deadline.check()
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    # The client would log a traceback for each attempt to reconnect.
    log = logging.getLogger("distributed.client")
    was_disabled, log.disabled = log.disabled, True
    finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
    try:
        futures = {
            client.submit(_remote, job, shard, deadline.remaining, pure=False): shard
            for shard in shards
        }
        for future in futures:
            future.add_done_callback(finished.put)
        while futures:
            future = _next_finished(client, finished, address, deadline)
            yield futures.pop(future), future.result()
    except (GdagError, BugError, Undecided, MemoryError):
        raise
    except Exception as error:
        # Dask reports a lost scheduler by many unrelated exceptions.
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise GdagError(f"the cluster failed ({cause}); {_RESUMES}") from None
    finally:
        with suppress(OSError):
            client.close(timeout=_POLL_SECONDS)
        log.disabled = was_disabled


def _next_finished(
    client: Any, finished: "queue.SimpleQueue[Any]", address: str, deadline: Deadline
) -> Any:
    """Wait for a shard, but not for long on a scheduler that is lost or has no workers."""
    patience = Deadline(IDLE_SECONDS)
    while True:
        deadline.check()
        with suppress(queue.Empty):
            return finished.get(timeout=_POLL_SECONDS)
        if client.status != "running":
            raise GdagError(f"the Dask scheduler at {address} was lost; {_RESUMES}")
        with suppress(OSError):
            if client.sync(client.scheduler.ncores, callback_timeout=_POLL_SECONDS):
                patience = Deadline(IDLE_SECONDS)
        if not patience.remaining:
            raise GdagError(
                f"the Dask scheduler at {address} has had no workers for {IDLE_SECONDS:g} s; "
                f"start some with: dask worker {address} --nworkers -1 --nthreads 1"
            )


def _remote(job: Job, shard: Shard, seconds: float) -> tuple[Tally, bytes | None]:
    return run_shard(job, shard, Deadline(seconds))
