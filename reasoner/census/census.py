"""Classify every graph of one size, up to isomorphism.

>>> result = census(observed=3)
>>> result.total, result.interesting, result.unknown
(46, 5, 0)
"""

from contextlib import closing, suppress
from typing import NoReturn

from tqdm import tqdm

from gdag.deadline import CENSUS_TIMEOUT, DEFAULT_TIMEOUT, Deadline, OutOfTime
from gdag.errors import InputError
from gdag.files import StrPath
from gdag.reasoner.census.result import Census, Listing
from gdag.reasoner.census.settings import Settings
from gdag.reasoner.census.shard import Job
from gdag.reasoner.census.tally import Tally
from gdag.reasoner.census.workers import on_cluster, on_cores
from gdag.reasoner.enumeration.decide import census_criteria
from gdag.reasoner.user_rules.load import load_criterion


def census(
    *,
    observed: int | None = None,
    nodes: int | None = None,
    graphical: bool = False,
    irreducible: bool = False,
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
    if workers is not None and workers < 1:
        raise InputError(f"--workers must be 1 or more, not {workers}")
    criterion = None
    if rules is not None:
        criterion = load_criterion(rules, Deadline(DEFAULT_TIMEOUT))
    settings = Settings(
        "observed" if nodes is None else "nodes",
        observed or nodes or 0,
        graphical=graphical,
        irreducible=irreducible,
        verify=verify,
        outcomes=outcomes,
        sample=sample,
        seed=seed,
        rules=criterion,
    )
    settings.validate()
    job = Job(settings, settings.to_json(), stored=out is not None)
    names = tuple(c.name for c in census_criteria(graphical))
    tally, folder = Tally(), None
    if out is not None:
        from gdag.reasoner.census.folder import Folder

        folder = Folder(out)
        folder.refuse_others(job.recorded)
    shards = settings.shards()
    total = sum(shard.size for shard in shards)
    with suppress(OutOfTime), _bar(total, progress) as bar:
        if folder:
            described = {"criteria": names, "shards": len(shards), "total": total}
            folder.begin({"settings": job.recorded} | described)
            stored = folder.read(len(shards))
            for part in stored.values():
                tally.add(part)
            bar.update(tally.by.total())
            shards = [shard for shard in shards if shard.number not in stored]
        if scheduler is None:
            results = on_cores(job, shards, deadline, workers)
        else:
            results = on_cluster(job, shards, deadline, scheduler)
        with closing(results):
            for shard, (part, data) in results:
                if folder and data:
                    folder.write(shard.number, data)
                tally.add(part)
                bar.update(part.by.total())
    return Census(job.recorded, names, total, tally, listing)


def open_census(path: StrPath, listing: Listing | None = None) -> Census:
    """Return the census in a folder as far as it has got, whatever rules it was made with."""
    from gdag.reasoner.census.folder import Folder

    folder, tally = Folder(path), Tally()
    manifest = folder.manifest()
    for part in folder.read(manifest["shards"]).values():
        tally.add(part)
    names = tuple(map(str, manifest["criteria"]))
    return Census(manifest["settings"], names, manifest["total"], tally, listing)


def _bar(total: int, shown: bool) -> "tqdm[NoReturn]":
    return tqdm(total=total, unit=" graphs", unit_scale=True, leave=False, disable=not shown)
