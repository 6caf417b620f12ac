"""Decide whether a distribution is in I, and try to show that it is not classical.

>>> from gdag import load
>>> result = check(load("hlp-16"), "F = A*D; E = (A xor 1)*D + 2*A")
>>> result.in_I, result.in_C, result.lhs, result.rhs
(True, False, 2.0, 1.0)
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from gdag.deadline import DEFAULT_TIMEOUT, Deadline, OutOfTime
from gdag.dsl.dag import GDAG
from gdag.dsl.diagram import Diagram
from gdag.dsl.entropies import Inequality
from gdag.dsl.inequalities import parse_inequality
from gdag.dsl.names import spell
from gdag.errors import InputError, LimitError
from gdag.reasoner.check.membership import membership
from gdag.reasoner.check.result import Check
from gdag.reasoner.checker.causal import CausalGraph
from gdag.reasoner.checker.observations import Observations
from gdag.reasoner.checker.questions.check import MAX_OBSERVED
from gdag.reasoner.checker.violations import compare
from gdag.reasoner.core.confirm import confirm
from gdag.reasoner.data.distribution import Distribution
from gdag.reasoner.entropy.comparisons import Violation
from gdag.reasoner.entropy.worlds import why_not_held

if TYPE_CHECKING:
    from gdag.dsl.tables import Source

# The search stops early enough for the checker to confirm what it has found by then.
_SEARCH_SHARE = 0.8


def check(
    graph: Diagram,
    distribution: "Distribution | Source",
    *,
    inequality: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Check:
    """Test a distribution, or whatever `Distribution.load` reads, against a graph.

    An `inequality` is evaluated too, and is tried first as a refutation.
    """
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
    except OutOfTime:
        answer = replace(answer, timed_out=True)
    if answer.in_I is None and answer.in_C is None and answer.comparison is None:
        return answer
    try:
        confirm(answer.to_json(), deadline)
        return answer
    except OutOfTime:
        return replace(blank, timed_out=True)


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
    graph = CausalGraph(dag.names, dag.n_observed, dag.edges, deadline)
    data = Observations(graph, table.to_json())
    if asked:
        yield (answer := replace(answer, asked=compare(data, str(asked))))
    found = membership(dag, data, deadline)
    yield (answer := replace(answer, membership=found))
    if found.in_i is False:
        return
    from gdag.reasoner.classification.classify import classify

    verdict = classify(answer.graph, timeout=deadline.remaining / 2, only=["hlp"])
    if verdict.verdict == "uninteresting":
        yield replace(answer, hlp=verdict.certificate)
    else:
        yield from _refutations(answer, asked, data, deadline)


def _refutations(
    answer: Check, asked: Inequality | None, data: Observations, deadline: Deadline
) -> Iterator[Check]:
    from gdag.reasoner.entropy.prove import find_proofs
    from gdag.reasoner.entropy.violation import Search

    dag, table = answer.graph.dag, answer.distribution
    if asked and answer.asked and answer.asked.violated:
        steps = None
        with suppress(OutOfTime, LimitError):
            steps = find_proofs(dag, asked, deadline.within(deadline.remaining / 3))
        if steps:
            yield replace(answer, violation=Violation(answer.asked, steps))
            return
    search = Search(dag, table, data, deadline)
    violation = search.quickly()
    yield (answer := replace(answer, violation=violation or search.doubtful, excess=search.excess))
    if violation:
        return
    if len(data.support) < data.cells(data.graph.observed) and data.shows_support():
        from gdag.reasoner.supports.support import refute

        try:
            if refutation := refute(dag, table.support, deadline.within(deadline.remaining / 2)):
                yield replace(answer, violation=None, refutation=refutation)
                return
        except (OutOfTime, LimitError):
            yield (answer := replace(answer, timed_out=True))
    yield replace(answer, violation=search.thoroughly() or search.doubtful)
