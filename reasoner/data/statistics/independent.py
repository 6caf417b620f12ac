"""Test one independence statement on a table."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass

from gdag.dsl.names import counted, spell
from gdag.dsl.parser import parse_independence
from gdag.dsl.spec import Independence
from gdag.dsl.tables import Source
from gdag.errors import InputError
from gdag.reasoner.core.result import Json, Result
from gdag.reasoner.data.layout import Roles
from gdag.reasoner.data.statistics.correction import check_alpha
from gdag.reasoner.data.statistics.reading import read_sample
from gdag.reasoner.data.statistics.tester import TESTS, Outcome, Report, Tester
from gdag.reasoner.display.blocks import Block, Heading
from gdag.reasoner.structure.queries import Nodes


@dataclass(frozen=True)
class Tested(Result):
    """Whether the data reject a statement at the level `alpha`, or None if they cannot say."""

    statement: Independence
    rejected: bool | None
    outcome: Outcome
    alpha: float
    data: Report

    def to_json(self) -> Json:
        (x,), (y,), given, _ = self.statement
        found = {"rejected": self.rejected, "x": x, "y": y, "given": list(given)}
        return found | asdict(self.outcome) | {"alpha": self.alpha, "data": self.data.to_json()}

    def blocks(self) -> Iterator[Block]:
        test, statistic, df, p, reason = asdict(self.outcome).values()
        if self.rejected is None:
            yield Heading(f"unknown: {self.statement} cannot be tested ({reason})")
        else:
            verdict = "rejected" if self.rejected else "not rejected"
            yield Heading(f"{verdict} at {self.alpha:g}: {self.statement}")
            degrees = f", {counted(df, 'degree')} of freedom" if df else ""
            yield f"{TESTS[test]} statistic {statistic:.5g}{degrees}, p = {p:.4g}."
        yield " ".join(self.data.sentences())


def independent(
    data: Source,
    statement: str,
    *,
    alpha: float = 0.05,
    test: str = "auto",
    categorical: Nodes = (),
    numeric: Nodes = (),
    ignore: Nodes = (),
    counts: str | None = None,
) -> Tested:
    """Test a statement about two columns, such as "X _||_ Y | Z, W".

    >>> independent({"X": [0, 1] * 20, "Y": [0, 1] * 20}, "X _||_ Y").rejected
    True
    """
    check_alpha(alpha)
    claim = parse_independence(statement)
    names = [*claim.x, *claim.y, *claim.given]
    if len(claim.x) > 1 or len(claim.y) > 1 or claim.deleted or len(set(names)) < len(names):
        raise InputError(
            f"{claim} cannot be tested; name one column on each side, and each column once"
        )
    roles = Roles(names, (), ignore, categorical, numeric, counts)
    tester = Tester(read_sample(data, roles, test), test)
    outcome = outcome_of(tester, claim)
    rejected = None if outcome.p is None else outcome.p < alpha
    return Tested(claim, rejected, outcome, alpha, tester.report())


def outcome_of(tester: Tester, statement: Independence) -> Outcome:
    """Test a statement about two columns, which may name columns that were left out."""
    sample, ends = tester.sample, (*statement.x, *statement.y)
    given = [name for name in statement.given if sample.left_out.get(name) != "constant"]
    for name in (*ends, *given):
        if name in sample.left_out:
            return Outcome("none", None, None, None, f"{spell(name)} is {sample.left_out[name]}")
    x, y, *rest = map(sample.names.index, (*ends, *given))
    return tester.one(x, y, rest)
