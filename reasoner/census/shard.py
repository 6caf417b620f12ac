"""Do one shard of a census. This is all that a worker runs."""

import json
import threading
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.diagram import Diagram
from gdag.errors import InputError
from gdag.reasoner.census.sampling import random_edges, random_mdag
from gdag.reasoner.census.settings import Settings, Shard
from gdag.reasoner.census.tally import Tally
from gdag.reasoner.core.result import Json
from gdag.reasoner.criteria.apply import answer, confirm
from gdag.reasoner.enumeration.decide import Decider, Settled, census_criteria
from gdag.reasoner.enumeration.gdags import GdagRules, projection_of
from gdag.reasoner.enumeration.graphs import facet_sets, gdag_of, latent_sets
from gdag.reasoner.enumeration.packed import decode, pack, unpack
from gdag.reasoner.user_rules.sweep import apply_many

_REMEMBERED = 1_500_000

_local = threading.local()


class Job(NamedTuple):
    """What every shard of one run needs. `recorded` is the settings as the client sees them."""

    settings: Settings
    recorded: Json
    stored: bool


class CensusGraph(NamedTuple):
    """One graph: its packed projection, and for a GDAG its size, edges and latent nodes."""

    packed: int
    gdag: tuple[int, int, int] | None = None

    @property
    def dag(self) -> GDAG:
        """The graph itself."""
        return gdag_of(*self.gdag) if self.gdag else decode(self.packed).dag

    @property
    def spec(self) -> str:
        """The graph as a one-line spec."""
        if self.gdag:
            return "; ".join(_statements(self.dag))
        n, arrows, facets = unpack(self.packed)
        return _half_spec(pack(n, arrows, 0), 0) + _half_spec(pack(n, 0, facets), n)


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
        self.known: dict[int, Settled | None] = {}

    def run(self, shard: Shard, deadline: Deadline) -> tuple[Tally, bytes | None]:
        """Return the shard's counts, and its file if the census is stored."""
        settings, entries = self.settings, self._entries(shard, deadline)
        decisions = self._decide([entry.packed for entry in entries], deadline)
        labels = [
            (d.criterion.proves, d.criterion.name) if d else ("unknown", None) for d in decisions
        ]
        tally = Tally(Counter(labels))
        tally.undecided = [
            (e.packed, e.spec) for e, d in zip(entries, decisions, strict=True) if not d
        ]
        extra: dict[str, Sequence[object]] = {}
        if settings.verify:
            for entry, decision in zip(entries, decisions, strict=True):
                if decision:
                    assert decision.certificate
                    confirm(entry.dag, decision.certificate, decision.criterion.proves, deadline)
        if settings.irreducible:
            flags = [
                label[1] != "hlp" and self._irreducible(e)
                for e, label in zip(entries, labels, strict=True)
            ]
            tally.irreducible = [e.spec for e, flag in zip(entries, flags, strict=True) if flag]
            extra["irreducible"] = flags
        if settings.rules:
            said = apply_many(settings.rules, [entry.dag for entry in entries], deadline)
            tally.user.update((label[0], word) for label, word in zip(labels, said, strict=True))
            extra["user_rule"] = said
        if not self.job.stored:
            return tally, None
        from gdag.reasoner.census.folder import encode

        if settings.verify:
            extra["certificate"] = [
                d and _answer(e.dag, d) for e, d in zip(entries, decisions, strict=True)
            ]
        return tally, encode([(entry.packed, entry.spec) for entry in entries], labels, extra)

    def _entries(self, shard: Shard, deadline: Deadline) -> list[CensusGraph]:
        n, mdags = self.settings.n, self.settings.family == "observed"
        rng, entries = Random(f"{self.settings.seed}/{shard.number}"), []
        for _ in range(0 if shard.dags else shard.size):
            deadline.check()
            if mdags:
                entries.append(CensusGraph(random_mdag(rng, n)))
            else:
                drawn = n, random_edges(rng, n), rng.getrandbits(n)
                entries.append(CensusGraph(projection_of(*drawn), drawn))
        for edges in shard.dags:
            deadline.check()
            if mdags:
                entries += [CensusGraph(pack(n, edges, code)) for code in facet_sets(n, edges)]
            else:
                packed = self.gdag_rules.projections(edges)
                entries += [
                    CensusGraph(packed[code], (n, edges, code)) for code in latent_sets(n, edges)
                ]
        return entries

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

    def _irreducible(self, entry: CensusGraph) -> bool:
        def fails(packed: int) -> bool:
            return not self.decider.grounded.fires(self.decider.criteria[0], packed)

        return entry.gdag is not None and self.gdag_rules.irreducible(*entry.gdag[1:], fails)


def run_shard(job: Job, shard: Shard, deadline: Deadline) -> tuple[Tally, bytes | None]:
    """Do a shard with this thread's worker, which lasts until the thread meets another job."""
    worker: Worker | None = getattr(_local, "worker", None)
    if worker is None or worker.job != job:
        worker = _local.worker = Worker(job)
    return worker.run(shard, deadline)


def _answer(dag: GDAG, decision: Settled) -> str:
    """Return the decision as a document that `gdag verify` reads."""
    criterion, graph = decision.criterion, Diagram.from_dag(dag).to_json()
    return json.dumps(answer(graph, criterion.proves, criterion.name, decision.certificate))


def _statements(dag: GDAG) -> list[str]:
    names = dag.names
    declared = [f"{name} [latent]" if v in dag.latent else name for v, name in enumerate(names)]
    return declared + [f"{names[u]} -> {names[v]}" for u, v in dag.edges]


@lru_cache(maxsize=10_000)
def _half_spec(packed: int, skipped: int) -> str:
    """Return the statements of a DAG, or those of its facets to put after them."""
    text = "".join(f"; {statement}" for statement in _statements(decode(packed).dag)[skipped:])
    return text if skipped else text.removeprefix("; ")
