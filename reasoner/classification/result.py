"""The answer of `classify`, and how it reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from gdag.dsl.diagram import Diagram
from gdag.dsl.names import spell
from gdag.reasoner.core.result import Json, Result
from gdag.reasoner.criteria.apply import answer
from gdag.reasoner.criteria.evidence import WitnessTable, varying_nodes
from gdag.reasoner.criteria.kind import Certificate, kind_named
from gdag.reasoner.criteria.kinds.part import part_nodes
from gdag.reasoner.display.blocks import Block, Heading, Highlight, Picture, Table

Verdict = Literal["interesting", "uninteresting", "unknown"]

_LARGEST_TABLE = 24
_LONGEST_FRACTION = 20

_MEANING = {
    "interesting": (
        "Some distribution obeys all of the graph's conditional independences and yet is not "
        "classical: no model whose hidden causes are ordinary random variables produces it. Such "
        "a distribution is called a witness."
    ),
    "uninteresting": (
        "Every distribution that obeys the graph's conditional independences is classical: a "
        "model whose hidden causes are ordinary random variables produces it. So quantum causes "
        "can add nothing."
    ),
}


class Attempt(NamedTuple):
    """What one criterion said: "fired", "silent", "out of time", "too large" or "not needed".

    A user's criterion that fires without a certificate that passes has "claimed".
    """

    criterion: str
    outcome: str
    note: str = ""


class RuleVerdict(NamedTuple):
    """The verdict of a criterion in a user's file: with a checked certificate, or why not."""

    criterion: str
    file: str
    verdict: str
    source: str
    certificate: Certificate | None
    note: str


@dataclass(frozen=True)
class Classification(Result):
    """A verdict, with the criterion and the checked certificate behind it.

    `file` holds the criterion if it is a user's. Only then can a verdict lack a certificate.
    `claims` are the unverified verdicts of users' criteria.
    """

    graph: Diagram
    verdict: Verdict
    criterion: str | None = None
    source: str = ""
    certificate: Certificate | None = None
    tried: tuple[Attempt, ...] = ()
    shows_tried: bool = False
    file: str | None = None
    claims: tuple[RuleVerdict, ...] = ()

    @property
    def claimed_by(self) -> str | None:
        """The file on whose word alone the verdict rests, if it is not verified."""
        return None if self.verified else self.file

    @property
    def clashes(self) -> tuple[RuleVerdict, ...]:
        """The claims that contradict a verified verdict, or else one another."""
        return tuple(claim for claim in self.claims if claim.verdict != self.verdict)

    @property
    def verified(self) -> bool:
        """Whether the independent checker confirmed the verdict."""
        return self.certificate is not None

    @property
    def witness(self) -> WitnessTable | None:
        """A distribution in I and not in C, as "nodes", "rows" and exact "p", if one is known."""
        return self.certificate.get("witness") if self.certificate else None

    @property
    def part(self) -> tuple[str, ...] | None:
        """The observed nodes of a part that is interesting by itself, if one was used."""
        return part_nodes(self.certificate) if self.certificate else None

    @property
    def highlight(self) -> Highlight:
        """What the certificate points at, for a picture."""
        found = self.certificate
        return kind_named(found["kind"]).highlight(found) if found else Highlight()

    def to_json(self) -> Json:
        return claim(self.graph, self.verdict, self.criterion, self.certificate) | {
            "verified": self.verified,
            "rules": self.file,
            "claimed_by": self.claimed_by,
            "clashes": [
                {"criterion": c.criterion, "file": c.file, "verdict": c.verdict}
                for c in self.clashes
            ],
            "tried": [attempt._asdict() for attempt in self.tried],
        }

    def blocks(self) -> Iterator[Block]:
        name = f"{self.graph.source}: " if (self.graph.source or "<")[0] != "<" else ""
        reason = f", by the {self.criterion} criterion" if self.criterion else ""
        if self.claimed_by:
            yield Heading(f"{name}claimed {self.verdict} by {self.claimed_by}, NOT VERIFIED")
        else:
            file = f" of {self.file}" if self.file else ""
            yield Heading(f"{name}{self.verdict}{reason}{file}")
        yield Picture(self.graph, self.highlight)
        if self.certificate:
            kind = kind_named(self.certificate["kind"])
            yield _MEANING[kind.proves]
            yield from kind.explain(self.certificate)
            yield from kind.conclude(self.certificate, self.graph.dag)
            yield from _witness(self.witness) if self.witness else ()
            source = f" Source: {self.source}." if self.source else ""
            yield f"An independent checker confirmed the certificate.{source}"
            if self.verdict == "interesting":
                yield "`gdag gap` says whether quantum hidden causes can beat classical ones here."
        elif self.verdict == "unknown":
            late = any(attempt.outcome == "out of time" for attempt in self.tried)
            advice = " A longer --timeout may help." if late else ""
            yield f"No criterion settled this graph, which is evidence for neither answer.{advice}"
        yield from map(self._about, self.claims)
        if self.shows_tried or self.verdict == "unknown" or any(a.note for a in self.tried):
            notes = "note" if any(attempt.note for attempt in self.tried) else ""
            yield Table(("criterion", "outcome", notes), self.tried)

    def _about(self, claim: RuleVerdict) -> str:
        said = f"{claim.criterion} in {claim.file} claims that the graph is {claim.verdict}"
        if claim.verdict == self.verdict:
            return f"The criterion {said}. That claim is not verified, since {claim.note}."
        if self.verified:
            return f"CLASH: {said}. The verdict above is verified, so that rule is wrong."
        return f"CLASH: {said}, and another file claims the opposite. Neither is verified."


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
        yield Table(("graph", "verdict", "criterion"), [_row(result) for result in self.results])


def _row(result: Classification) -> tuple[str | None, str, str]:
    verdict = f"claimed {result.verdict}, NOT VERIFIED" if result.claimed_by else result.verdict
    clashes = "".join(f" (CLASH with {claim.file})" for claim in result.clashes)
    criterion = f"{result.criterion} ({result.file})" if result.file else result.criterion or ""
    return result.graph.source, verdict + clashes, criterion


def _witness(witness: WitnessTable) -> Iterator[Block]:
    rows = witness["rows"]
    if len(rows) > _LARGEST_TABLE:
        yield f"The witness has {len(rows)} outcomes; --json lists them."
        return
    if max(map(len, witness["p"])) > _LONGEST_FRACTION:
        yield "--json lists the witness's exact probabilities."
        return
    columns = range(len(witness["nodes"]))
    shown = columns if len(columns) <= 8 else [*map(witness["nodes"].index, varying_nodes(witness))]
    others = ", with every other node constant" if len(shown) < len(columns) else ""
    yield f"The witness, with the probability p of each outcome{others}:"
    header = [*(spell(witness["nodes"][i]) for i in shown), "p"]
    yield Table(
        header, [[*(row[i] for i in shown), p] for row, p in zip(rows, witness["p"], strict=True)]
    )


def claim(
    graph: Diagram, verdict: str, criterion: str | None, certificate: Certificate | None
) -> Json:
    """Return the part of an answer that `verify` reads."""
    return answer(graph.to_json(), verdict, criterion, certificate)
