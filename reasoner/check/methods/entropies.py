"""Refute a table by an entropic inequality that every classical model obeys."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from gdag.dsl.dag import GDAG
from gdag.dsl.inequalities import parse_inequality
from gdag.errors import LimitError, Undecided
from gdag.reasoner.check.method import Finding, Method, Note, Task
from gdag.reasoner.core.result import Json
from gdag.reasoner.display.blocks import Block
from gdag.reasoner.entropy import proofs
from gdag.reasoner.entropy.comparisons import Sides, Violation, describe


@dataclass(frozen=True)
class Doubtful(Finding):
    """A valid inequality whose violation rounding or sampling could account for."""

    violation: Violation
    dag: GDAG

    @property
    def comparison(self) -> Sides:
        return self.violation.comparison

    def latex(self) -> str:
        return parse_inequality(self.comparison.inequality, self.dag.index).latex()

    def blocks(self) -> Iterator[Block]:
        yield "Every classical model obeys this inequality:"
        yield from describe(self.comparison)


@dataclass(frozen=True)
class Violated(Doubtful):
    """A valid inequality that the table breaks."""

    proves = False

    def certificate(self) -> Json:
        return {"kind": "inequality", **self.violation.to_json()}

    def blocks(self) -> Iterator[Block]:
        yield from super().blocks()
        inequality = parse_inequality(self.comparison.inequality, self.dag.index)
        yield from proofs.explain_sides(inequality, self.violation.steps, self.dag)


def search(task: Task) -> Iterator[Finding | None]:
    """Try the user's inequality, then the small linear programs, and then the rest."""
    dag, table, asked, deadline = task.dag, task.table, task.asked, task.deadline
    if asked:
        from gdag.reasoner.entropy.prove import find_proofs

        with suppress(Undecided, LimitError):
            if steps := find_proofs(dag, asked[0], deadline.within(deadline.remaining / 3)):
                yield Violated(Violation(asked[1], steps), dag)
    yield None
    from gdag.reasoner.entropy.violation import Search

    search = Search(dag, table, deadline)
    for stage in (search.quickly, search.thoroughly):
        task.report("entropic inequalities")
        if violation := stage():
            yield Violated(violation, dag)
        if search.doubtful:
            yield Doubtful(search.doubtful, dag)
        if search.excess:
            yield Note(f"A linear program was left out, because it needs {search.excess}.")
        yield None
        if not task.thorough:
            return


METHOD = Method("entropies", (False,), search)
