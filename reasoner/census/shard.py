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
from gdag.reasoner.census.sampling import random_edges, random_shape
from gdag.reasoner.census.settings import Settings, Shard
from gdag.reasoner.census.tally import Tally
from gdag.reasoner.classification.result import claim
from gdag.reasoner.core.result import Json
from gdag.reasoner.criteria.apply import confirm
from gdag.reasoner.enumeration.decide import Decider, Decision
from gdag.reasoner.enumeration.gdags import GdagRules, shape_of
from gdag.reasoner.enumeration.graphs import Shape, facet_sets, gdag_of, latent_sets

_REMEMBERED = 1_500_000

_local = threading.local()


class Job(NamedTuple):
    """What every shard of one run needs. `recorded` is the settings as the client sees them."""

    settings: Settings
    recorded: Json
    stored: bool


class Entry(NamedTuple):
    """One graph: its projection, and for a GDAG its size, edges and latent nodes."""

    shape: Shape
    gdag: tuple[int, int, int] | None = None

    @property
    def dag(self) -> GDAG:
        """The graph itself."""
        return gdag_of(*self.gdag) if self.gdag else self.shape.dag

    @property
    def spec(self) -> str:
        """The graph as a one-line spec."""
        if self.gdag:
            return "; ".join(_statements(self.dag))
        n, arrows, facets = self.shape
        return _half_spec(Shape(n, arrows, 0), 0) + _half_spec(Shape(n, 0, facets), n)


class Worker:
    """What one thread keeps from shard to shard: grounded rules, and decisions on projections."""

    def __init__(self, job: Job) -> None:
        if job.settings.to_json() != job.recorded:
            raise InputError(
                "a worker has other rule files; install the same gdag on every machine"
            )
        self.job, self.settings = job, job.settings
        self.decider, self.gdag_rules = Decider(job.settings), GdagRules(job.settings.n)
        self.known: dict[Shape, Decision | None] = {}

    def run(self, shard: Shard, deadline: Deadline) -> tuple[Tally, bytes | None]:
        """Return the shard's counts, and its file if the census is stored."""
        settings, entries = self.settings, self._entries(shard, deadline)
        decisions = self._decide([entry.shape for entry in entries], deadline)
        labels = [
            (d.criterion.proves, d.criterion.name) if d else ("unknown", None) for d in decisions
        ]
        tally = Tally(Counter(labels))
        tally.undecided = [
            (e.shape, e.spec) for e, d in zip(entries, decisions, strict=True) if not d
        ]
        extra: dict[str, Sequence[object]] = {}
        if settings.verify:
            for entry, decision in zip(entries, decisions, strict=True):
                if decision:
                    confirm(
                        entry.dag, decision.certificate or {}, decision.criterion.proves, deadline
                    )
        if settings.irreducible:
            flags = [
                label[1] != "hlp" and self._irreducible(e)
                for e, label in zip(entries, labels, strict=True)
            ]
            tally.irreducible = [e.spec for e, flag in zip(entries, flags, strict=True) if flag]
            extra["irreducible"] = flags
        if settings.rules:
            from gdag.reasoner.user_rules.sweep import apply_many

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
        return tally, encode([(entry.shape, entry.spec) for entry in entries], labels, extra)

    def _entries(self, shard: Shard, deadline: Deadline) -> list[Entry]:
        n, mdags = self.settings.n, self.settings.family == "observed"
        rng, entries = Random(f"{self.settings.seed}/{shard.number}"), []
        for _ in range(0 if shard.dags else shard.size):
            deadline.check()
            if mdags:
                entries.append(Entry(random_shape(rng, n)))
            else:
                drawn = n, random_edges(rng, n), rng.getrandbits(n)
                entries.append(Entry(shape_of(*drawn), drawn))
        for edges in shard.dags:
            deadline.check()
            if mdags:
                entries += [Entry(Shape(n, edges, code)) for code in facet_sets(n, edges)]
            else:
                shapes = self.gdag_rules.projections(edges)
                entries += [Entry(shapes[code], (n, edges, code)) for code in latent_sets(n, edges)]
        return entries

    def _decide(self, shapes: list[Shape], deadline: Deadline) -> list[Decision | None]:
        # Many GDAGs share a projection, but no mDAG comes twice.
        room = _REMEMBERED // (20 if self.settings.verify else 1)
        if self.settings.family == "observed" or len(self.known) > room:
            self.known.clear()
        groups: dict[tuple[int, int], list[int]] = {}
        for n, arrows, facets in {shape for shape in shapes if shape not in self.known}:
            groups.setdefault((n, arrows), []).append(facets)
        for (n, arrows), codes in groups.items():
            decided = self.decider.decide(n, arrows, codes, deadline)
            self.known |= {Shape(n, arrows, code): decided.get(code) for code in codes}
        return [self.known[shape] for shape in shapes]

    def _irreducible(self, entry: Entry) -> bool:
        def fails(shape: Shape) -> bool:
            return not self.decider.sieve(self.decider.criteria[0], shape.n).fires(shape)

        return entry.gdag is not None and self.gdag_rules.irreducible(*entry.gdag[1:], fails)


def run_shard(job: Job, shard: Shard, deadline: Deadline) -> tuple[Tally, bytes | None]:
    """Do a shard with this thread's worker, which lasts until the thread meets another job."""
    worker: Worker | None = getattr(_local, "worker", None)
    if worker is None or worker.job != job:
        worker = _local.worker = Worker(job)
    return worker.run(shard, deadline)


def _answer(dag: GDAG, decision: Decision) -> str:
    """Return the decision as a document that `gdag verify` reads."""
    criterion, graph = decision.criterion, Diagram.from_dag(dag)
    return json.dumps(claim(graph, criterion.proves, criterion.name, decision.certificate))


def _statements(dag: GDAG) -> list[str]:
    names = dag.names
    declared = [f"{name} [latent]" if v in dag.latent else name for v, name in enumerate(names)]
    return declared + [f"{names[u]} -> {names[v]}" for u, v in dag.edges]


@lru_cache(maxsize=10_000)
def _half_spec(shape: Shape, skipped: int) -> str:
    """Return the statements of a DAG, or those of its facets to put after them."""
    text = "".join(f"; {statement}" for statement in _statements(shape.dag)[skipped:])
    return text if skipped else text.removeprefix("; ")
