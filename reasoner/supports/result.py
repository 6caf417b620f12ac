"""The answer of `support`, and how it reads."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TypedDict

from gdag.dsl.diagram import Diagram
from gdag.dsl.names import spell
from gdag.reasoner.core.result import FORMAT, Json, Result
from gdag.reasoner.data.weights import Outcome
from gdag.reasoner.display.blocks import Block, Heading, Picture, Table
from gdag.reasoner.structure.mdag import MDAG
from gdag.reasoner.structure.projection import mdag
from gdag.reasoner.supports.forced import forced_outcome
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

    Each outcome has one value for each node of `graph.observed`. There are no outcomes if time
    ran out while they were read.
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
        size = len(self.outcomes)
        these = "this one outcome" if size == 1 else f"these {size:,} outcomes"
        if self.model:
            yield Heading(f"feasible: a classical model has exactly {these}")
            yield from model_blocks(self.model, hidden_causes(self.graph))
        elif self.conflict and self.certificate:
            yield Heading(f"infeasible: no classical model has exactly {these}")
            yield from conflict_blocks(mdag(self.graph.dag), self.outcomes, self.conflict)
            if self.certificate["minimal"]:
                yield "The set is minimal: without any one of them, that is no longer so."
        elif not size:
            yield Heading("unknown: time ran out while the table was read")
        else:
            yield Heading(f"unknown: no model of {these} was found, and no conflict")
        yield Picture(self.graph)
        if self.note:
            yield self.note
        if self.certificate:
            yield "An independent checker confirmed the certificate."


def hidden_causes(graph: Diagram) -> dict[str, set[str]]:
    """Return the children of each latent node that the user named."""
    children: dict[str, set[str]] = {name: set() for name in sorted(graph.latent)}
    for parent, mark, child in graph.edges:
        if mark == "->" and parent in children:
            children[parent].add(child)
    return children


def conflict_blocks(
    graph: MDAG, rows: Sequence[Outcome], conflict: Sequence[Outcome]
) -> Iterator[Block]:
    """Say why some rows of a table cannot all occur."""
    whole = len(conflict) == len(rows)
    these = "all these outcomes" if whole else "all of the following"
    if forced := forced_outcome(graph, rows, conflict):
        values = ", ".join(f"{spell(name)} = {value}" for name, value in forced.items())
        end = f"Keeping the rest within the table forces one to give {values}."
    else:
        end = "That is so however the nodes respond."
    yield (
        f"A model that gives {these} also gives an outcome outside the table. Its hidden causes "
        "and its nodes' own noises are independent, so their values behind these outcomes also "
        f"occur in every combination. {end}"
    )
    if not whole:
        yield Table([spell(name) for name in graph.names], conflict)


def model_blocks(model: ResponseTables, causes: Mapping[str, set[str]]) -> Iterator[Block]:
    """Show a model. Each source gets the name of one of the `hidden_causes`, or else a new one."""
    responses = model["responses"]
    taken = {response["node"] for response in responses}
    unused = (f"S{i}" for i in count(1) if f"S{i}" not in {*taken, *causes})
    sources = []
    for s, size in enumerate(model["sources"]):
        fed = [response["node"] for response in responses if s in response["sources"]]
        fitting = (name for name in causes if name not in taken and causes[name].issuperset(fed))
        taken.add(name := next(fitting, None) or next(unused))
        sources.append([spell(name), f"0 to {size - 1}", " ".join(map(spell, fed))])
    if sources:
        yield Table(["hidden cause", "values", "shared by"], sources)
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
