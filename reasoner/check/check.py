"""Decide whether a distribution is classical: find a model, or an inequality that it violates.

>>> result = check("bell", "B = A xor X*Y")
>>> result.in_I, result.in_C, result.lhs, result.rhs
(True, False, 4.0, 2.0)
>>> check("bell", "B = A; X, Y ~ bit").model["sources"]
[{'nodes': ['A', 'B'], 'p': ['1/2', '1/2']}]
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from numpy.linalg import LinAlgError

from gdag.deadline import DEFAULT_TIMEOUT, Deadline, OutOfTime
from gdag.dsl.dag import GDAG
from gdag.dsl.entropies import Inequality
from gdag.dsl.inequalities import InequalityLike, parse_inequality
from gdag.dsl.names import spell
from gdag.errors import Inexact, InputError, LimitError, Undecided, suggestion
from gdag.reasoner.check.membership import Membership, membership, obeys
from gdag.reasoner.check.method import Method, Note, Task, gave_up
from gdag.reasoner.check.methods import CHEAP, TURNS
from gdag.reasoner.check.progress import progress_bar
from gdag.reasoner.check.result import Check
from gdag.reasoner.core.confirm import confirm
from gdag.reasoner.data.distribution import Distribution
from gdag.reasoner.data.margins import Margins
from gdag.reasoner.entropy.comparisons import Sides
from gdag.reasoner.entropy.evaluation import compare
from gdag.reasoner.entropy.worlds import why_not_held
from gdag.reasoner.structure.graph import GraphLike, as_graph
from gdag.reasoner.structure.queries import Nodes, as_names

if TYPE_CHECKING:
    from gdag.reasoner.data.distribution import Given

MAX_OBSERVED = 14

# The search stops early enough for the checker to confirm what it has found by then.
_SEARCH_SHARE = 0.8


def check(
    graph: GraphLike,
    distribution: "Given",
    *,
    inequality: InequalityLike | None = None,
    only: str | Iterable[str] | None = None,
    counts: str | None = None,
    ignore: Nodes = (),
    timeout: float = DEFAULT_TIMEOUT,
    progress: bool = False,
) -> Check:
    """Test a distribution, or whatever `Distribution.load` reads, against a graph.

    An `inequality` is evaluated too, and is tried first as a refutation. `only` names the
    methods to use. With `progress`, a long search says on standard error what it is trying.
    `counts` and `ignore` name a table's columns.
    """
    graph = as_graph(graph)
    deadline = Deadline(timeout)
    dag = graph.dag
    dag.refuse_selection("check")
    if not dag.n_observed:
        raise InputError("the graph has no observed node", graph.place())
    if dag.n_observed > MAX_OBSERVED:
        message = f"check takes up to {MAX_OBSERVED} observed nodes, not {dag.n_observed:,}"
        raise LimitError(message, graph.place())
    methods = _chosen(only)
    try:
        table = Distribution.of(
            graph, distribution, counts=counts, ignore=ignore, deadline=deadline
        )
    except OutOfTime:
        return Check(graph, None, timed_out=True)
    asked = None if inequality is None else _parse(dag, table, inequality)
    answer = blank = Check(graph, table)
    with progress_bar(progress, timeout) as report:
        search = _Search(methods, table, Deadline(deadline.remaining * _SEARCH_SHARE), report)
        try:
            for step in search.answers(blank, asked):
                answer = step
        except Undecided as stop:
            answer = _stopped(answer, stop)
        if not answer.claims_anything:
            return answer
        report("to confirm the answer")
        try:
            deadline.check()
            confirm(answer.to_json(), deadline)
        except Undecided as stop:
            notes = tuple(finding for finding in answer.findings if isinstance(finding, Note))
            return _stopped(replace(blank, findings=notes), stop)
    return answer


def _chosen(only: str | Iterable[str] | None) -> list[str]:
    known = list(dict.fromkeys(method.name for method in TURNS))
    names = known if only is None else list(as_names(only))
    for name in names:
        if name not in known:
            hint = suggestion(str(name), known) or f"; the methods are {', '.join(known)}"
            raise InputError(f"check has no method {name!r}{hint}")
    return names


def _parse(dag: GDAG, table: Distribution, text: InequalityLike) -> Inequality:
    def objection(name: str, held: bool) -> str | None:
        if name not in table.nodes:
            return f"{spell(name)} is latent, so the distribution does not give its entropy"
        return why_not_held(dag, name) if held else None

    inequality = parse_inequality(text, dag.index, objection)
    for setting in dict.fromkeys(term.setting for term in inequality.terms):
        table.given(dict(setting))
    return inequality


class _Search(NamedTuple):
    methods: list[str]
    table: Distribution
    deadline: Deadline
    report: Callable[[str], None]

    def answers(self, answer: Check, asked: Inequality | None) -> Iterator[Check]:
        """Yield ever fuller answers, so that the last one stands if time runs out."""
        dag, table, violated = answer.graph.dag, self.table, None
        if asked:
            comparison = compare(Margins(dag, table), asked, self.deadline)
            violated = (asked, comparison) if comparison.violated else None
            yield (answer := replace(answer, asked=comparison))
        yield (answer := replace(answer, membership=membership(dag, table, self.deadline)))
        if answer.in_I is False:
            return
        if table.kind == "sample":
            frequencies = Distribution(table.nodes, table.weights)
            obeyed = Membership(obeys(dag, table, self.deadline))
            inner = Check(answer.graph, frequencies, obeyed)
            if obeyed.in_i:
                *_, inner = (
                    inner,
                    *self._replace(table=frequencies)._findings(inner, None, TURNS[:CHEAP]),
                )
            yield (answer := replace(answer, frequencies=inner, timed_out=inner.timed_out))
            # What refutes a sample refutes its frequencies too.
            if inner.in_C:
                return
        yield from self._findings(answer, violated, TURNS)

    def _findings(
        self, answer: Check, violated: tuple[Inequality, Sides] | None, turns: Sequence[Method]
    ) -> Iterator[Check]:
        """Let the methods take turns, until one settles the question."""
        dag, table = answer.graph.dag, self.table
        possible = {False} if table.kind == "sample" else {True, False}
        task = Task(dag, table, bool(answer.in_I), violated, self.deadline, possible, self.report)
        running = {method: method.search(task) for method in turns if method.name in self.methods}
        with task.cleanup:
            for method in (m for m in turns if m in running and possible.intersection(m.concerns)):
                try:
                    for finding in filter(None, takewhile(bool, running[method])):
                        yield (answer := answer.with_finding(finding))
                        if finding.proves is not None:
                            return
                except (Undecided, LimitError, LinAlgError) as stop:
                    yield (answer := _stopped(answer, stop))
                    if not self.deadline.remaining:
                        return


def _stopped(answer: Check, stop: Exception) -> Check:
    if isinstance(stop, OutOfTime):
        return replace(answer, timed_out=True)
    return answer.with_finding(gave_up(Inexact() if isinstance(stop, LinAlgError) else stop))
