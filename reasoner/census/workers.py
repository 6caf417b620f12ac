"""Run shards here, on every core, or on a cluster, and yield each result as it comes."""

import os
import queue
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack

from gdag.asp.sandbox import Crashed, Sandbox
from gdag.deadline import Deadline, OutOfTime
from gdag.errors import GdagError, InputError
from gdag.reasoner.census.settings import Shard
from gdag.reasoner.census.shard import Job, Worker, run_shard
from gdag.reasoner.census.tally import Tally

Done = Generator[tuple[Shard, tuple[Tally, bytes | None]], None, None]

_CONNECT_SECONDS = 10


def cores() -> int:
    """Return how many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def here(job: Job, shards: Sequence[Shard], deadline: Deadline) -> Done:
    """Run the shards in this thread."""
    worker = Worker(job)
    return ((shard, worker.run(shard, deadline)) for shard in shards)


def on_cores(job: Job, shards: Sequence[Shard], deadline: Deadline, count: int) -> Done:
    """Run the shards in `count` child processes."""
    sandboxes = [Sandbox() for _ in range(count)]
    idle: queue.SimpleQueue[Sandbox] = queue.SimpleQueue()

    def run(shard: Shard) -> tuple[Tally, bytes | None]:
        sandbox = idle.get()
        try:
            return sandbox.call(run_shard, job, shard, deadline=deadline)
        except Crashed:
            raise GdagError("a worker was killed; with --out, the same command resumes") from None
        finally:
            idle.put(sandbox)

    with ExitStack() as stack:
        for sandbox in sandboxes:
            idle.put(stack.enter_context(sandbox))
        pool = stack.enter_context(ThreadPoolExecutor(count))
        futures = {pool.submit(run, shard): shard for shard in shards}
        try:
            for future in as_completed(futures):
                yield futures.pop(future), future.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for sandbox in sandboxes:
                sandbox.kill()


def on_cluster(job: Job, shards: Sequence[Shard], deadline: Deadline, address: str) -> Done:
    """Run the shards on a Dask scheduler, which redoes those of a worker that dies."""
    try:
        import distributed
    except ImportError:
        raise InputError(
            '--scheduler needs Dask: install gdag with its extra, ".[cluster]"'
        ) from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        futures = {
            client.submit(_remote, job, shard, deadline.remaining, pure=False): shard
            for shard in shards
        }
        try:
            finished = distributed.as_completed(
                futures, loop=client.loop, timeout=min(deadline.remaining, 1e9)
            )
            for future in finished:
                yield futures.pop(future), future.result()
        except TimeoutError:
            raise OutOfTime from None
        except (distributed.KilledWorker, distributed.CancelledError, OSError) as error:
            message = f"the cluster failed ({error}); with --out, the same command resumes"
            raise GdagError(message) from None


def _remote(job: Job, shard: Shard, seconds: float) -> tuple[Tally, bytes | None]:
    return run_shard(job, shard, Deadline(seconds))
