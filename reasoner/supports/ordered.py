"""Search for an ordered support: rows, each far rarer than the last, that have no labelling.

One solver proposes a table, and another labels its hybrids. A labelling fits many other tables
too, and all of those are then ruled out.

>>> from gdag import load
>>> from gdag.deadline import NEVER
>>> find_ordered_support(load("triangle").dag, 2, NEVER)
[(0, 0, 0), (1, 1, 1)]
"""

from collections.abc import Collection, Sequence
from itertools import chain, product
from typing import Any

from clingo import Symbol

from gdag.asp.children import bounded
from gdag.asp.criterion import criterion_named
from gdag.asp.rules import program
from gdag.asp.solver import Atoms, Solver
from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.facts import numbered_facts
from gdag.errors import TooLarge
from gdag.reasoner.structure.mdag import MDAG
from gdag.reasoner.structure.projection import mdag

MAX_HYBRIDS = 50_000

# About this many rules are grounded for each hybrid.
_STEPS = 30
# Deciding shown atoms false first gives a labelling that fits as many tables as it can.
_MINIMAL = ("--heuristic=Domain", "--dom-mod=false,show")

Atom = tuple[Any, ...]
"""A predicate's name, and then its arguments."""


def sources_of(graph: MDAG) -> list[tuple[int, ...]]:
    """Return what each source feeds: the facets, and then the noise of each node in none."""
    alone = set(range(len(graph.names))).difference(*graph.facets)
    return [*graph.facets, *((v,) for v in sorted(alone))]


class Labellings:
    """`labelling.lp`, for all tables on one graph that have these levels and marked rows.

    Suppose that row 1 is unmarked and alone in its level. On the way from row 0's world to row 1's,
    a source at a time, some step changes the row, and the worlds at its ends serve as well as those
    two did. So rows 0 and 1 can share all sources but one, which leaves far fewer hybrids.
    """

    def __init__(
        self, graph: MDAG, levels: Sequence[int], marked: Collection[int], deadline: Deadline
    ) -> None:
        self.nodes, self.sources = range(len(graph.names)), sources_of(graph)
        self.levels, self.marked, self.deadline = levels, marked, deadline
        if len(levels) ** len(self.sources) > MAX_HYBRIDS:
            raise TooLarge
        self._grounded: dict[int | None, tuple[Solver, dict[Atom, int]]] = {}

    def without(self, barred: Collection[Atom]) -> list[Atom] | None:
        """Return the atoms of a labelling that has none of these, or None if there is none."""
        steps: Sequence[int | None] = [None]
        if self.levels.count(1) == 1 and 1 not in self.marked:
            roots = {v for v in self.nodes if ("confuses", v, 0, 1) in barred}
            steps = [s for s, fed in enumerate(self.sources) if roots <= {*fed}]
        for step in steps:
            if step not in self._grounded:
                self._grounded[step] = self._ground(step)
            solver, literals = self._grounded[step]
            found = solver.first([-literals[atom] for atom in sorted(barred) if atom in literals])
            if found is not None:
                return [(name, *arguments) for name in found for arguments in found[name]]
        return None

    def _ground(self, step: int | None) -> tuple[Solver, dict[Atom, int]]:
        """Ground the hybrids that take no source but `step` from row 1, or if it is None, all."""
        rows, sources = range(len(self.levels)), range(len(self.sources))
        facts = [f"level({i},{self.levels[i]})." for i in rows]
        facts += [f"marked({i})." for i in self.marked]
        facts += [f"shares({s})." for s in sources if step not in (s, None)]
        options = ([i for i in rows if i != 1 or step in (s, None)] for s in sources)
        cells: dict[tuple[int, ...], int] = {}
        for h, hybrid in enumerate(product(*options)):
            facts += [f"takes({h},{s},{i})." for s, i in enumerate(hybrid)]
            for v in self.nodes:
                seen = tuple([i for i, fed in zip(hybrid, self.sources, strict=True) if v in fed])
                facts.append(f"sees({h},{v},{cells.setdefault(seen, len(cells))}).")
        texts = program("supports/labelling"), "".join(facts)
        constant = f"--const=k={len(rows)}"
        solver = Solver(*texts, options=[*_MINIMAL, constant], deadline=self.deadline)
        atoms = solver.control.symbolic_atoms
        shown = chain(atoms.by_signature("confuses", 3), atoms.by_signature("relies", 2))
        return solver, {_atom(found.symbol): found.literal for found in shown if found.literal}


def _atom(symbol: Symbol) -> Atom:
    return symbol.name, *(argument.number for argument in symbol.arguments)


def unlabelled(proposer: Solver, labellings: Labellings) -> Atoms | None:
    """Return a proposal that has no labelling. Its atoms `bars(Atom)` say what one must avoid."""
    possible = proposer.control.symbolic_atoms.by_signature("bars", 1)
    bars = {_atom(found.symbol.arguments[0]): found.literal for found in possible}
    while (proposal := proposer.first()) is not None:
        labelling = labellings.without({tuple(atom) for (atom,) in proposal["bars"]})
        if labelling is None:
            return proposal
        # The next table must bar something that this labelling does.
        with proposer.control.backend() as backend:
            backend.add_rule([], [-bars[atom] for atom in labelling if bars.get(atom)])
    return None


def find_ordered_support(dag: GDAG, rows: int, deadline: Deadline) -> list[tuple[int, ...]] | None:
    """Return the fewest rows, up to this many, that are in I and have no labelling, or None."""
    graph = mdag(dag)
    for k in range(2, rows + 1) if graph.facets else ():
        steps = _STEPS * k ** len(sources_of(graph))
        if found := bounded(_with_rows, dag, graph, k, deadline=deadline, steps=steps):
            return found
    return None


def _with_rows(dag: GDAG, graph: MDAG, k: int, deadline: Deadline) -> list[tuple[int, ...]] | None:
    texts = criterion_named("ordered-support").program(), numbered_facts(dag)
    proposer = Solver(*texts, options=["--heuristic=Domain", f"--const=k={k}"], deadline=deadline)
    if not proposer.satisfiable():
        return None
    if (found := unlabelled(proposer, Labellings(graph, range(k), (), deadline))) is None:
        return None
    # A node shows the number of the first row in which it has that value.
    first = {(v, j): i for v, i, j in sorted(found["same"], reverse=True)}
    return [tuple(first[v, j] for v in dag.observed) for j in range(k)]
