"""The classical polytope of a district with one source, its relabellings, and its facets in words.

A *cell* gives a value to each node of the district and to each of their parents. A *vertex* marks
the cells that one deterministic strategy produces.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import product
from math import gcd, log2

import numpy as np
from flint import fmpz_mat

from gdag.dsl.names import listed
from gdag.errors import BugError, LimitError
from gdag.reasoner.core.linear import Program, lowest_terms
from gdag.reasoner.inequalities.polytope import FacetClass
from gdag.reasoner.inequalities.result import Equality, ListedClass
from gdag.reasoner.linear.arrays import Exact, Integers
from gdag.reasoner.linear.famous import famous
from gdag.reasoner.linear.network import Network, NodeTuple, Part
from gdag.reasoner.linear.scenario import Scenario
from gdag.reasoner.linear.writing import RowInequality, Writer, both_ways, write
from gdag.reasoner.structure.mdag import MDAG
from gdag.reasoner.structure.symmetries import orbit, symmetries

MAX_CELLS = 512
MAX_STRATEGIES = 2**14

_MOST_FORMS = 1_000


class DistrictPolytope:
    """`points` are the vertices in independent coordinates, and `moves` permute them."""

    def __init__(self, network: Network, nodes: NodeTuple) -> None:
        self.network, self.nodes, self.scope = network, nodes, network.scope(nodes)
        self._refuse_if_large()
        self.scenario = scenario = Scenario(network, [Part(nodes)])
        self.vertices = np.unique(
            scenario.columns(scenario.all_strategies()).astype(np.int8), axis=0
        )
        network.deadline.check()
        # The rows of the Gram matrix span what the vertices do. Floats count these exactly.
        whole = np.column_stack([np.ones(len(self.vertices)), self.vertices])
        reduced, _, rank = fmpz_mat((whole.T @ whole).astype(int).tolist()).rref()
        rows = [list(map(int, row)) for row in reduced.tolist()[:rank]]
        self._span = np.array([np.array(row, object) // gcd(*row) for row in rows])
        self._free = (self._span != 0).argmax(1)
        self.points: Integers = whole[:, self._free].astype(np.int64)
        self._cell_moves, self.moves = self._relabellings()

    def _refuse_if_large(self) -> None:
        network = self.network
        names = listed([network.names[v] for v in self.nodes])
        if network.cells(self.scope) > MAX_CELLS:
            raise LimitError(
                f"{names}, with their parents, are past the limit of {MAX_CELLS} "
                "combinations of values"
            )
        bits = sum(network.cells(network.parents[v]) * log2(network.sizes[v]) for v in self.nodes)
        if bits > log2(MAX_STRATEGIES):
            raise LimitError(
                f"{names} are past the limit of {MAX_STRATEGIES:,} ways to depend on their "
                "parents; `check` tests a table of this size"
            )

    def _relabellings(self) -> tuple[list[Integers], Integers]:
        """Return the changes of cells that take vertices to vertices, and what they do to those."""
        grid = np.indices(self.network.shape(self.scope)).reshape(len(self.scope), -1)
        number = {vertex.tobytes(): k for k, vertex in enumerate(self.vertices)}
        kept, moves = [], []
        for changed in self._changes(dict(zip(self.scope, grid, strict=True))):
            self.network.deadline.check()
            move = np.ravel_multi_index(
                [changed[v] for v in self.scope], self.network.shape(self.scope)
            )
            image = [number.get(row.tobytes(), -1) for row in self.vertices[:, move]]
            if min(image) >= 0:
                kept.append(move)
                moves.append(image)
        return kept, np.array(moves, np.int64).reshape(-1, len(number))

    def _changes(self, at: dict[int, Integers]) -> Iterator[dict[int, Integers]]:
        """Yield the cells with two values swapped, always or at one setting, or nodes swapped."""
        network = self.network
        for v in self.scope:
            places = [np.ones(len(at[v]), bool)]
            if v in self.nodes and network.parents[v]:
                setting = np.ravel_multi_index(
                    [at[u] for u in network.parents[v]], network.shape(network.parents[v])
                )
                places += [setting == k for k in range(network.cells(network.parents[v]))]
            for place, a in product(places, range(network.sizes[v] - 1)):
                swapped = place & ((at[v] == a) | (at[v] == a + 1))
                yield at | {v: np.where(swapped, 2 * a + 1 - at[v], at[v])}
        new = {v: i for i, v in enumerate(self.scope)}
        arrows = [(new[u], new[v]) for v in self.nodes for u in network.parents[v]]
        local = MDAG.of(map(str, self.scope), arrows, [[new[v] for v in self.nodes]])
        for image in symmetries(local, network.shape(self.scope), network.deadline):
            yield {v: at[self.scope[i]] for v, i in zip(self.scope, image, strict=True)}

    def listed(self, facet: FacetClass) -> ListedClass:
        """Return a class by its simplest member, with its name if it has one."""
        on = self.vertices[facet.tight]
        if len(never := np.flatnonzero(self.vertices.any(0) & ~on.any(0))):
            alone = np.bincount(never[:1], minlength=on.shape[1])
            cell = int(self._earliest(alone).argmax())

            def positive(writer: Writer) -> str:
                at_least = r"\geq" if writer.latex else ">="
                return f"{writer.factor(*self.scenario.locate(cell))} {at_least} 0"

            return ListedClass(*both_ways(self.network, positive), facet.size, "positivity")
        if known := self._named(on):
            known = self._usual(known)
            usual = known.written
            assert usual
            # One that is usually written in correlators is given in probabilities too.
            slack = np.append(known.bound, -known.coefficients)
            plain = self._shortest(slack) if usual.legend else known._replace(written=None)
            text, latex, *_ = write(self.scenario, plain)
            return ListedClass(text, latex, facet.size, usual.name, usual if usual.legend else None)
        slack = np.zeros(self._span.shape[1], object)
        slack[self._free] = facet.normal
        coefficients, bound, _ = self._shortest(slack)
        text, latex, *_ = write(self.scenario, RowInequality(self._earliest(coefficients), bound))
        return ListedClass(text, latex, facet.size)

    def _named(self, on: Exact) -> RowInequality | None:
        """Return the named inequality that is tight on a facet's vertices, if there is one."""
        found = famous(self.scenario, on.mean(0))
        return next((k for k in found if (on @ k.coefficients == k.bound).all()), None)

    def _usual(self, known: RowInequality) -> RowInequality:
        """Return the relabelling of a named inequality that uses the first values."""

        def relabelled(form: bytes) -> list[bytes]:
            self.network.deadline.check()
            return [row.tobytes() for row in np.frombuffer(form, np.int8)[moves]]

        moves = np.array(self._cell_moves)
        forms = orbit(known.coefficients.astype(np.int8).tobytes(), relabelled, _MOST_FORMS)
        rows = np.frombuffer(b"".join(forms), np.int8).reshape(len(forms), -1)
        best = rows[np.lexsort(np.hstack([abs(rows), rows]).T[::-1])[-1]].astype(np.int64)
        return self._named(self.vertices[self.vertices @ best == known.bound]) or known

    def _shortest(self, slack: Exact) -> RowInequality:
        """Return the inequality with the least coefficients that has this slack on the vertices."""
        target = {row: int(entry) for row, entry in enumerate(self._span @ slack) if entry}
        solution, width = self._program.solve(target), len(slack)
        if solution is None:
            raise BugError("a facet is no sum of probabilities")
        found = np.zeros(width, np.int64)
        for k, weight in lowest_terms(solution).items():
            found[k % width] += weight if k < width else -weight
        return RowInequality(-found[1:], int(found[0]))

    @cached_property
    def _program(self) -> Program:
        # Between equally short forms, prefer terms that are added on the left, and a small bound.
        cells = self._span.shape[1] - 1
        costs = [1e-4, *[1.001] * cells, 1e-4, *[1.0] * cells]
        columns = [
            {row: sign * entry for row, entry in enumerate(column) if entry}
            for sign in (1, -1)
            for column in self._span.T.tolist()
        ]
        return Program(columns, costs, self.network.deadline)

    def _earliest(self, coefficients: Integers) -> Integers:
        """Relabel an inequality for as long as that moves its terms to earlier cells."""

        def lateness(candidate: Integers) -> list[int]:
            return list(map(int, [*np.flatnonzero(candidate > 0), *np.flatnonzero(candidate < 0)]))

        while True:
            best = min([coefficients, *(coefficients[m] for m in self._cell_moves)], key=lateness)
            if best is coefficients:
                return best
            coefficients = best

    def equalities(self) -> Iterator[Equality]:
        """Yield the sums of the factor that lose a parent which no smaller sum loses."""
        network, names = self.network, self.network.names

        def smaller(kept: NodeTuple) -> list[NodeTuple]:
            sinks = [v for v in kept if not any(v in network.parents[w] for w in kept)]
            return [tuple(u for u in kept if u != v) for v in sinks if len(kept) > 1]

        sets, outside = orbit(self.nodes, smaller), set(self.scope) - set(self.nodes)
        lost = {kept: outside - set(network.scope(kept)) for kept in sets}
        factor = Writer(network, False).factor(Part(self.nodes), {}, frozenset(self.scope))
        for kept in sets:
            # Probabilities after the last kept node sum to 1, whatever they are given.
            left = [
                given for run, given in network.conditionals(self.nodes) if set(run) & set(kept)
            ]
            new = lost[kept].difference(*(lost[s] for s in sets if set(s) > set(kept)))
            if new := new.intersection(left[-1]):
                summed = tuple(names[v] for v in self.nodes if v not in kept)
                yield Equality(factor, summed, tuple(names[v] for v in sorted(new)))
