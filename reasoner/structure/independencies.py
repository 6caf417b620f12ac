"""The conditional independences that a graph implies among its observed nodes.

>>> from gdag import parse
>>> [str(found) for found in independencies(parse("A -> B -> C")).independencies]
['A _||_ C | B']
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from clingo import Model

from gdag.asp.rules import program
from gdag.asp.solver import Solver, read_atoms
from gdag.deadline import DEFAULT_TIMEOUT, Deadline, OutOfTime
from gdag.dsl.diagram import Diagram
from gdag.dsl.facts import numbered_facts
from gdag.dsl.names import in_order, listed
from gdag.dsl.spec import Independence
from gdag.errors import InputError, LimitError
from gdag.reasoner.core.result import Json, Result
from gdag.reasoner.display.blocks import Block, Heading, Lines
from gdag.reasoner.structure.graph import GraphLike, as_graph

DEFAULT_LIMIT = 10_000
MAX_OBSERVED = 2_000


class Statement(NamedTuple):
    """The observed nodes `given` separate `x` from `y`."""

    x: str
    y: str
    given: tuple[str, ...]

    def __str__(self) -> str:
        return str(Independence((self.x,), (self.y,), self.given))


@dataclass(frozen=True)
class Independencies(Result):
    """A listing of statements. `cut_short` is "limit" or "timeout" if there may be more."""

    graph: Diagram
    independencies: tuple[Statement, ...]
    minimal: bool
    cut_short: str | None

    @property
    def complete(self) -> bool:
        """Whether the listing holds every statement of its kind."""
        return self.cut_short is None

    @property
    def inseparable(self) -> list[tuple[str, str]] | None:
        """The pairs that no observed set separates, or None if the listing is not complete."""
        if not self.complete:
            return None
        separable = {(x, y) for x, y, _ in self.independencies}
        return [pair for pair in combinations(self.graph.observed, 2) if pair not in separable]

    def to_json(self) -> Json:
        inseparable = self.inseparable
        return {
            "independencies": [
                {"x": x, "y": y, "given": list(z)} for x, y, z in self.independencies
            ],
            "listing": "minimal" if self.minimal else "all",
            "complete": self.complete,
            "inseparable": inseparable and [list(pair) for pair in inseparable],
        }

    def blocks(self) -> Iterator[Block]:
        kind = "with a minimal separator" if self.minimal else "in all, minimal or not"
        count = f"{'' if self.complete else 'at least '}{len(self.independencies):,}"
        yield Heading(f"Independences {kind}: {count}")
        yield Lines([str(statement) for statement in self.independencies])
        if self.graph.selected:
            yield f"Each is given the selection on {listed(in_order(self.graph.selected))}."
        if self.cut_short:
            yield f"The listing stopped at its {self.cut_short}; raise --{self.cut_short} for more."
        joined = {frozenset((a, b)) for a, mark, b in self.graph.edges if mark == "->"}
        if hidden := [pair for pair in self.inseparable or () if frozenset(pair) not in joined]:
            yield "No observed set separates these pairs, though neither is the other's parent:"
            yield Lines([f"  {listed(pair)}" for pair in hidden])


def independencies(
    graph: GraphLike,
    *,
    minimal: bool = True,
    limit: int = DEFAULT_LIMIT,
    timeout: float = DEFAULT_TIMEOUT,
) -> Independencies:
    """List each pair's minimal separators, or with `minimal=False` all its separators."""
    graph = as_graph(graph)
    if not isinstance(limit, int) or limit < 0:
        raise InputError(f"the limit must be a whole number, or 0 for none, not {limit}")
    limit = limit or sys.maxsize
    dag, deadline = graph.separation_dag, Deadline(timeout)
    if dag.n_observed > MAX_OBSERVED:
        raise LimitError(
            f"independencies takes up to {MAX_OBSERVED:,} observed nodes, not {dag.n_observed:,}; "
            "`separated` answers single queries",
            graph.place(),
        )
    found: list[tuple[int, int, int, list[int]]] = []

    def keep(model: Model) -> bool:
        atoms = read_atoms(model.symbols(shown=True))
        given = sorted([z for (z,) in atoms["z"]])
        found.append((atoms["x"][0][0], atoms["y"][0][0], len(given), given))
        return len(found) <= limit

    rules = program("queries/minimal_statements" if minimal else "queries/statements")
    try:
        Solver(rules, numbered_facts(dag), deadline=deadline).each(keep)
        cut_short = "limit" if len(found) > limit else None
    except OutOfTime:
        cut_short = "timeout"
    names = dag.names
    statements = (
        Statement(names[x], names[y], dag.named(z)) for x, y, _, z in sorted(found)[:limit]
    )
    return Independencies(graph, tuple(statements), minimal, cut_short)
