"""Open a stored census, and on request check every row of it again."""

import json
from contextlib import closing, suppress

from gdag.asp.children import cores, side_by_side
from gdag.asp.sandbox import Crashed
from gdag.deadline import CENSUS_TIMEOUT, Deadline, OutOfTime
from gdag.errors import GdagError, InputError, TooLarge
from gdag.files import StrPath
from gdag.reasoner.census.certificates import GraphClaim, confirm_all, document, gap_document
from gdag.reasoner.census.folder import MANIFEST, Folder
from gdag.reasoner.census.graphs import CensusGraph, graphs_of
from gdag.reasoner.census.result import Census, Checked, Listing
from gdag.reasoner.census.settings import Settings, Shard, require_workers
from gdag.reasoner.census.table import projection_text
from gdag.reasoner.census.tally import Columns, Tally
from gdag.reasoner.core.confirm import Rejected, confirm
from gdag.reasoner.core.result import Json
from gdag.reasoner.criteria.kind import Certificate
from gdag.reasoner.enumeration.gdags import GdagRules


def open_census(
    path: StrPath,
    listing: Listing | None = None,
    *,
    verify: bool = False,
    workers: int | None = None,
    timeout: float = CENSUS_TIMEOUT,
) -> Census:
    """Return the census in a folder as far as it has got, whatever rules it was made with.

    With `verify`, a shard counts only if it holds the right graphs and the checker confirms each
    stored certificate. The others are named in the result's `faults`.
    """
    deadline, folder = Deadline(timeout), Folder(path)
    require_workers(workers)
    manifest = folder.manifest
    recorded, criteria = manifest["settings"], tuple(map(str, manifest["criteria"]))
    if not verify:
        tally = folder.tally(deadline)
        checked: Checked = "unread" if folder.checksums is None else "earlier"
        return Census(recorded, criteria, manifest["total"], tally, listing, checked)
    if not recorded["verify"]:
        message = "this census stored no certificates; run it with --verify into a new folder"
        raise InputError(message, folder.place)
    tally = Tally()
    with suppress(OutOfTime):
        _check_folder(folder, tally, workers, deadline)
    return Census(recorded, criteria, manifest["total"], tally, listing)


def _check_folder(folder: Folder, tally: Tally, workers: int | None, deadline: Deadline) -> None:
    """Add each shard's counts, or its fault, to the tally."""
    settings, manifest = _settings(folder), folder.manifest
    every = settings.shards(deadline)
    if (len(every), sum(shard.size for shard in every)) != (manifest["shards"], manifest["total"]):
        raise InputError(f"{MANIFEST} is damaged: its counts do not fit its settings", folder.place)
    shards = [every[number] for number in folder.present]
    count = min(workers or (1 if settings.is_small else cores()), len(shards))
    if count <= 1:
        results = ((shard, _check_shard(folder, settings, shard, deadline)) for shard in shards)
    else:
        results = side_by_side(
            _check_shard, folder, settings, items=shards, workers=count, deadline=deadline
        )
    try:
        with closing(results):
            for _, part in results:
                tally.add(part)
    except Crashed:
        raise GdagError("a worker was killed") from None


def _settings(folder: Folder) -> Settings:
    """Return the settings that say which graphs the folder must hold."""
    recorded = folder.manifest["settings"]
    settings = Settings(
        recorded["family"], recorded["n"], sample=recorded.get("sample"), seed=recorded.get("seed")
    )
    try:
        settings.validate()
    except GdagError as error:
        raise InputError(f"{MANIFEST} is damaged: {error}", folder.place) from None
    return settings


def _check_shard(folder: Folder, settings: Settings, shard: Shard, deadline: Deadline) -> Tally:
    try:
        columns, tally = folder.read(shard.number, certificates=True)
    except InputError as damage:
        return Tally(faults=[str(damage)])
    graphs = graphs_of(settings, shard, GdagRules(settings.n), deadline)
    listed = [(graph.spec, projection_text(graph.packed)) for graph in graphs]
    if listed != list(zip(columns["graph"], columns["projection"], strict=True)):
        fault = "these are not the graphs that belong in this shard"
    else:
        fault = _false_row(graphs, columns, deadline) or _false_gap(graphs, columns, deadline)
    return Tally(faults=[folder.place_of(shard.number).locate(fault)]) if fault else tally


def _false_row(graphs: list[CensusGraph], columns: Columns, deadline: Deadline) -> str:
    """Return what is wrong with the first row whose certificate does not prove its verdict."""
    claims: dict[int, GraphClaim] = {}
    distinct: dict[str, Certificate] = {}
    rows = zip(graphs, columns["verdict"], columns["certificate"], strict=True)
    for row, (graph, verdict, text) in enumerate(rows):
        deadline.check()
        if verdict == "unknown":
            continue
        try:
            stored = json.loads(text)
            certificate = distinct.setdefault(repr(stored["certificate"]), stored["certificate"])
            fits = stored == document(graph, verdict, certificate)
        except (ValueError, TypeError, KeyError, RecursionError):
            fits = False
        if not fits:
            return f"row {row + 1} has no certificate that {graph.spec} is {verdict}"
        claims[row] = graph, verdict, certificate
    with suppress(Rejected, TooLarge):
        confirm_all(claims.values(), deadline)
        return ""
    faults = (_rejection(document(*claim), row, deadline) for row, claim in claims.items())
    return next(filter(None, faults), "")


def _false_gap(graphs: list[CensusGraph], columns: Columns, deadline: Deadline) -> str:
    """Do the same for what the rows say of gaps, given that their verdicts are true."""
    for row, gap in enumerate(columns.get("gap", ())):
        if gap is False and columns["verdict"][row] != "uninteresting":
            return f"row {row + 1} denies a gap, but its graph is not uninteresting"
        if not gap:
            continue
        try:
            stored = json.loads(columns["gap_certificate"][row])
            rule = columns["gap_criterion"][row]
            fits = stored == gap_document(graphs[row], rule, stored["certificate"])
        except (ValueError, TypeError, KeyError, RecursionError):
            fits = False
        if not fits:
            return f"row {row + 1} has no certificate that {graphs[row].spec} has a gap"
        if fault := _rejection(stored, row, deadline):
            return fault
    return ""


def _rejection(answer: Json, row: int, deadline: Deadline) -> str:
    try:
        confirm(answer, deadline)
    except Rejected as fault:
        return f"the certificate in row {row + 1} is invalid: {fault.reason}"
    except TooLarge as limit:
        return f"the certificate in row {row + 1} cannot be checked: {limit}"
    return ""
