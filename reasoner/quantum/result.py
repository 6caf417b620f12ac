"""The answer of `gap`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, cast

from gdag.dsl.diagram import Diagram
from gdag.reasoner.core.result import Json, Result
from gdag.reasoner.criteria.evidence import WitnessTable
from gdag.reasoner.criteria.kind import Certificate, kind_named
from gdag.reasoner.display.blocks import Block, Heading, Highlight, Picture
from gdag.reasoner.quantum.certificate import GapCertificate, gap_answer
from gdag.reasoner.quantum.explanation import Explanation
from gdag.reasoner.quantum.roles import PartyRoles

if TYPE_CHECKING:
    from gdag.reasoner.data.distribution import Distribution
    from gdag.reasoner.quantum.arrays import QuantumStrategy


@dataclass(frozen=True)
class Gap(Result):
    """Whether the graph has a gap: True, False, or None for unknown.

    With a gap, `certificate` holds the strategy and `table` its distribution. Without one, it
    is the certificate of the HLP condition.
    """

    graph: Diagram
    gap: bool | None
    criterion: str | None = None
    source: str = field(default="", repr=False)
    certificate: GapCertificate | Certificate | None = field(default=None, repr=False)
    table: WitnessTable | None = field(default=None, repr=False)
    roles: PartyRoles | None = field(default=None, repr=False)
    out_of_time: bool = False

    @property
    def verified(self) -> bool:
        """Whether the independent checker confirmed the answer."""
        return self.certificate is not None

    @property
    def score(self) -> Fraction | None:
        """What the strategy scores in its test."""
        return Fraction(self._proof["score"]) if self.gap else None

    @property
    def bound(self) -> Fraction | None:
        """The classical bound that the proof sets against the score."""
        return Fraction(self._proof["bound"]) if self.gap else None

    @cached_property
    def distribution(self) -> "Distribution | None":
        """What one copy of the strategy produces, exactly."""
        from gdag.reasoner.data.distribution import Distribution

        if self.table is None:
            return None
        chances = dict(zip(map(tuple, self.table["rows"]), self.table["p"], strict=True))
        return Distribution.from_probabilities(self.table["nodes"], chances)

    @cached_property
    def strategy(self) -> "QuantumStrategy | None":
        """The state and the measurements of one copy, as NumPy arrays."""
        from gdag.reasoner.quantum.arrays import QuantumStrategy

        return QuantumStrategy.of(self._proof) if self.gap else None

    @property
    def highlight(self) -> Highlight:
        """What the certificate points at, for a picture."""
        if self._explanation:
            return self._explanation.highlight
        return kind_named("hlp").highlight(self.certificate) if self.certificate else Highlight()

    @property
    def _proof(self) -> GapCertificate:
        return cast(GapCertificate, self.certificate)

    @cached_property
    def _explanation(self) -> Explanation | None:
        return Explanation(self.graph.dag, self.roles, self._proof) if self.roles else None

    def to_json(self) -> Json:
        found = gap_answer(self.graph.to_json(), self.gap, self.criterion, self.certificate)
        return found | {"distribution": self.table, "verified": self.verified}

    def blocks(self) -> Iterator[Block]:
        name = f"{self.graph.source}: " if (self.graph.source or "<")[0] != "<" else ""
        verdict = {
            True: f"a quantum-classical gap, by the {self.criterion} rule",
            False: "no quantum-classical gap, since the graph is uninteresting",
            None: "unknown",
        }
        yield Heading(name + verdict[self.gap])
        yield Picture(self.graph, self.highlight)
        if self.gap is None:
            advice = " A longer --timeout may help." if self.out_of_time else ""
            yield (
                "No rule gave a quantum strategy, and the graph was not shown to be "
                f"uninteresting. That is evidence for neither answer.{advice}"
            )
            return
        if self._explanation:
            yield from self._explanation.blocks()
        else:
            yield (
                "Classical hidden causes already produce every distribution that has the graph's "
                "independences, and quantum ones keep those independences. `gdag classify` gives "
                "the argument."
            )
        yield f"An independent checker confirmed the certificate. Source: {self.source}."
