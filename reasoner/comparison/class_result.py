"""What `census --classes` answers."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from gdag.dsl.names import counted
from gdag.reasoner.core.result import Json, Result
from gdag.reasoner.display.blocks import Block, Heading, Lines, Picture, Table
from gdag.reasoner.structure.graph import Graph


class EquivalenceClass(NamedTuple):
    """Graphs that are proved equivalent. The simplest has the fewest facets, and then edges."""

    simplest: Graph
    size: int


@dataclass(frozen=True)
class Classes(Result):
    """The classes are numbered from 1. The two classes of an open pair may be one.

    `order` has the pairs (stronger, weaker) with no class between, if they were all decided.
    If time ran out then the bounds are wider, and the lists are incomplete.
    """

    observed: int
    total: int
    at_least: int
    at_most: int
    classes: tuple[EquivalenceClass, ...]
    open_pairs: tuple[tuple[int, int], ...]
    order: tuple[tuple[int, int], ...] | None
    complete: bool

    @property
    def diagram(self) -> Graph | None:
        """The Hasse diagram, with an edge from each class to those just weaker than it."""
        if self.order is None:
            return None
        labels = {
            str(i): {"label": _edges(found.simplest)} for i, found in enumerate(self.classes, 1)
        }
        return Graph(
            labels, [(str(i), "->", str(j)) for i, j in self.order], node_attributes=labels
        )

    def to_json(self) -> Json:
        return {
            "observed": self.observed,
            "total": self.total,
            "at_least": self.at_least,
            "at_most": self.at_most,
            "complete": self.complete,
            "classes": [
                {"number": i, "simplest": simplest.one_line(), "size": size}
                for i, (simplest, size) in enumerate(self.classes, 1)
            ],
            "open_pairs": [list(pair) for pair in self.open_pairs],
            "order": None if self.order is None else [list(pair) for pair in self.order],
        }

    def blocks(self) -> Iterator[Block]:
        exact = self.at_least == self.at_most
        bounds = f"{self.at_most:,}" if exact else f"{self.at_least:,} to {self.at_most:,}"
        yield Heading(f"Classes of equivalent graphs: {bounds}")
        yield (
            f"These are among the {counted(self.total, 'mDAG')} on "
            f"{counted(self.observed, 'observed node')} whose edges follow the alphabet. An "
            "independent checker confirmed every certificate."
        )
        if not self.complete:
            yield "Time ran out, so the lists are incomplete. A longer --timeout may help."
        if self.open_pairs:
            yield f"Pairs of classes that may yet be equivalent: {len(self.open_pairs):,}"
            yield Lines([f"  {i} and {j}" for i, j in self.open_pairs])
        header = ["class", "graphs", "simplest member"]
        rows = [[i, size, _edges(graph)] for i, (graph, size) in enumerate(self.classes, 1)]
        if self.order:
            header.append("just stronger than")
            for i, row in enumerate(rows, 1):
                row.append(
                    ", ".join(str(weaker) for stronger, weaker in self.order if stronger == i)
                )
        if rows:
            yield Table(header, rows)
        if diagram := self.diagram:
            yield Picture(diagram)


def _edges(graph: Graph) -> str:
    """Return an mDAG in brief, with a hidden common cause as the set of its children."""
    arrows = [f"{a}→{b}" for a, _, b in graph.edges if a not in graph.latent]
    facets = ["{" + "".join(graph.children(u)) + "}" for u in sorted(graph.latent)]
    return " ".join([*arrows, *facets]) or "no edges"
