"""The answer of `check`."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from gdag.dsl.diagram import Diagram
from gdag.dsl.inequalities import parse_inequality
from gdag.reasoner.check.membership import Failure, Membership
from gdag.reasoner.check.method import Finding
from gdag.reasoner.core.result import FORMAT, Json, Result
from gdag.reasoner.data.distribution import Distribution
from gdag.reasoner.data.margins import LEVEL, TESTS
from gdag.reasoner.display.blocks import Block, Heading, Table
from gdag.reasoner.entropy.comparisons import Sides, describe


@dataclass(frozen=True)
class Check(Result):
    """What was found about a distribution. `in_I` and `in_C` are None when unknown.

    `asked` is the user's inequality. `findings` holds one proof, or else what came close.
    For a sample, `frequencies` is the answer when they are taken as an exact distribution.
    `distribution` is None if time ran out while it was read.
    """

    graph: Diagram
    distribution: Distribution | None
    membership: Membership = field(default_factory=Membership)
    asked: Sides | None = None
    findings: tuple[Finding, ...] = ()
    frequencies: "Check | None" = None
    timed_out: bool = False

    def with_finding(self, finding: Finding) -> "Check":
        """Return the answer with one more finding. A proof replaces all the others."""
        if finding.proves is not None:
            return replace(self, findings=(finding,), timed_out=False)
        return (
            self if finding in self.findings else replace(self, findings=(*self.findings, finding))
        )

    @property
    def in_I(self) -> bool | None:
        """Whether the distribution obeys the graph's observed independences."""
        return True if self.in_C else self.membership.in_i

    @property
    def in_C(self) -> bool | None:
        """Whether some classical model of the graph gives the distribution."""
        if self.membership.in_i is False:
            return False
        return self.findings[0].proves if self.findings else None

    @property
    def frequencies_classical(self) -> bool | None:
        """Whether some classical model gives exactly a sample's frequencies."""
        if self._sampled and self.in_C is False:
            return False
        return None if self.frequencies is None else self.frequencies.in_C

    @property
    def _sampled(self) -> bool:
        return self.distribution is not None and self.distribution.kind == "sample"

    @property
    def model(self) -> Json | None:
        """The classical model of the table, or of a sample's frequencies, if one was needed."""
        return self._keys().get("model")

    @property
    def claims_anything(self) -> bool:
        """Whether there is something for the checker to confirm."""
        verdicts = self.in_I, self.in_C, self.frequencies_classical, self.comparison
        return any(verdict is not None for verdict in verdicts)

    @property
    def failed(self) -> tuple[Failure, ...]:
        """The simplest independences that the distribution breaks."""
        return self.membership.failed

    @property
    def comparison(self) -> Sides | None:
        """The inequality that was asked about, or else the one that was found."""
        return self.asked or (self._shown.comparison if self._shown else None)

    @property
    def _shown(self) -> Finding | None:
        return next((finding for finding in self.findings if finding.comparison), None)

    @property
    def unit(self) -> str | None:
        """What its sides are in: "bits" for entropies, and otherwise "probability"."""
        if self.asked:
            return "bits"
        return self._shown.unit if self._shown else None

    def latex(self) -> str | None:
        """Return that inequality for LaTeX's math mode, with amsmath."""
        if self.asked:
            return parse_inequality(self.asked.inequality, self.graph.observed).latex()
        return self._shown.latex() if self._shown else None

    @property
    def inequality(self) -> str | None:
        """That inequality as text."""
        return self.comparison.inequality if self.comparison else None

    @property
    def lhs(self) -> float | None:
        """Its left side."""
        return self.comparison.lhs if self.comparison else None

    @property
    def rhs(self) -> float | None:
        """Its right side."""
        return self.comparison.rhs if self.comparison else None

    @property
    def certificate(self) -> Json | None:
        """What settles `in_C`, if the independences do not."""
        return self.findings[0].certificate() if self.findings and self.in_C is not None else None

    def _keys(self) -> Json:
        """Return the keys that only some answers have."""
        keys = {key: value for f in self.findings[::-1] for key, value in f.keys().items()}
        if not self._sampled:
            return keys
        keys["frequencies_classical"] = self.frequencies_classical
        if self.frequencies is not None and self.in_C is None and self.frequencies.certificate:
            keys |= self.frequencies._keys() | {
                "frequencies_certificate": self.frequencies.certificate
            }
        return keys

    def to_json(self) -> Json:
        failed = [
            {"x": list(x), "y": list(y), "given": list(given), "p": p}
            for (x, y, given, _), p in self.failed
        ]
        return {
            "format": FORMAT,
            "question": "check",
            "in_I": self.in_I,
            "in_C": self.in_C,
            "failed": failed,
            "independence_p": self.membership.p,
            **(self.comparison._asdict() if self.comparison else dict.fromkeys(Sides._fields)),
            "unit": self.unit,
            **self._keys(),
            "graph": self.graph.to_json(),
            "distribution": None if self.distribution is None else self.distribution.to_json(),
            "certificate": self.certificate,
        }

    def blocks(self) -> Iterator[Block]:
        verdict = {True: "classical", False: "not classical", None: "unknown"}[self.in_C]
        if self.in_I and not self.in_C:
            verdict += ", though it obeys the graph's independences"
        elif self.in_I is False:
            verdict += ": it breaks an independence of the graph"
        yield Heading(verdict)
        if (table := self.distribution) is None:
            yield "Time ran out while the table was read; raise --timeout."
            return
        yield (
            "A table is classical if some model of the graph gives it, with ordinary random "
            "variables as the hidden causes."
        )
        yield from self._table_blocks(table)
        yield from self._independence_blocks(table)
        if self.asked and all(finding.comparison != self.asked for finding in self.findings):
            unproved = self.asked.violated and self.in_I is not False
            yield "The inequality that you gave" + (", which was not proved:" if unproved else ":")
            yield from describe(self.asked)
        if self.in_I is not False:
            yield from self._classical_blocks()
        if self.in_C is not None or self.frequencies_classical:
            yield "An independent checker confirmed the certificate."

    def _table_blocks(self, table: Distribution) -> Iterator[Block]:
        if table.kind == "sample":
            yield (
                f"The table is a sample of {table.total:,}. It gets up to {TESTS} tests, each at "
                f"the level {LEVEL}, so a sample from a classical model is refuted with a chance "
                f"of at most {TESTS * LEVEL:g}. A p-value is that of one test."
            )
        elif table.kind == "rounded":
            yield (
                f"The decimals are taken as rounded, each by up to {float(table.margin):.2g}. "
                "Write fractions such as 1/3 for an exact answer."
            )
        yield from table.remarks

    def _independence_blocks(self, table: Distribution) -> Iterator[Block]:
        if self.failed:
            yield "Every classical model obeys these independences, and the distribution does not."
            width = 3 if table.kind == "sample" else 2
            rows = [
                [s, f"{table.information(*s[:3]):.3g}", f"{p or 0:.2g}"][:width]
                for s, p in self.failed
            ]
            yield Table(["independence", "bits of dependence", "p"][:width], rows)
        elif self.membership.p is not None:
            yield f"No independence is rejected: the least p-value is {self.membership.p:.2g}."
        elif self.in_I is None and table.kind == "rounded" and not self.timed_out:
            yield "The independences hold to within that rounding, but not exactly."

    def _classical_blocks(self) -> Iterator[Block]:
        if self.in_C is None and self.frequencies is not None:
            yield from self._frequency_blocks(self.frequencies)
        elif self.in_C is None and not self.timed_out:
            yield "No method found a classical model, and none refuted the table."
        for finding in self.findings:
            if finding is self._shown or not finding.comparison:
                yield from finding.blocks()
        if self.in_C is None and self.timed_out:
            yield "The search ran out of time; raise --timeout."

    def _frequency_blocks(self, frequencies: "Check") -> Iterator[Block]:
        opening = "The sample is not refuted, and no sample proves its source classical."
        if frequencies.in_I is False:
            yield (
                f"{opening} Its frequencies, taken as exact, have no classical model: like those "
                "of almost any sample, they miss the independences slightly."
            )
            return
        verdict = {True: "are classical", False: "are not classical", None: "are undecided"}
        yield f"{opening} Its frequencies, taken as an exact table, {verdict[frequencies.in_C]}."
        if not (frequencies.in_C is False and self._shown):
            for finding in frequencies.findings:
                yield from finding.blocks()
