"""Refute a table by the outcomes that it lacks."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import log

from gdag.reasoner.check.method import Finding, Method, Task
from gdag.reasoner.core.result import Json
from gdag.reasoner.data.margins import Margins
from gdag.reasoner.display.blocks import Block, Table
from gdag.reasoner.structure.projection import mdag
from gdag.reasoner.supports.support import refute


@dataclass(frozen=True)
class Impossible(Finding):
    """Some outcomes that no classical model gives without others."""

    proves = False
    refutation: Json

    def certificate(self) -> Json:
        return {"kind": "support", "refutation": self.refutation}

    def blocks(self) -> Iterator[Block]:
        yield (
            "Any classical model that gives all these outcomes also gives one that does not "
            "occur in the distribution."
        )
        yield Table(self.refutation["nodes"], self.refutation["rows"])


def search(task: Task) -> Iterator[Finding]:
    """Search for a model with the table's outcomes, if the missing ones really are missing."""
    dag, table, deadline = task.dag, task.table, task.deadline
    margins = Margins(dag, table)
    if len(table.support) == margins.cells(table.nodes) or not shows_support(margins):
        return
    task.report("the outcomes that do not occur")
    if refutation := refute(dag, table.support, deadline.within(deadline.remaining / 2)):
        yield Impossible(dict(refutation))


def shows_support(margins: Margins) -> bool:
    """Return whether any model that fits the table gives one with exactly its outcomes.

    It does if the missing outcomes have a probability below (Σ 1/p)^-k, with k sources.
    """
    if margins.table.kind == "exact":
        return True
    seen, spare = margins.intervals(frozenset(margins.table.nodes))
    if not spare or min(seen).low < 1e-199:
        return False
    facets = mdag(margins.dag).facets
    sources = len(facets) + len(set(margins.dag.observed).difference(*facets))
    return log(spare) + sources * log(sum(n / low for low, _, n in seen)) < -1e-5


METHOD = Method("supports", (False,), search)
