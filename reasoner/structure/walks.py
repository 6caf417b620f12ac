"""Run `asp/lib/separation.lp` on numbered queries.

A few queries are ground together with the graph. Once a graph has met enough of them to repay
it, the rules are ground for any query at all, and that grounding is kept for later calls.
"""

import sys
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from gdag.asp.batches import GroundRules
from gdag.asp.children import bounded
from gdag.asp.rules import program
from gdag.asp.solver import Atoms, derive
from gdag.deadline import NEVER, Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.facts import numbered_facts
from gdag.reasoner.structure.queries import NumberedQuery, as_columns

MAX_KEPT = 500_000
"""The most ground rules kept between calls, over all graphs: about 200 MB."""

ENOUGH_QUERIES = 60
"""Grounding for any query costs about as much as grounding so many particular ones."""

_CALL = 3  # What the graph's facts cost in each call, counted in queries.
_MAX_GRAPHS = 64


class Walks(NamedTuple):
    """The nodes that a query's open walks may leave against an edge, and those they enter."""

    rises: set[int]
    enters: set[int]


class GroundGraph:
    """The rules of separation on one graph, for any query."""

    def __init__(self, dag: GDAG, deadline: Deadline) -> None:
        self.rules = GroundRules(
            program("queries/any_query"), numbered_facts(dag), deadline=deadline
        )
        atoms, nodes = self.rules.atoms, range(len(dag.names))
        roles = ("source(0,{})", "asks({})", "given(0,{})", "deleted(0,{})")
        self._inputs = [[atoms[role.format(v)] for v in nodes] for role in roles]
        self._states = [
            [(v, atoms[text]) for v in nodes if (text := f"{state}(0,{v})") in atoms]
            for state in ("walks_up", "walks_into")
        ]
        self._open = atoms.get("open")
        atoms.clear()

    def separated(
        self, columns: Sequence[Mapping[int, int]], count: int, deadline: Deadline = NEVER
    ) -> list[bool]:
        """Answer `count` queries, given as by `as_columns`."""
        bits = self._evaluate(columns, count, deadline)[self._open] if self._open else 0
        return [digit == "0" for digit in reversed(f"{bits:0{count}b}")]

    def walks(self, query: NumberedQuery, deadline: Deadline) -> Walks | None:
        """Return the open walks of a query, or None if it separates."""
        values = self._evaluate(as_columns([query]), 1, deadline)
        if not self._open or not values[self._open]:
            return None
        return Walks(*({v for v, atom in state if values[atom]} for state in self._states))

    def _evaluate(
        self, columns: Sequence[Mapping[int, int]], count: int, deadline: Deadline
    ) -> list[int]:
        pairs = zip(self._inputs, columns, strict=False)
        inputs = {atoms[v]: bits for atoms, column in pairs for v, bits in column.items()}
        return self.rules.evaluate(inputs, count, deadline)


_recent: dict[GDAG, GroundGraph | int] = {}
"""Each recent graph's grounding, or else the work spent without one. The latest comes last."""


def grounding(dag: GDAG, queries: int, deadline: Deadline = NEVER) -> GroundGraph | None:
    """Return the graph's grounding for so many more queries, or None if it would not pay yet."""
    known = _recent.pop(dag, 0)
    if isinstance(known, int):
        known += _CALL + queries
        if max(known, queries) >= ENOUGH_QUERIES:
            known = GroundGraph(dag, deadline)
    # Single calls never repay a grounding that is too large to keep.
    _recent[dag] = known if _size(dag, known) <= MAX_KEPT else -sys.maxsize
    kept = 0
    for age, (graph, entry) in enumerate(reversed(_recent.copy().items())):
        kept += _size(graph, entry)
        if kept > MAX_KEPT or age >= _MAX_GRAPHS:
            _recent.pop(graph, None)
    return None if isinstance(known, int) else known


def _size(dag: GDAG, entry: GroundGraph | int) -> int:
    return (len(dag.names) + len(dag.edges)) // 4 if isinstance(entry, int) else len(entry.rules)


def answer_queries(
    dag: GDAG, queries: Iterable[NumberedQuery], deadline: Deadline = NEVER
) -> list[bool]:
    """Return whether each query separates."""
    asked = list(queries)
    if not asked:
        return []
    if ground := grounding(dag, len(asked), deadline):
        answers, rest = [], iter(asked)
        while batch := list(islice(rest, ground.rules.width)):
            answers += ground.separated(as_columns(batch), len(batch), deadline)
        return answers
    return ground_together(dag, asked, deadline)


def ground_together(dag: GDAG, queries: Sequence[NumberedQuery], deadline: Deadline) -> list[bool]:
    """Return whether each of a few queries separates, with no grounding to keep."""
    connected = {number for (number,) in run_rules("separated", dag, queries, deadline)["open"]}
    return [number not in connected for number in range(len(queries))]


def open_walks(dag: GDAG, query: NumberedQuery, deadline: Deadline) -> Walks | None:
    """Return the open walks of a query, or None if it separates."""
    if ground := grounding(dag, 1, deadline):
        return ground.walks(query, deadline)
    atoms = run_rules("open_walk", dag, [query], deadline)
    if not atoms["reaches"]:
        return None
    return Walks(*({v for (v,) in atoms[state]} for state in Walks._fields))


def run_rules(name: str, dag: GDAG, queries: Sequence[NumberedQuery], deadline: Deadline) -> Atoms:
    """Ground a file of `asp/queries` with the graph and these queries."""
    facts = [query.facts(number) for number, query in enumerate(queries)]
    text = "".join([program(f"queries/{name}"), numbered_facts(dag), *facts])
    if deadline is NEVER:
        return derive(text)
    steps = (_CALL + len(queries)) * (len(dag.names) + len(dag.edges))
    return bounded(derive_text, text, deadline=deadline, steps=steps)


def derive_text(text: str, deadline: Deadline) -> Atoms:
    """Return what a program shows. This is `derive` as a child process can call it."""
    return derive(text, deadline=deadline)
