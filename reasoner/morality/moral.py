"""Decide whether an undirected graph is the moral graph of some DAG.

The problem is NP-complete (Verma and Pearl 1993). A square is not moral, but a square with
a roof is, since the roof's peak can marry the two nodes below it.

>>> from gdag import parse
>>> moral(parse("a -- b -- d -- c -- a")).moral
False
>>> moral(parse("a -- b -- d -- c -- a; c -- e -- d"), required=[("c", "a")]).dag
(('a', 'b'), ('b', 'd'), ('c', 'a'), ('c', 'e'), ('d', 'e'))
"""

from collections.abc import Iterable

from gdag.deadline import DEFAULT_TIMEOUT, Deadline, OutOfTime
from gdag.dsl.diagram import Diagram
from gdag.errors import BugError
from gdag.reasoner.checker.morality import Refutation
from gdag.reasoner.checker.reading import Invalid
from gdag.reasoner.morality.decision import decide, decide_by_rules
from gdag.reasoner.morality.question import Arrow, Question
from gdag.reasoner.morality.result import Case, Fork, Morality
from gdag.reasoner.morality.search import Split
from gdag.reasoner.structure.projection import Undirected


def moral(
    graph: Diagram | Undirected,
    *,
    required: Iterable[Arrow] = (),
    forbidden: Iterable[Arrow] = (),
    reductions: bool = True,
    timeout: float = DEFAULT_TIMEOUT,
) -> Morality:
    """Return a DAG whose moral graph this is, or the reason why there is none.

    The DAG has the `required` arrows and none of the `forbidden` ones. Without `reductions`,
    the rule file alone decides.
    """
    deadline = Deadline(timeout)
    origin = graph if isinstance(graph, Undirected) else None
    question = Question.of(
        graph.graph if isinstance(graph, Undirected) else graph, required, forbidden
    )
    try:
        deadline.check()
        decision = (decide if reductions else decide_by_rules)(question.numbered(), deadline)
        dag = None if decision.arrows is None else question.named(decision.arrows)
        names = question.graph.nodes
        steps = [
            Fork(names[step.node], tuple(names[u] for u in sorted(step.parents)))
            if isinstance(step, Split)
            else Case(names[step.node], question.named(step.arrows))
            for step in decision.proof
        ]
        answer = Morality(
            dag is not None,
            dag,
            question,
            decision.method,
            tuple(steps),
            origin,
            deadline.remaining,
        )
        _confirm(answer, deadline)
    except OutOfTime:
        return Morality(None, None, question, None, (), origin, 0)
    return answer


def _confirm(answer: Morality, deadline: Deadline) -> None:
    try:
        if answer.dag is not None:
            answer.question.checker(deadline).confirm_dag(answer.dag)
        elif answer.steps:
            Refutation(answer.question.checker(deadline)).confirm(answer.steps_json())
    except Invalid as fault:
        raise BugError(f"{fault}, in the answer for {answer.question.to_json()}") from None
