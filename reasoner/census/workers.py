"""Run shards here, on every core, or on a cluster, and yield each result as it comes."""

from collections.abc import Generator, Sequence

from gdag.asp.children import cores, side_by_side
from gdag.asp.sandbox import Crashed
from gdag.deadline import Deadline, OutOfTime
from gdag.errors import GdagError, InputError
from gdag.reasoner.census.settings import Shard
from gdag.reasoner.census.shard import Job, Worker, run_shard
from gdag.reasoner.census.tally import Tally

Done = Generator[tuple[Shard, tuple[Tally, bytes | None]], None, None]

_CONNECT_SECONDS = 10


def on_cores(job: Job, shards: Sequence[Shard], deadline: Deadline, workers: int | None) -> Done:
    """Run the shards on this machine: in child processes, unless one worker will do."""
    count = min(workers or (1 if job.settings.is_small else cores()), len(shards))
    if count <= 1:
        worker = Worker(job)
        yield from ((shard, worker.run(shard, deadline)) for shard in shards)
        return
    try:
        yield from side_by_side(run_shard, job, items=shards, workers=count, deadline=deadline)
    except Crashed:
        raise GdagError("a worker was killed; with --out, the same command resumes") from None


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
