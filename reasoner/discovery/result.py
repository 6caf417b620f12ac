"""The answer of `discover`: a pattern, with the reason for each mark and each missing edge."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from gdag.dsl.diagram import Edge
from gdag.dsl.names import counted, listed, spell
from gdag.errors import GdagError
from gdag.reasoner.core.result import Json, Result, data_frame
from gdag.reasoner.discovery.knowledge import Knowledge
from gdag.reasoner.discovery.reasons import Mark
from gdag.reasoner.display.blocks import Block, Heading, Lines, Picture, Table
from gdag.reasoner.structure.graph import Graph

if TYPE_CHECKING:
    from gdag.reasoner.data.statistics.tester import Report

_LEGEND = {
    "->": "A causes B, perhaps through other variables",
    "o->": "B does not cause A: A causes B, or they have a hidden common cause, or both",
    "<->": "neither causes the other: they have a hidden common cause",
    "o-o": "either may cause the other, or they have a hidden common cause",
}
_SHOWN = 60


class Separator(NamedTuple):
    """Why there is no edge between `x` and `y`. `p` is None unless it comes from a test."""

    x: str
    y: str
    given: tuple[str, ...]
    p: float | None


@dataclass(frozen=True)
class Discovery(Result):
    """A pattern, or None if time ran out. With `data`, it is an estimate.

    In each `ambiguous` triple the middle may or may not be a collider. `untested` are edges
    that the data were too few to test, and `cut` those for which not every set was tried.
    With `full`, long lists are printed whole.
    """

    method: str
    pattern: Graph | None
    marks: tuple[Mark, ...] = ()
    separators: tuple[Separator, ...] = ()
    conflicts: tuple[str, ...] = ()
    ambiguous: tuple[tuple[str, ...], ...] = ()
    untested: tuple[tuple[str, str], ...] = ()
    cut: tuple[tuple[str, str], ...] = ()
    knowledge: Knowledge = field(default_factory=Knowledge)
    data: "Report | None" = None
    alpha: float | None = None
    tests: int = 0
    full: bool = False

    @property
    def edges(self) -> tuple[Edge, ...] | None:
        """The pattern's edges, each as (a, mark, b)."""
        return None if self.pattern is None else self.pattern.edges

    def to_json(self) -> Json:
        return {
            "edges": None if self.edges is None else [list(edge) for edge in self.edges],
            "nodes": None if self.pattern is None else list(self.pattern.nodes),
            "method": self.method,
            "marks": [mark._asdict() for mark in self.marks],
            "separators": [s._asdict() | {"given": list(s.given)} for s in self.separators],
            "conflicts": list(self.conflicts),
            "ambiguous": [list(triple) for triple in self.ambiguous],
            "untested": [list(ends) for ends in self.untested],
            "cut": [list(ends) for ends in self.cut],
            "unused": list(self.knowledge.unused),
            "data": self.data and self.data.to_json(),
            "alpha": self.alpha,
            "tests": self.tests,
        }

    def to_pandas(self) -> Any:
        """Return the edges as a DataFrame with the columns "from", "mark" and "to"."""
        if self.edges is None:
            raise GdagError("time ran out, so there is no pattern")
        return data_frame(["from", "mark", "to"], self.edges)

    def blocks(self) -> Iterator[Block]:
        if self.pattern is None:
            yield Heading("unknown: time ran out")
            yield "Allow more time with --timeout, or fewer tests with --depth or --ignore."
            return
        kind = "Estimated pattern" if self.data else "Pattern"
        yield Heading(f"{kind} of {len(self.pattern.nodes)} variables ({self.method})")
        yield Lines([f"  {line}" for line in self.pattern.to_dsl().splitlines()])
        yield Picture(self.pattern)
        used = {edge.mark for edge in self.pattern.edges}
        if used:
            meaning = "what the data suggest" if self.data else "meaning"
            yield Table(["edge", meaning], [(f"A {m} B", _LEGEND[m]) for m in _LEGEND if m in used])
        yield from self._notes()
        if self.conflicts:
            yield Heading("Conflicts")
            yield from self.conflicts[: None if self.full else _SHOWN // 6]
            yield from self._more(len(self.conflicts) - _SHOWN // 6)
        yield from self._reasons()

    def _notes(self) -> Iterator[str]:
        if self.data:
            yield " ".join(self.data.sentences()) + (
                f" {counted(self.tests, 'test')} at alpha = {self.alpha:g}. "
                "Every edge and mark is an estimate, not a definite cause."
            )
        if self.untested:
            yield f"The data cannot test these edges, so they stay: {self._pairs(self.untested)}."
        if self.cut:
            yield (
                "These edges may be spurious, since some sets were too many or too large to test: "
                f"{self._pairs(self.cut)}."
            )
        if self.knowledge.unused:
            yield f"The knowledge names {listed(self.knowledge.unused)}, which match no variable."

    def _pairs(self, pairs: tuple[tuple[str, str], ...]) -> str:
        shown = pairs if self.full else pairs[:10]
        rest = [f"and {len(pairs) - len(shown)} more"] if len(pairs) > len(shown) else []
        return "; ".join([*map(listed, shown), *rest])

    def _reasons(self) -> Iterator[Block]:
        shown = slice(None if self.full else _SHOWN)
        if self.marks:
            edges = {frozenset((edge.a, edge.b)): edge for edge in self.edges or ()}
            order = {edge: i for i, edge in enumerate(edges.values())}
            found = sorted(((edges[frozenset(m[1:3])], m) for m in self.marks),
                           key=lambda item: order[item[0]])  # fmt: skip
            rows = [(e, f"{m.mark} at {spell(m.at)}", m.rule, m.reason) for e, m in found[shown]]
            yield Heading("Marks")
            yield Table(["edge", "mark", "rule", "because"], rows)
            yield from self._more(len(self.marks) - _SHOWN)
        if self.separators:
            width = 3 if self.data else 2
            cells = [
                (listed(s[:2]), listed(s.given, ", ") or "the empty set", _p(s.p))[:width]
                for s in self.separators[shown]
            ]
            yield Heading("Missing edges")
            yield Table(["pair", "separated by", "p"][:width], cells)
            yield from self._more(len(self.separators) - _SHOWN)

    def _more(self, count: int) -> Iterator[str]:
        if count > 0 and not self.full:
            yield f"… and {count:,} more; --all prints them."


def _p(p: float | None) -> str:
    return "untested" if p is None else f"{p:.3g}"
