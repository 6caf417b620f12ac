"""Decide whether a distribution is in I, and try to show that it is not classical.

>>> from gdag import load
>>> result = check(load("hlp-16"), "F = A*D; E = (A xor 1)*D + 2*A")
>>> result.in_I, result.in_C, result.lhs, result.rhs
(True, False, 2.0, 1.0)
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import TYPE_CHECKING

from gdag.deadline import DEFAULT_TIMEOUT, Deadline, OutOfTime
from gdag.dsl.dag import GDAG
from gdag.dsl.entropies import Inequality
from gdag.dsl.inequalities import parse_inequality
from gdag.dsl.names import spell
from gdag.errors import InputError, LimitError, Undecided
from gdag.reasoner.check.membership import membership
from gdag.reasoner.check.method import Note, Task
from gdag.reasoner.check.methods import TURNS
from gdag.reasoner.check.result import Check
from gdag.reasoner.core.confirm import confirm
from gdag.reasoner.data.distribution import Distribution
from gdag.reasoner.data.margins import Margins
from gdag.reasoner.entropy.evaluation import compare
from gdag.reasoner.entropy.worlds import why_not_held
from gdag.reasoner.structure.graph import GraphLike, as_graph

if TYPE_CHECKING:
    from gdag.dsl.tables import Source

MAX_OBSERVED = 14

# The search stops early enough for the checker to confirm what it has found by then.
_SEARCH_SHARE = 0.8


def check(
    graph: GraphLike,
    distribution: "Distribution | Source",
    *,
    inequality: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Check:
    """Test a distribution, or whatever `Distribution.load` reads, against a graph.

    An `inequality` is evaluated too, and is tried first as a refutation.
    """
    graph = as_graph(graph)
    Deadline(timeout)
    dag = graph.dag
    dag.refuse_selection("check")
    if not dag.n_observed:
        raise InputError("the graph has no observed node", graph.place())
    if dag.n_observed > MAX_OBSERVED:
        message = f"check takes up to {MAX_OBSERVED} observed nodes, not {dag.n_observed:,}"
        raise LimitError(message, graph.place())
    table = Distribution.load(distribution, graph.observed, sorted(graph.latent))
    asked = None if inequality is None else _parse(dag, table, inequality)
    deadline = Deadline(timeout)
    answer = blank = Check(graph, table)
    try:
        for step in _progress(blank, asked, deadline.within(timeout * _SEARCH_SHARE)):
            answer = step
    except Undecided as stop:
        answer = _stopped(answer, stop)
    if answer.in_I is None and answer.in_C is None and answer.comparison is None:
        return answer
    try:
        confirm(answer.to_json(), deadline)
        return answer
    except Undecided as stop:
        return _stopped(blank, stop)


def _parse(dag: GDAG, table: Distribution, text: str) -> Inequality:
    def objection(name: str, held: bool) -> str | None:
        if name not in table.nodes:
            return f"{spell(name)} is latent, so the distribution does not give its entropy"
        return why_not_held(dag, name) if held else None

    inequality = parse_inequality(text, dag.index, objection)
    for setting in dict.fromkeys(term.setting for term in inequality.terms):
        table.given(dict(setting))
    return inequality


def _progress(answer: Check, asked: Inequality | None, deadline: Deadline) -> Iterator[Check]:
    """Yield ever fuller answers, up to the first that settles membership of C."""
    dag, table = answer.graph.dag, answer.distribution
    violated = None
    if asked:
        comparison = compare(Margins(dag, table), asked, deadline)
        violated = (asked, comparison) if comparison.violated else None
        yield (answer := replace(answer, asked=comparison))
    yield (answer := replace(answer, membership=membership(dag, table, deadline)))
    if answer.in_I is False:
        return
    running = {method: method(Task(dag, table, violated, deadline)) for method in TURNS}
    for method in TURNS:
        try:
            for finding in filter(None, takewhile(bool, running[method])):
                yield (answer := answer.with_finding(finding))
                if finding.proves is not None:
                    return
        except (Undecided, LimitError) as stop:
            yield (answer := _stopped(answer, stop))


def _stopped(answer: Check, stop: Exception) -> Check:
    if isinstance(stop, OutOfTime):
        return replace(answer, timed_out=True)
    return answer.with_finding(Note(f"One method gave up: {stop}."))
