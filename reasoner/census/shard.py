"""Do one shard of a census. This is all that a worker runs."""

import json
import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

from gdag.deadline import Deadline
from gdag.errors import InputError
from gdag.reasoner.census.certificates import GraphClaim, confirm_all, document, gap_document
from gdag.reasoner.census.graphs import CensusGraph, graphs_of
from gdag.reasoner.census.settings import Settings, Shard
from gdag.reasoner.census.tally import Tally
from gdag.reasoner.core.confirm import confirm
from gdag.reasoner.core.result import Json
from gdag.reasoner.enumeration.decide import Decider, Settled, census_criteria
from gdag.reasoner.enumeration.gdags import GdagRules
from gdag.reasoner.enumeration.packed import unpack
from gdag.reasoner.quantum.many import Gaps
from gdag.reasoner.user_rules.sweep import apply_many

_REMEMBERED = 1_500_000

_local = threading.local()


class Job(NamedTuple):
    """What every shard of one run needs. `recorded` is the settings as the client sees them."""

    settings: Settings
    recorded: Json
    stored: bool


class Worker:
    """What one thread keeps from shard to shard: grounded rules, and decisions on projections."""

    def __init__(self, job: Job) -> None:
        if job.settings.to_json() != job.recorded:
            raise InputError(
                "a worker has other rule files; install the same gdag on every machine"
            )
        self.job, self.settings = job, job.settings
        criteria = census_criteria(self.settings.graphical)
        self.decider = Decider(criteria, self.settings.verify, self.settings.outcomes)
        self.gdag_rules = GdagRules(self.settings.n)
        self.gaps = Gaps(self.settings.verify)
        self.known: dict[int, Settled | None] = {}

    def run(self, shard: Shard, deadline: Deadline) -> tuple[Tally, bytes | None]:
        """Return the shard's counts, and its file if the census is stored."""
        settings = self.settings
        graphs = graphs_of(settings, shard, self.gdag_rules, deadline)
        decisions = self._decide([graph.packed for graph in graphs], deadline)
        columns: dict[str, Sequence[Any]] = {
            "verdict": [d.criterion.proves if d else "unknown" for d in decisions],
            "criterion": [d and d.criterion.name for d in decisions],
        }
        if settings.irreducible:
            columns["irreducible"] = [
                verdict != "uninteresting" and self._irreducible(graph)
                for graph, verdict in zip(graphs, columns["verdict"], strict=True)
            ]
        if settings.rules:
            dags = [graph.dag for graph in graphs]
            columns["user_rule"] = apply_many(settings.rules, dags, deadline)
        if settings.verify:
            claims = [d and _claim(graph, d) for graph, d in zip(graphs, decisions, strict=True)]
            confirm_all(filter(None, claims), deadline)
            if self.job.stored:
                columns["certificate"] = [c and json.dumps(document(*c)) for c in claims]
        if settings.gaps:
            columns |= self._gaps(graphs, columns["verdict"], deadline)
        tally = Tally.of(columns, lambda row: (graphs[row].packed, graphs[row].spec))
        if not self.job.stored:
            return tally, None
        from gdag.reasoner.census.table import encode

        return tally, encode(graphs, columns)

    def _decide(self, graphs: list[int], deadline: Deadline) -> list[Settled | None]:
        # Many GDAGs share a projection, but no mDAG comes twice.
        room = _REMEMBERED // (20 if self.settings.verify else 1)
        if self.settings.family == "observed" or len(self.known) > room:
            self.known.clear()
        on_dag: dict[tuple[int, int], list[int]] = {}
        for packed in {packed for packed in graphs if packed not in self.known}:
            on_dag.setdefault(unpack(packed)[:2], []).append(packed)
        for group in on_dag.values():
            self.known |= dict.fromkeys(group) | self.decider.decide(group, deadline)
        return [self.known[packed] for packed in graphs]

    def _gaps(
        self, graphs: Sequence[CensusGraph], verdicts: Sequence[str], deadline: Deadline
    ) -> dict[str, list[Any]]:
        """Return the columns on gaps. An uninteresting graph has none, by its own certificate."""
        doubtful = {g.packed for g, v in zip(graphs, verdicts, strict=True) if v != "uninteresting"}
        found = self.gaps.decide(sorted(doubtful), deadline)
        rules = [found[graph.packed][0] if graph.packed in found else None for graph in graphs]
        without = [None if graph.packed in doubtful else False for graph in graphs]
        columns: dict[str, list[Any]] = {
            "gap": [True if rule else no for rule, no in zip(rules, without, strict=True)],
            "gap_criterion": rules,
        }
        if self.settings.verify:
            answers = [
                gap_document(g, *found[g.packed]) if g.packed in found else None for g in graphs
            ]
            for answer in filter(None, answers):
                confirm(answer, deadline)
            if self.job.stored:
                columns["gap_certificate"] = [answer and json.dumps(answer) for answer in answers]
        return columns

    def _irreducible(self, graph: CensusGraph) -> bool:
        def fails(packed: int) -> bool:
            return not self.decider.grounded.fires(self.decider.criteria[0], packed)

        return graph.gdag is not None and self.gdag_rules.irreducible(*graph.gdag[1:], fails)


def run_shard(job: Job, shard: Shard, deadline: Deadline) -> tuple[Tally, bytes | None]:
    """Do a shard with this thread's worker, which lasts until the thread meets another job."""
    worker: Worker | None = getattr(_local, "worker", None)
    if worker is None or worker.job != job:
        worker = _local.worker = Worker(job)
    return worker.run(shard, deadline)


def _claim(graph: CensusGraph, decision: Settled) -> GraphClaim:
    assert decision.certificate
    return graph, decision.criterion.proves, decision.certificate
