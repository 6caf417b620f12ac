"""The answer of `support`, and how it reads."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import TypedDict

from gdag.dsl.diagram import Diagram
from gdag.dsl.names import spell
from gdag.reasoner.core.result import FORMAT, Json, Result
from gdag.reasoner.data.weights import Outcome
from gdag.reasoner.display.blocks import Block, Heading, Picture, Table
from gdag.reasoner.supports.model import ResponseTables
from gdag.reasoner.supports.problem import OutcomeTable

_LARGEST_MODEL = 80


class SupportCertificate(TypedDict, total=False):
    """A model, or a conflict. A minimal conflict has a model `without` each of its rows."""

    model: ResponseTables
    conflict: OutcomeTable
    minimal: bool
    without: list[ResponseTables]


@dataclass(frozen=True)
class Feasibility(Result):
    """Whether a classical model has exactly these outcomes. If that is unknown, `note` says why.

    Each outcome has one value for each node of `graph.observed`.
    """

    graph: Diagram
    outcomes: tuple[Outcome, ...]
    feasible: bool | None
    certificate: SupportCertificate | None = None
    note: str = ""

    @property
    def model(self) -> ResponseTables | None:
        """If feasible, the sizes of the "sources" and each node's table of "responses"."""
        return self.certificate.get("model") if self.certificate else None

    @property
    def conflict(self) -> tuple[Outcome, ...] | None:
        """If infeasible, outcomes that cannot all occur unless one outside the support does."""
        table = self.certificate.get("conflict") if self.certificate else None
        return tuple(map(tuple, table["rows"])) if table else None

    def to_json(self) -> Json:
        return {
            "format": FORMAT,
            "question": "support",
            "feasible": self.feasible,
            "verified": self.certificate is not None,
            "graph": self.graph.to_json(),
            "support": {"nodes": list(self.graph.observed), "rows": list(map(list, self.outcomes))},
            "certificate": self.certificate,
            "note": self.note,
        }

    def blocks(self) -> Iterator[Block]:
        count = len(self.outcomes)
        these = "this one outcome" if count == 1 else f"these {count:,} outcomes"
        if self.model:
            yield Heading(f"feasible: a classical model has exactly {these}")
            yield from model_blocks(self.model, self.graph.nodes)
        elif self.conflict and self.certificate:
            yield Heading(f"infeasible: no classical model has exactly {these}")
            yield "A model that gives all of the following also gives an outcome outside the table."
            yield Table([spell(name) for name in self.graph.observed], self.conflict)
            if self.certificate["minimal"]:
                yield "The set is minimal: without any one of them, that is no longer so."
        else:
            yield Heading(f"unknown: no model of {these} was found, and no conflict")
        yield Picture(self.graph)
        if self.note:
            yield self.note
        if self.certificate:
            yield "An independent checker confirmed the certificate."


def model_blocks(model: ResponseTables, names: Collection[str]) -> Iterator[Block]:
    """Show a model, with names for its sources that are not among those of the nodes."""
    stem = "S"
    while any(name.removeprefix(stem).isdigit() for name in names if stem in name):
        stem += "S"
    responses = model["responses"]
    sources = []
    for s, size in enumerate(model["sources"]):
        fed = " ".join(spell(r["node"]) for r in responses if s in r["sources"])
        sources.append([f"{stem}{s + 1}", f"0 to {size - 1}", fed])
    if sources:
        yield Table(["source", "values", "shared by"], sources)
    if sum(len(response["table"]) for response in responses) > _LARGEST_MODEL:
        yield "The response tables are long; --json lists them."
        return
    yield "Each node responds as follows. Its own noise chooses where there is an “or”."
    for response in responses:
        read = [*map(spell, response["parents"]), *(sources[s][0] for s in response["sources"])]
        rows = [
            [*parents, *setting, "->", " or ".join(map(str, values))]
            for parents, setting, values in response["table"]
        ]
        yield Table([*read, "->", spell(response["node"])], rows)
