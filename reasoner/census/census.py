"""Classify every graph of one size, up to isomorphism.

>>> result = census(observed=3)
>>> result.total, result.interesting, result.unknown
(46, 5, 0)
"""

from contextlib import ExitStack, closing, suppress
from typing import NoReturn

from gdag.deadline import CENSUS_TIMEOUT, DEFAULT_TIMEOUT, Deadline, OutOfTime
from gdag.errors import InputError
from gdag.files import StrPath
from gdag.reasoner.census.result import Census, Listing
from gdag.reasoner.census.settings import Settings, require_workers
from gdag.reasoner.census.shard import Job
from gdag.reasoner.census.tally import Tally
from gdag.reasoner.census.workers import on_cluster, on_cores
from gdag.reasoner.core.progress import ProgressBar
from gdag.reasoner.enumeration.decide import census_criteria
from gdag.reasoner.user_rules.load import load_criterion


def census(
    *,
    observed: int | None = None,
    nodes: int | None = None,
    graphical: bool = False,
    irreducible: bool = False,
    gaps: bool = False,
    verify: bool = False,
    outcomes: int = 4,
    sample: int | None = None,
    seed: int = 0,
    rules: StrPath | None = None,
    out: StrPath | None = None,
    listing: Listing | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    timeout: float = CENSUS_TIMEOUT,
    progress: bool = False,
) -> Census:
    """Classify the mDAGs on `observed` nodes, or the GDAGs of `nodes` nodes.

    The other arguments are the options of `gdag census`; see docs/census.md.
    """
    deadline = Deadline(timeout)
    if (observed is None) == (nodes is None):
        raise InputError("give either --observed N, for mDAGs, or --nodes N, for GDAGs")
    require_workers(workers)
    criterion = None
    if rules is not None:
        criterion = load_criterion(rules, Deadline(DEFAULT_TIMEOUT))
    settings = Settings(
        "observed" if nodes is None else "nodes",
        observed or nodes or 0,
        graphical=graphical,
        irreducible=irreducible,
        gaps=gaps,
        verify=verify,
        outcomes=outcomes,
        sample=sample,
        seed=seed,
        rules=criterion,
    )
    settings.validate()
    job = Job(settings, settings.to_json(), stored=out is not None)
    names = tuple(c.name for c in census_criteria(graphical))
    tally, total, folder = Tally(), None, None
    with ExitStack() as stack, suppress(OutOfTime):
        if out is not None:
            from gdag.reasoner.census.folder import Folder

            folder = Folder(out)
            stack.enter_context(folder.locked(job.recorded))
        shards = settings.shards(deadline)
        total = sum(shard.size for shard in shards)
        if folder:
            described = {"criteria": names, "shards": len(shards), "total": total}
            tally = folder.begin({"settings": job.recorded} | described)
            stored = set(folder.present)
            shards = [shard for shard in shards if shard.number not in stored]
        if scheduler is None:
            results = on_cores(job, shards, deadline, workers)
        else:
            results = on_cluster(job, shards, deadline, scheduler)
        bar = stack.enter_context(_bar(total, progress))
        bar.update(tally.by.total())
        for shard, (part, data) in stack.enter_context(closing(results)):
            if folder and data:
                folder.write(shard.number, data)
            tally.add(part)
            bar.update(part.by.total())
    return Census(job.recorded, names, total, tally, listing)


def _bar(total: int, shown: bool) -> "ProgressBar[NoReturn]":
    return ProgressBar(total=total, unit=" graphs", unit_scale=True, leave=False, disable=not shown)
