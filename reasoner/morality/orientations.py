"""List and count the DAGs that have a given moral graph (Verma and Pearl 1993, Lemma 2.3).

>>> from gdag import parse
>>> orientations(parse("A -- B -- C -- A")).count
9
"""

from collections.abc import Collection, Iterable
from contextlib import suppress

from clingo import Model

from gdag.asp.rules import program
from gdag.asp.solver import Solver, read_atoms
from gdag.deadline import DEFAULT_TIMEOUT, Deadline, OutOfTime
from gdag.errors import InputError, LimitError
from gdag.reasoner.core.confirm import confirm
from gdag.reasoner.morality.moral import moral
from gdag.reasoner.morality.problem import NumberedGraph
from gdag.reasoner.morality.question import Arrow, as_lists
from gdag.reasoner.morality.result import Orientations
from gdag.reasoner.structure.graph import GraphLike, as_graph

MAX_EDGES = 1_000
MAX_LISTED = 100_000


def orientations(
    graph: GraphLike,
    *,
    required: Iterable[Arrow] = (),
    forbidden: Iterable[Arrow] = (),
    limit: int = 100,
    listing: bool = True,
    timeout: float = DEFAULT_TIMEOUT,
) -> Orientations:
    """Count the DAGs whose moral graph this is, and with `listing` list some.

    A `limit` of 0 lists them all, as far as `MAX_LISTED`.
    """
    graph = as_graph(graph)
    deadline = Deadline(timeout)
    if not isinstance(limit, int) or not 0 <= limit <= MAX_LISTED:
        raise InputError(f"the limit must be up to {MAX_LISTED:,}, or 0 for that many, not {limit}")
    limit = (limit or MAX_LISTED) if listing else 0
    if len(getattr(graph, "edges", ())) > MAX_EDGES:
        raise LimitError(f"listing and counting DAGs is limited to {MAX_EDGES:,} edges")
    morality = moral(graph, required=required, forbidden=forbidden, timeout=timeout)
    if not morality.moral:
        return Orientations(None if morality.moral is None else 0, 0, (), morality)
    question = morality.question
    problem = question.numbered()
    dags: list[tuple[Arrow, ...]] = []
    count, done, counted = None, 1, 0

    def keep(model: Model) -> bool:
        dag = question.named(read_atoms(model.symbols(shown=True))["arrow"])
        confirm(question.claim(as_lists(dag)), deadline)
        dags.append(dag)
        return len(dags) < limit

    def tally(_: Model) -> None:
        nonlocal counted
        counted += 1

    with suppress(OutOfTime):
        if limit:
            _solver(problem, range(len(problem.around)), deadline).each(keep)
        if len(dags) < limit:
            done = len(dags)
        else:  # Parts that no edge joins are oriented independently.
            import networkx as nx

            edges = [(v, u) for v, nodes in enumerate(problem.around) for u in nodes if u > v]
            for part in nx.connected_components(nx.Graph(edges)):
                _solver(problem, part, deadline).each(tally)
                done, counted = done * counted, 0
        count = done
    at_least = max(done * max(counted, 1), len(dags))
    return Orientations(count, at_least, tuple(sorted(dags)), morality)


def _solver(problem: NumberedGraph, nodes: Collection[int], deadline: Deadline) -> Solver:
    facts = [f"adjacent({v},{u})." for v in nodes for u in problem.around[v] if u != v]
    for name, arrows in (("required", problem.required), ("forbidden", problem.forbidden)):
        facts += [f"{name}({u},{v})." for u, v in arrows if v in nodes]
    return Solver(program("morality/orientations"), "".join(facts), deadline=deadline)
