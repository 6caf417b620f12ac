"""Test the independences that a graph implies against a table."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields
from typing import Any, NamedTuple

from gdag.deadline import Deadline, OutOfTime
from gdag.dsl.diagram import Diagram
from gdag.dsl.spec import Independence
from gdag.dsl.tables import Source
from gdag.errors import GdagError
from gdag.reasoner.core.result import Json, Result, data_frame
from gdag.reasoner.data.layout import Roles
from gdag.reasoner.data.statistics.correction import CORRECTIONS, check_alpha, corrected
from gdag.reasoner.data.statistics.independent import outcome_of
from gdag.reasoner.data.statistics.reading import read_sample
from gdag.reasoner.data.statistics.tester import Outcome, Report, Tester
from gdag.reasoner.discovery.oracle import skeleton_of
from gdag.reasoner.display.blocks import Block, Heading, Table
from gdag.reasoner.structure.graph import GraphLike, as_graph
from gdag.reasoner.structure.independencies import independencies
from gdag.reasoner.structure.queries import Nodes

MAX_STATEMENTS = 1_000


class Implication(NamedTuple):
    """A statement that the graph implies, its test, and the corrected p-value."""

    statement: Independence
    outcome: Outcome
    corrected: float | None


@dataclass(frozen=True)
class Falsification(Result):
    """Whether the data reject a graph, or None if they cannot say. Worst statements come first.

    `every` is false if there were too many minimal separators, and one stood for each pair.
    """

    rejected: bool | None
    implications: tuple[Implication, ...] | None
    alpha: float
    correction: str
    data: Report | None = None
    every: bool = True

    def to_json(self) -> Json:
        tests = [
            {"x": s.x[0], "y": s.y[0], "given": list(s.given), **asdict(outcome), "corrected": p}
            for s, outcome, p in self.implications or ()
        ]
        return {
            "rejected": self.rejected,
            "tests": None if self.implications is None else tests,
            "every": self.every,
            "alpha": self.alpha,
            "correction": self.correction,
            "data": self.data and self.data.to_json(),
        }

    def to_pandas(self) -> Any:
        """Return a DataFrame with a row for each test, and the keys of its JSON as columns."""
        if self.implications is None:
            raise GdagError("time ran out, so there are no tests")
        header = ["x", "y", "given", *(field.name for field in fields(Outcome)), "corrected"]
        return data_frame(
            header, ([test[key] for key in header] for test in self.to_json()["tests"])
        )

    def blocks(self) -> Iterator[Block]:
        if self.implications is None or self.data is None:
            yield Heading("unknown: time ran out")
            return
        if not self.implications:
            yield Heading("not rejected: the graph implies no independence, so nothing was tested")
            return
        p_values = [p for *_, p in self.implications if p is not None]
        failed, total = sum(p < self.alpha for p in p_values), len(self.implications)
        word = {True: "rejected", False: "not rejected", None: "unknown"}[self.rejected]
        untested = (
            f", and {total - len(p_values)} cannot be tested" if len(p_values) < total else ""
        )
        yield Heading(
            f"{word}: the data contradict {failed} of {total} implied independences "
            f"at {self.alpha:g}{untested}"
        )
        yield Table(["statement", "p", "corrected", ""], [*map(self._row, self.implications)])
        sentences = list(self.data.sentences())
        if self.correction != "none":
            sentences.append(f"The p-values are corrected by {CORRECTIONS[self.correction]}.")
        yield " ".join(sentences)
        if not self.every:
            yield "There are too many minimal separators, so each pair was tested given just one."
        if not self.rejected:
            yield "Other graphs may fit as well, and this one may imply inequalities too."

    def _row(self, implication: Implication) -> tuple[object, ...]:
        statement, outcome, p = implication
        if p is None:
            return statement, "", "", outcome.reason
        return statement, f"{outcome.p:.3g}", f"{p:.3g}", "rejected" if p < self.alpha else ""


def falsify(
    graph: GraphLike,
    data: Source,
    *,
    alpha: float = 0.05,
    correction: str = "holm",
    test: str = "auto",
    categorical: Nodes = (),
    numeric: Nodes = (),
    ignore: Nodes = (),
    counts: str | None = None,
    timeout: float = 600,
) -> Falsification:
    """Test each separable pair of observed nodes, given each of its minimal separators.

    >>> from gdag import parse
    >>> falsify(parse("A; B"), {"A": [0, 1] * 20, "B": [0, 1] * 20}).rejected
    True
    """
    graph = as_graph(graph)
    check_alpha(alpha)
    corrected([], correction)
    deadline, dag = Deadline(timeout), graph.separation_dag
    dag.refuse_selection("falsify")
    roles = Roles(graph.observed, (), ignore, categorical, numeric, counts)
    try:
        tester = Tester(read_sample(data, roles, test, deadline), test, deadline)
        statements, every = _statements(graph, deadline)
        outcomes = [outcome_of(tester, statement) for statement in statements]
    except OutOfTime:
        return Falsification(None, None, alpha, correction)
    p_values = corrected([outcome.p for outcome in outcomes], correction)
    found = map(Implication, statements, outcomes, p_values)
    ranked = tuple(sorted(found, key=lambda item: 2 if item.outcome.p is None else item.outcome.p))
    failed = any(p is not None and p < alpha for p in p_values)
    rejected = None if None in p_values and not failed else failed
    return Falsification(rejected, ranked, alpha, correction, tester.report(), every)


def _statements(graph: Diagram, deadline: Deadline) -> tuple[list[Independence], bool]:
    """Return the statements to test, and whether they hold every minimal separator."""
    dag = graph.separation_dag
    first = skeleton_of(dag, deadline).separators
    if len(first) <= MAX_STATEMENTS:
        listing = independencies(graph, limit=MAX_STATEMENTS, timeout=deadline.remaining)
        if listing.complete:
            return [Independence((x,), (y,), z) for x, y, z in listing.independencies], True
        deadline.check()
    parts = (([x], [y], given) for (x, y), (given, _) in first.items())
    return [Independence(*map(dag.named, sets)) for sets in parts], False
