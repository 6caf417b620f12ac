"""List and count the DAGs that have a given moral graph (Verma and Pearl 1993, Lemma 2.3).

>>> from gdag import parse
>>> orientations(parse("A -- B -- C -- A")).count
9
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from clingo import Model

from gdag.asp.rules import program
from gdag.asp.solver import Solver, read_atoms
from gdag.deadline import DEFAULT_TIMEOUT, Deadline, OutOfTime
from gdag.dsl.diagram import Diagram, Edge
from gdag.errors import BugError, InputError, LimitError
from gdag.reasoner.checker.reading import Invalid
from gdag.reasoner.core.result import Json, Result
from gdag.reasoner.display.blocks import Block, Heading, Lines
from gdag.reasoner.morality.moral import moral
from gdag.reasoner.morality.problem import Problem
from gdag.reasoner.morality.question import Arrow
from gdag.reasoner.morality.result import Morality
from gdag.reasoner.structure.projection import Undirected

MAX_EDGES = 1_000
MAX_LISTED = 100_000


@dataclass(frozen=True)
class Orientations(Result):
    """`count` is None if time ran out; there are `at_least` so many. `dags` are the first few."""

    count: int | None
    at_least: int
    dags: tuple[tuple[Arrow, ...], ...]
    morality: Morality

    def to_json(self) -> Json:
        dags = [[list(arrow) for arrow in dag] for dag in self.dags]
        counted = {"count": self.count, "at_least": self.at_least, "dags": dags}
        return self.morality.to_json() | {"orientations": counted}

    def blocks(self) -> Iterator[Block]:
        if not self.morality.moral:
            yield from self.morality.blocks()
            return
        amount = f"{self.at_least:,} DAG" + (" has" if self.at_least == 1 else "s have")
        if self.count is None:
            yield Heading(f"moral: at least {amount} this moral graph; the count ran out of time")
        else:
            yield Heading(f"moral: {amount} this moral graph")
        lines = [
            "; ".join(str(Edge(a, "->", b)) for a, b in dag) or "no arrows" for dag in self.dags
        ]
        yield Lines(lines + ["…"] * (bool(lines) and len(lines) != self.count))


def orientations(
    graph: Diagram | Undirected,
    *,
    required: Iterable[Arrow] = (),
    forbidden: Iterable[Arrow] = (),
    limit: int = 100,
    timeout: float = DEFAULT_TIMEOUT,
) -> Orientations:
    """Count the DAGs whose moral graph this is, and list up to `limit` of them."""
    deadline = Deadline(timeout)
    if not isinstance(limit, int) or not 0 <= limit <= MAX_LISTED:
        raise InputError(f"from 0 to {MAX_LISTED:,} DAGs can be listed, not {limit}")
    if len(getattr(graph, "edges", ())) > MAX_EDGES:
        raise LimitError(f"listing and counting DAGs is limited to {MAX_EDGES:,} edges")
    morality = moral(graph, required=required, forbidden=forbidden, timeout=timeout)
    if not morality.moral:
        return Orientations(None if morality.moral is None else 0, 0, (), morality)
    question = morality.question
    problem, checker = question.numbered(), question.checker(deadline)
    dags: list[tuple[Arrow, ...]] = []
    count, done, counted = None, 1, 0

    def keep(model: Model) -> bool:
        dag = question.named(read_atoms(model.symbols(shown=True))["arrow"])
        try:
            checker.confirm_dag(dag)
        except Invalid as fault:
            raise BugError(f"{fault}, in an orientation of {question.to_json()}") from None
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
            for part in _components(problem):
                _solver(problem, part, deadline).each(tally)
                done, counted = done * counted, 0
        count = done
    at_least = max(done * max(counted, 1), len(dags))
    return Orientations(count, at_least, tuple(sorted(dags)), morality)


def _solver(problem: Problem, nodes: Sequence[int], deadline: Deadline) -> Solver:
    facts = [f"adjacent({v},{u})." for v in nodes for u in problem.around[v] if u != v]
    inside = set(nodes)
    for name, arrows in (("required", problem.required), ("forbidden", problem.forbidden)):
        facts += [f"{name}({u},{v})." for u, v in arrows if v in inside]
    return Solver(program("morality/orientations"), "".join(facts), deadline=deadline)


def _components(problem: Problem) -> Iterator[list[int]]:
    """Yield the connected parts that have an edge."""
    seen: set[int] = set()
    for root, around in enumerate(problem.around):
        if root not in seen and len(around) > 1:
            part = [root]
            seen.add(root)
            for v in part:
                part += problem.around[v] - seen
                seen |= problem.around[v]
            yield part
