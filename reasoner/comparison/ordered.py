"""Refute a simulation by an ordered support: outcomes, each far rarer than the last.

A graph produces some such distribution exactly when the rows have a labelling in it. `ordered.txt`
has the tables that `benchmarks/comparison/ordered.py` found for graphs that no support separates.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from pathlib import Path
from typing import Literal, TypedDict

from gdag.asp.children import bounded
from gdag.asp.rules import program
from gdag.asp.solver import Solver
from gdag.deadline import Deadline
from gdag.dsl.names import listed, spell
from gdag.reasoner.comparison.direction import Direction, DirectionAnswer, parts, with_constants
from gdag.reasoner.data.weights import Outcome
from gdag.reasoner.display.blocks import Block, Table
from gdag.reasoner.structure.mdag import MDAG
from gdag.reasoner.supports.model import Grid
from gdag.reasoner.supports.ordered import Atom, Labellings, sources_of
from gdag.reasoner.supports.problem import OutcomeTable

_NODES = 4
# About this many rules are grounded for each world.
_STEPS = 30


class SeparatingOrder(TypedDict):
    """The rows in order, and the row that each world of H's `sources` gives.

    The first source's value changes fastest.
    """

    kind: Literal["ordered-support"]
    table: OutcomeTable
    sources: list[list[str]]
    gives: list[int]


def by_stored_order(direction: Direction, deadline: Deadline) -> DirectionAnswer | None:
    """Refute by a stored ordered support on four nodes, while the others stay constant."""
    tables = read_tables(Path(__file__).with_name("ordered.txt"))
    for part in parts(direction, _NODES, deadline):
        sources = max(len(sources_of(graph)) for graph in (part.g, part.h))
        steps = _STEPS * max(map(len, tables)) ** sources
        if len(part.names) == _NODES and (
            found := bounded(_by_any, part, tables, deadline=deadline, steps=steps)
        ):
            return with_constants(direction, part, found)
    return None


def read_tables(path: Path) -> list[list[Outcome]]:
    """Return the tables of a file that has one to a line, with a digit for each node."""
    lines = path.read_text(encoding="ascii").splitlines()
    return [[tuple(map(int, word)) for word in line.split()] for line in lines]


def _by_any(
    direction: Direction, tables: Sequence[Sequence[Outcome]], deadline: Deadline
) -> DirectionAnswer | None:
    g, h = direction.g, direction.h
    for k in sorted(set(map(len, tables))):
        in_g, in_h = (Labellings(graph, range(k), (), deadline) for graph in (g, h))
        for table in (table for table in tables if len(table) == k):
            for order in permutations(range(_NODES)):
                rows = [tuple(row[c] for c in order) for row in table]
                if (
                    in_h.without(_roots(h, rows)) is None
                    or in_g.without(_roots(g, rows)) is not None
                ):
                    continue
                return _settled(direction, rows, deadline)
    return None


def _roots(graph: MDAG, rows: Sequence[Outcome]) -> set[Atom]:
    """Return the atoms that a labelling must avoid: a node differs where its parents do not."""
    return {
        ("confuses", v, i, j)
        for (i, a), (j, b) in combinations(enumerate(rows), 2)
        for v in graph.dag.observed
        if a[v] != b[v] and all(a[u] == b[u] for u, child in graph.arrows if child == v)
    }


def ordered_worlds(graph: MDAG, k: int) -> str:
    """Return `ordered.lp`, with the worlds in which each source of a graph has k values."""
    sources, nodes = sources_of(graph), graph.dag.observed
    grid = Grid(sources, nodes, k)
    facts = [f"seed({grid.diagonal(i)},{i})." for i in range(k)]
    for w in range(grid.size):
        facts.append(f"latest({w},{max(grid.digit(w, s) for s in range(len(sources)))}).")
        facts += [f"sees({w},{v},{grid.cell(w, v)})." for v in nodes]
    return program("comparison/ordered") + "".join(facts)


def _settled(direction: Direction, rows: Sequence[Outcome], deadline: Deadline) -> DirectionAnswer:
    h, k = direction.h, len(rows)
    solver = Solver(ordered_worlds(h, k), options=[f"--const=k={k}"], deadline=deadline)
    barred = filter(None, (solver.literal(*atom) for atom in sorted(_roots(h, rows))))
    atoms = solver.first([-literal for literal in barred])
    assert atoms is not None, "a labelling on fewer hybrids extends to all"
    certificate = SeparatingOrder(
        kind="ordered-support",
        table={"nodes": list(h.names), "rows": [list(row) for row in rows]},
        sources=[list(h.dag.named(fed)) for fed in sources_of(h)],
        gives=[row for _, row in sorted(atoms["gives"])],
    )
    return DirectionAnswer(False, certificate, list(_explained(direction, certificate)))


def _explained(direction: Direction, certificate: SeparatingOrder) -> Iterator[Block]:
    rows, sources = certificate["table"]["rows"], certificate["sources"]
    k, m = len(rows), len(sources)
    odds = 2 ** (m + 2) * m * k ** len(sources_of(direction.g))
    yield f"A classical model in {direction.h_name} makes each outcome far rarer than the last:"
    yield Table(
        ["outcome", *map(spell, direction.names)], [[i, *row] for i, row in enumerate(rows)]
    )
    yield (
        f"The model has one hidden variable for each of: {'; '.join(map(listed, sources))}. Each "
        f"takes the value i, from 1 to {k - 1}, with probability ε^({m + 1}^(i-1)), where "
        f"ε = 1/{odds}, and is otherwise 0. If all equal i they give outcome i, and they never "
        "give an outcome beyond their highest value (--json lists them all)."
    )
    yield (
        f"In {direction.g_name} too, the hidden values behind some of these outcomes would occur "
        "in every combination, and could not give a far rarer outcome. A complete search shows "
        "that the nodes cannot respond in that way. This argument is new in gdag and has not been "
        "peer reviewed."
    )
