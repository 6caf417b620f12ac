"""The answer of `find`, and how it reads."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from gdag.dsl.diagram import Edge
from gdag.dsl.names import counted
from gdag.reasoner.core.result import Json, Result
from gdag.reasoner.display.blocks import Block, Heading, Lines, Table
from gdag.reasoner.structure.graph import Graph
from gdag.reasoner.user_rules.answers import Stop


class Match(NamedTuple):
    """A graph, its checked verdict, and with `near` the edits that give it."""

    graph: Graph
    verdict: str
    criterion: str | None
    removed: tuple[Edge, ...] = ()
    added: tuple[Edge, ...] = ()


@dataclass(frozen=True)
class Found(Result):
    """The graphs that a search found, smallest first. `stopped` says why there may be more."""

    matches: tuple[Match, ...]
    scope: str
    stopped: Stop = None
    is_near: bool = False
    note: str = ""

    @property
    def graphs(self) -> tuple[Graph, ...]:
        """The graphs alone."""
        return tuple(match.graph for match in self.matches)

    @property
    def complete(self) -> bool:
        """Whether the search covered its whole scope."""
        return self.stopped is None

    @property
    def exists(self) -> bool | None:
        """Whether there is such a graph, or None if time ran out before one was found."""
        return True if self.matches else False if self.complete else None

    @property
    def edits(self) -> int | None:
        """With `near`, the fewest edits that were found to be enough."""
        first = self.matches[0] if self.is_near and self.matches else None
        return None if first is None else len(first.removed) + len(first.added)

    def to_json(self) -> Json:
        sizes = Counter(str(len(graph.nodes)) for graph in self.graphs)
        return {
            "exists": self.exists,
            "count": len(self.matches),
            "complete": self.complete,
            "stopped": self.stopped,
            "scope": self.scope,
            "by_nodes": dict(sizes),
            "edits": self.edits,
            "note": self.note,
            "graphs": [self._entry(match) for match in self.matches],
        }

    def _entry(self, match: Match) -> Json:
        graph, verdict, criterion, removed, added = match
        entry = {"spec": graph.one_line(), "graph": graph.to_json()}
        edits = {"removed": list(map(list, removed)), "added": list(map(list, added))}
        return (
            entry | {"verdict": verdict, "criterion": criterion} | (edits if self.is_near else {})
        )

    def blocks(self) -> Iterator[Block]:
        count = len(self.matches)
        title = counted(count, "graph") if count else "no graph"
        if self.exists is None:
            title = "unknown: time ran out before a graph was found"
        elif self.edits is not None:
            title += f" at {counted(self.edits, 'edit')}"
        yield Heading(title if self.edits is not None else f"{title} among {self.scope}")
        if self.is_near and count:
            rows = [(m.verdict, m.criterion or "", _edits(m)) for m in self.matches]
            yield Table(("verdict", "criterion", "edits"), rows)
        elif count:
            listing = [
                (len(m.graph.nodes), m.verdict, m.criterion or "", m.graph.one_line())
                for m in self.matches
            ]
            yield Table(("nodes", "verdict", "criterion", "graph"), listing)
        if self.edits:
            yield "No graph with fewer edits is known to meet the conditions."
        if self.stopped == "limit":
            yield "The search stopped at its limit, so there may be more; --limit 0 lists them all."
        elif self.stopped:
            yield "Time ran out, so there may be more; a longer --timeout may help."
        if self.note:
            yield Lines([self.note])


def _edits(match: Match) -> str:
    steps = [f"remove {edge}" for edge in match.removed] + [f"add {edge}" for edge in match.added]
    return "; ".join(steps) or "none"
