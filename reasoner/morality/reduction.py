"""Verma and Pearl's reduction from 3-SAT to morality (Theorem 6.1).

The graph of a formula with n variables and t clauses has 32n + 22t + 8 nodes, and is moral
exactly when the formula is satisfiable. Nodes have the paper's names: `v2_8` and `not_v2_8`
are node 8 of the two literals of variable 2, `F3_0` is node 0 of clause 3, and `S0` to `S7`
are the auxiliary nodes. The figures are as redrawn by Li, Korb and Allison.

>>> from gdag import moral
>>> graph = reduce([[1, 2], [-1], [1, -2, 3]])
>>> len(graph.nodes), graph.decode(moral(graph)).values
(170, {1: False, 2: True, 3: True})
"""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Any

from gdag.dsl.diagram import Diagram, check_size
from gdag.dsl.formats import read_spec
from gdag.errors import BugError, InputError, Place
from gdag.files import StrPath, display_name, read_text
from gdag.reasoner.core.confirm import Rejected, confirm
from gdag.reasoner.core.result import Json, Result
from gdag.reasoner.display.blocks import Block, Lines
from gdag.reasoner.morality.dimacs import Formula, formula_of, parse_dimacs
from gdag.reasoner.morality.question import Arrow, MoralQuestion, as_lists
from gdag.reasoner.morality.result import Morality
from gdag.reasoner.structure.projection import Undirected

# Each figure is a list of paths that together hold its edges.
_LITERAL = [
    (2, 0, 1, 2, 3, 4, 2),
    (4, 6, 5, 3),
    (5, 12, 10, 13, 12),
    (10, 7, 8, 10, 11, 8, 9, 11, 14, 13),
    (14, 15),
]
_CLAUSE = [
    (0, 3, 6, 7, 3),
    (1, 4, 8, 9, 4),
    (2, 5, 10, 11, 5),
    (7, 13, 12, 6),
    (9, 15, 14, 8),
    (11, 17, 16, 10),
    (12, 18, 19, 14),
    (16, 20, 18, 21, 19, 20, 21),
]
_AUXILIARY = [(1, 0, 2, 1, 3, 4, 2), (5, 6, 7)]


@dataclass(frozen=True)
class Assignment(Result):
    """A truth value for each variable. It is checked to satisfy the formula."""

    values: dict[int, bool]

    def to_json(self) -> Json:
        return {"assignment": [i if true else -i for i, true in self.values.items()]}

    def blocks(self) -> Iterator[Block]:
        literals = " ".join(map(str, [*self.to_json()["assignment"], 0]))
        yield Lines(["s SATISFIABLE", f"v {literals}"])


@dataclass(frozen=True)
class Reduction(Undirected):
    """The graph of a formula."""

    formula: Formula

    def decode(self, dag: Morality | Diagram | StrPath) -> Assignment:
        """Return the satisfying assignment in a DAG whose moral graph this is.

        The DAG is a graph, an answer of `moral`, or a file that holds either.
        """
        arrows, refusal = _arrows(dag), "there is no assignment to read for this formula"
        if arrows is None:
            raise InputError(f"{refusal}: the answer holds no DAG")
        try:
            confirm(MoralQuestion(self.graph, (), ()).claim(arrows))
        except Rejected as fault:
            raise InputError(f"{refusal}: {fault.reason}") from None
        present, variables = set(map(tuple, arrows)), range(1, self.formula.variables + 1)
        values = {i: (f"{_literal(i)}8", f"{_literal(-i)}8") in present for i in variables}
        for clause in self.formula.clauses:
            if not any(values[abs(x)] == (x > 0) for x in clause):
                raise BugError(f"a DAG of {self.formula} gives values that fail {clause}")
        return Assignment(values)


def reduce(source: StrPath | Iterable[Iterable[int]]) -> Reduction:
    """Return the graph of a DIMACS file ("-" for standard input), or of a list of clauses."""
    place = None
    if isinstance(source, str | os.PathLike):
        place = Place(display_name(source))
        formula = parse_dimacs(read_text(source), place.file)
    else:
        formula = formula_of(source)
    n, t = formula.variables, len(formula.clauses)
    if not n:
        raise InputError("the formula has no variables", place)
    check_size(32 * n + 22 * t + 8, 0, place)
    cliques = {x: [f"{_literal(x)}15"] for i in range(1, n + 1) for x in (i, -i)}
    for j, clause in enumerate(formula.clauses, 1):
        for k in range(3):  # A short clause repeats its literals.
            cliques[clause[k % len(clause)]].append(f"F{j}_{k}")
    edges = list(_gadgets(n, t))
    check_size(0, len(edges) + sum(len(c) * (len(c) - 1) // 2 for c in cliques.values()), place)
    edges += [edge for clique in cliques.values() for edge in combinations(clique, 2)]
    graph = Diagram((), [(a, "--", b) for a, b in edges])
    title = f"moral exactly if the formula is satisfiable; variables: {n}, clauses: {t}"
    return Reduction(title, graph.nodes, tuple((a, b) for a, _, b in graph.edges), formula)


def _arrows(dag: Morality | Diagram | StrPath) -> Any:
    """Return what a user gave as the arrows, in JSON's form and not yet checked."""
    if isinstance(dag, str | os.PathLike):
        text = read_text(dag)
        with suppress(ValueError, RecursionError):
            answer = json.loads(text)
            if isinstance(answer, dict) and "dag" in answer:
                return answer["dag"]
        dag = read_spec(text, display_name(dag)).graph
    if isinstance(dag, Morality):
        return None if dag.dag is None else as_lists(dag.dag)
    return [[dag.dag.names[u], dag.dag.names[v]] for u, v in dag.dag.edges]


def _literal(x: int) -> str:
    return f"v{x}_" if x > 0 else f"not_v{-x}_"


def _gadgets(n: int, t: int) -> Iterator[Arrow]:
    yield from _figure(_AUXILIARY, "S")
    previous = "S0"
    for i in range(1, n + 1):
        true, false = _literal(i), _literal(-i)
        yield from _figure(_LITERAL, true)
        yield from _figure(_LITERAL, false)
        yield from ((previous, f"{true}0"), (f"{true}1", f"{false}1"), (f"{true}8", f"{false}8"))
        previous = f"{false}0"
    yield previous, "S5"
    for j in range(1, t + 1):
        yield from _figure(_CLAUSE, f"F{j}_")
        yield "S7", f"F{j}_21"


def _figure(paths: Iterable[Iterable[int]], prefix: str) -> Iterator[Arrow]:
    return ((f"{prefix}{a}", f"{prefix}{b}") for path in paths for a, b in pairwise(path))
