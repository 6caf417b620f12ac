"""The answer of `classify`, and how it reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from gdag.dsl.diagram import Diagram
from gdag.dsl.names import listed, spell
from gdag.reasoner.checker.reading import FORMAT
from gdag.reasoner.classification.apply import kind_of
from gdag.reasoner.display.blocks import Block, Heading, Highlight, Picture, Table
from gdag.reasoner.result import Json, Result

Verdict = Literal["interesting", "uninteresting", "unknown"]

_LARGEST_TABLE = 24


class Attempt(NamedTuple):
    """What one criterion said: "fired", "silent", "out of time", "too large" or "not needed"."""

    criterion: str
    outcome: str
    note: str = ""


@dataclass(frozen=True)
class Classification(Result):
    """A verdict, with the criterion and the checked certificate behind it."""

    graph: Diagram
    verdict: Verdict
    criterion: str | None = None
    source: str = ""
    certificate: Json | None = None
    tried: tuple[Attempt, ...] = ()
    shows_tried: bool = False

    @property
    def verified(self) -> bool:
        """Whether the independent checker confirmed the verdict."""
        return self.certificate is not None

    @property
    def witness(self) -> Json | None:
        """A distribution in I and not in C, as "nodes", "rows" and exact "p", if one is known."""
        return (self.certificate or {}).get("witness")

    @property
    def part(self) -> tuple[str, ...] | None:
        """The observed nodes of a part that is interesting by itself, if one was used."""
        certificate = self.certificate or {}
        return tuple(certificate["nodes"]) if certificate.get("kind") == "part" else None

    @property
    def highlight(self) -> Highlight:
        """What the certificate points at, for a picture."""
        argument = self._argument
        point = argument and getattr(kind_of(argument["kind"]), "highlight", None)
        found: Highlight = point(argument) if point else Highlight(self.part or ())
        return found

    @property
    def _argument(self) -> Json | None:
        return (
            self.certificate["certificate"] if self.certificate and self.part else self.certificate
        )

    def to_json(self) -> Json:
        return {
            "format": FORMAT,
            "question": "classify",
            "verdict": self.verdict,
            "criterion": self.criterion,
            "verified": self.verified,
            "graph": self.graph.to_json(),
            "certificate": self.certificate,
            "tried": [attempt._asdict() for attempt in self.tried],
        }

    def blocks(self) -> Iterator[Block]:
        name = f"{self.graph.source}: " if (self.graph.source or "<")[0] != "<" else ""
        reason = f", by the {self.criterion} criterion" if self.criterion else ""
        yield Heading(f"{name}{self.verdict}{reason}")
        yield Picture(self.graph, self.highlight)
        if self.part:
            yield (
                f"The part on {listed(self.part)} is interesting by itself, and so the whole "
                "graph is. Delete the other observed nodes, that is, hold them constant."
            )
        if argument := self._argument:
            yield from kind_of(argument["kind"]).explain(argument)
            yield from _witness(self.witness) if self.witness else ()
            yield f"An independent checker confirmed the certificate. Source: {self.source}."
        elif self.verdict == "unknown":
            late = any(attempt.outcome == "out of time" for attempt in self.tried)
            yield "No criterion settled this graph, which is evidence for neither answer." + (
                " A longer --timeout may help." * late
            )
        if self.shows_tried or self.verdict == "unknown" or any(a.note for a in self.tried):
            notes = "note" if any(attempt.note for attempt in self.tried) else ""
            yield Table(("criterion", "outcome", notes), self.tried)


@dataclass(frozen=True)
class Classifications(Result):
    """The verdicts on several files, and the errors of those that could not be read."""

    results: Sequence[Classification]
    errors: Sequence[str] = ()

    @property
    def exit_status(self) -> int:
        return 2 if self.errors else 0

    def to_json(self) -> Json:
        answers = [{"file": result.graph.source} | result.to_json() for result in self.results]
        return {"results": answers, "errors": list(self.errors)}

    def blocks(self) -> Iterator[Block]:
        if any(result.shows_tried for result in self.results):
            yield from (block for result in self.results for block in result.blocks())
            return
        rows = [(r.graph.source, r.verdict, r.criterion or "") for r in self.results]
        yield Table(("graph", "verdict", "criterion"), rows)


def _witness(witness: Json) -> Iterator[Block]:
    rows = witness["rows"]
    if len(rows) > _LARGEST_TABLE:
        yield f"The witness has {len(rows)} outcomes; --json lists them."
        return
    columns = range(len(witness["nodes"]))
    live = [i for i in columns if any(row[i] != rows[0][i] for row in rows)]
    shown = columns if len(columns) <= 8 else live
    others = ", with every other node constant" * (len(shown) < len(columns))
    yield f"Witness, in I and not in C{others}:"
    header = [*(spell(witness["nodes"][i]) for i in shown), "p"]
    yield Table(
        header, [[*(row[i] for i in shown), p] for row, p in zip(rows, witness["p"], strict=True)]
    )
