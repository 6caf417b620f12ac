"""The answer of `check`."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from gdag.dsl.diagram import Diagram
from gdag.dsl.inequalities import parse_inequality
from gdag.reasoner.check.membership import Failure, Membership
from gdag.reasoner.checker.observations import LEVEL
from gdag.reasoner.checker.violations import Comparison
from gdag.reasoner.core.result import FORMAT, Json, Result
from gdag.reasoner.data.distribution import Distribution
from gdag.reasoner.display.blocks import Block, Heading, Table
from gdag.reasoner.entropy import proofs
from gdag.reasoner.entropy.comparisons import Violation, describe


@dataclass(frozen=True)
class Check(Result):
    """What was found about a distribution. `in_I` and `in_C` are None when unknown.

    `asked` is the user's inequality. `violation` is a proved one, `refutation` some outcomes
    that no classical model gives without others, and `hlp` the proof that C = I.
    """

    graph: Diagram
    distribution: Distribution
    membership: Membership = field(default_factory=Membership)
    asked: Comparison | None = None
    violation: Violation | None = None
    refutation: Json | None = None
    hlp: Json | None = None
    excess: str | None = None
    timed_out: bool = False

    @property
    def in_I(self) -> bool | None:
        """Whether the distribution obeys the graph's observed independences."""
        return self.membership.in_i

    @property
    def in_C(self) -> bool | None:
        """Whether some classical model of the graph gives the distribution."""
        if self.in_I is False:
            return False
        return self.certificate["kind"] == "hlp" if self.certificate else None

    @property
    def failed(self) -> tuple[Failure, ...]:
        """The simplest independences that the distribution breaks."""
        return self.membership.failed

    @property
    def comparison(self) -> Comparison | None:
        """The inequality that was asked about, or else the one that was found."""
        return self.asked or (self.violation.comparison if self.violation else None)

    @property
    def inequality(self) -> str | None:
        """That inequality as text."""
        return self.comparison.inequality if self.comparison else None

    @property
    def lhs(self) -> float | None:
        """Its left side, in bits."""
        return self.comparison.lhs if self.comparison else None

    @property
    def rhs(self) -> float | None:
        """Its right side, in bits."""
        return self.comparison.rhs if self.comparison else None

    @property
    def certificate(self) -> Json | None:
        """What settles `in_C`, if the independences do not."""
        if self.hlp and self.in_I:
            return {"kind": "hlp", "hlp": self.hlp}
        if self.refutation:
            return {"kind": "support", "refutation": self.refutation}
        if self.violation and self.violation.comparison.violated:
            return {"kind": "inequality", **self.violation.to_json()}
        return None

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
            **(self.comparison._asdict() if self.comparison else dict.fromkeys(Comparison._fields)),
            "graph": self.graph.to_json(),
            "distribution": self.distribution.to_json(),
            "certificate": self.certificate,
        }

    def blocks(self) -> Iterator[Block]:
        verdict = {True: "classical", False: "not classical", None: "unknown"}[self.in_C]
        words = {True: "yes", False: "no", None: "unknown"}
        yield Heading(f"{verdict} (in I: {words[self.in_I]}, in C: {words[self.in_C]})")
        yield from self._table_blocks()
        yield from self._independence_blocks()
        if self.asked and not (self.violation and self.violation.comparison == self.asked):
            unproved = self.asked.violated and self.in_I is not False
            yield "The inequality that you gave" + (", which was not proved:" if unproved else ":")
            yield from describe(self.asked)
        if self.in_I is not False:
            yield from self._classical_blocks()

    def _table_blocks(self) -> Iterator[Block]:
        table = self.distribution
        if table.kind == "sample":
            yield f"The table is a sample of {table.total:,}, and is tested at the level {LEVEL}."
        elif table.kind == "rounded":
            yield (
                f"The decimals are taken as rounded, each by up to {float(table.margin):.2g}. "
                "Write fractions such as 1/3 for an exact answer."
            )

    def _independence_blocks(self) -> Iterator[Block]:
        if self.failed:
            yield "Every classical model obeys these independences, and the distribution does not."
            sample = self.distribution.kind == "sample"
            rows = [
                [s, f"{self.distribution.information(*s[:3]):.3g}", *[f"{p or 0:.2g}"] * sample]
                for s, p in self.failed
            ]
            yield Table(["independence", "bits of dependence", *["p"] * sample], rows)
        elif self.membership.p is not None:
            yield f"No independence is rejected: the least p-value is {self.membership.p:.2g}."
        elif self.in_I is None and not self.timed_out:
            yield "The independences hold to within that rounding, but not exactly."

    def _classical_blocks(self) -> Iterator[Block]:
        if self.hlp:
            yield "The graph meets the HLP condition, so every distribution in I is classical."
        elif self.refutation:
            yield (
                "Any classical model that gives all these outcomes also gives one that does not "
                "occur in the distribution."
            )
            yield Table(self.refutation["nodes"], self.refutation["rows"])
        elif self.violation:
            yield "Every classical model obeys this inequality:"
            yield from describe(self.violation.comparison)
            if self.in_C is False:
                proved = parse_inequality(self.violation.comparison.inequality, self.graph.observed)
                yield from proofs.explain_sides(proved, self.violation.steps)
        elif not self.timed_out:
            tried = "entropies and supports" if self.distribution.kind == "exact" else "entropies"
            yield f"The {tried} did not refute it, which does not make it classical."
        if self.in_C is None and self.excess:
            yield f"A linear program was left out, because it needs {self.excess}."
        if self.in_C is None and self.timed_out:
            yield "The search ran out of time; raise --timeout."
