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

from gdag.deadline import DEFAULT_TIMEOUT, Deadline
from gdag.errors import Undecided
from gdag.reasoner.core.confirm import confirm
from gdag.reasoner.morality.decision import decide, decide_by_rules
from gdag.reasoner.morality.obstacles import Obstacle
from gdag.reasoner.morality.question import Arrow, CaseStep, MoralQuestion, as_lists
from gdag.reasoner.morality.result import Morality
from gdag.reasoner.morality.search import Split
from gdag.reasoner.structure.graph import GraphLike, as_graph
from gdag.reasoner.structure.projection import Undirected


def moral(
    graph: GraphLike,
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
    question = MoralQuestion.of(as_graph(graph), required, forbidden)
    try:
        deadline.check()
        decision = (decide if reductions else decide_by_rules)(question.numbered(), deadline)
        dag = None if decision.arrows is None else question.named(decision.arrows)
        steps = tuple(_named(question, step) for step in decision.proof)
        if dag is not None:
            confirm(question.claim(as_lists(dag)), deadline)
        elif steps:
            confirm(question.claim(None, steps), deadline)
    except Undecided:
        return Morality(None, None, question, None, (), origin, deadline.remaining)
    spare = deadline.remaining
    return Morality(dag is not None, dag, question, decision.method, steps, origin, spare)


def _named(question: MoralQuestion, step: Split | Obstacle) -> CaseStep:
    names = question.graph.nodes
    if isinstance(step, Split):
        return {"node": names[step.node], "parents": [names[u] for u in sorted(step.parents)]}
    return {"node": names[step.node], "forced": as_lists(question.named(step.arrows))}
