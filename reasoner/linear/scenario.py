"""The strategies of a district, and the probabilities that they give.

Take some copies of each source. A *variable* is a node at given values of its parents and given
copies of its sources, and a *strategy* gives every variable a value. A *block* is a cell of a
factor, placed on copies. A *row* is a product of independent blocks, summed over all its
placements. The rows of a classical table are a mixture of the strategies' rows.

With one source and one copy the converse holds too, and the strategies are the vertices of the
classical polytope. With more copies this is inflation (Wolfe, Spekkens and Fritz 2019).
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from gdag.errors import TooLarge
from gdag.reasoner.linear.arrays import Exact, Flags, Integers, Reals
from gdag.reasoner.linear.network import Network, NodeTuple, Part

MAX_ROWS = 20_000

_MAX_ENTRIES = 2_000_000
_MAX_STRIDES = 20_000_000
_MAX_PRODUCTS = 5_000


class Variable(NamedTuple):
    """A node, the position of its parents' values in their grid, and that of its copies."""

    node: int
    setting: int
    copy: int


class Placed(NamedTuple):
    """A part, by its position, on one copy of each source."""

    part: int
    copies: tuple[int, ...]


class Scenario:
    """The linear program of some parts of one district, the whole district first.

    A *table* is a product of blocks at fixed values of their parents. It has an *entry* for each
    outcome of its variables, and each entry counts towards one row, or towards none if a cell
    is not `known`. The cells are numbered part by part, as `Factors` does. Products that are
    `marginals` of others say nothing new, and are left out unless they are asked for.
    """

    def __init__(
        self,
        network: Network,
        parts: Sequence[Part],
        known: Flags | None = None,
        copies: Mapping[int, int] = {},
        marginals: bool = False,
    ) -> None:
        self.network, self.parts, self.deadline = network, parts, network.deadline
        self.copies = [copies.get(s, 1) for s in range(len(network.facets))]
        self.scopes = [network.scope(part.nodes) for part in parts]
        self._starts = np.cumsum([0, *map(network.cells, self.scopes)])
        self.cells = int(self._starts[-1])
        self.products = self._products(marginals)
        self._check_size()
        pieces = [self._pieces(k, known) for k in range(len(parts))]
        tables = [self._tables(blocks, pieces) for blocks in self.products]
        self._number_rows([cells for _, cells in tables])
        self._number_variables([variables for variables, _ in tables])

    def _products(self, marginals: bool) -> list[list[Placed]]:
        """Return the sets of independent blocks that the rules choose."""
        blocks = [
            Placed(k, copies)
            for k, part in enumerate(self.parts)
            for fed in [self.network.sources(part.nodes)]
            for copies in product(*(range(n if s in fed else 1) for s, n in enumerate(self.copies)))
        ]
        if len(blocks) == 1:
            return [blocks]
        if len(blocks) > 300:
            raise TooLarge("an inflation has too many blocks")
        facts = [f"part({k},{v})." for k, part in enumerate(self.parts) for v in part.nodes]
        if marginals:
            facts.append("with_marginals.")
        for b, (k, copies) in enumerate(blocks):
            facts += [
                f"placed({b},{k}).",
                *(f"block_copy({b},{s},{c})." for s, c in enumerate(copies)),
            ]
        models = self.network.models("linear/products", facts, _MAX_PRODUCTS)
        return sorted([blocks[b] for (b,) in sorted(atoms["chosen"])] for atoms in models)

    def _check_size(self) -> None:
        network = self.network
        each = [
            network.cells(part.nodes) * network.cells(self._parents(part.nodes))
            for part in self.parts
        ]
        entries = sum(prod(each[block.part] for block in blocks) for blocks in self.products)
        degree = max(map(len, self.products))
        if entries > _MAX_ENTRIES or (self.cells + 1) ** degree >= 2**63:
            raise TooLarge(f"{entries:,} probabilities are past the limit of {_MAX_ENTRIES:,}")

    def _parents(self, nodes: NodeTuple) -> list[int]:
        return sorted({u for v in nodes for u in self.network.parents[v]})

    def _pieces(self, k: int, known: Flags | None) -> tuple[Integers, Integers]:
        """For each outcome of a part's parents: each node's setting, and each outcome's cell."""
        network, nodes = self.network, self.parts[k].nodes
        parents = self._parents(nodes)
        outer, inner = (_grid(network.shape(some)) for some in (parents, nodes))
        given = dict(zip(parents, outer.T[:, :, None], strict=True))
        shown = dict(zip(nodes, inner.T[:, None, :], strict=True))
        cells = self._starts[k] + network.position(self.scopes[k], given | shown)
        cells = np.broadcast_to(cells, (len(outer), len(inner)))
        fits = np.ones(cells.shape, bool) if known is None else known[cells]
        for v in given.keys() & shown.keys():
            fits &= given[v] == shown[v]
        settings = np.zeros((len(outer), len(nodes)), np.int64)
        for i, v in enumerate(nodes):
            settings[:, i, None] = network.position(network.parents[v], given)
        used = fits.any(1)
        return settings[used], np.where(fits, cells, -1)[used]

    def _tables(
        self, blocks: list[Placed], pieces: list[tuple[Integers, Integers]]
    ) -> tuple[Integers, Integers]:
        """Return each table's variables as triples, and each entry's cells, for one product."""
        self.deadline.check()
        mine = [pieces[block.part] for block in blocks]
        tables, entries = (_grid([cells.shape[axis] for _, cells in mine]) for axis in (0, 1))
        variables = []
        for (k, copies), (settings, _), piece in zip(blocks, mine, tables.T, strict=True):
            for v, setting in zip(self.parts[k].nodes, settings[piece].T, strict=True):
                copy = 0
                for s in self.network.sources([v]):
                    copy = copy * self.copies[s] + copies[s]
                variables.append(self._code(v, setting, copy))
        found = np.full((len(tables), len(entries), max(map(len, self.products))), self.cells)
        for b, (_, cells) in enumerate(mine):
            found[:, :, b] = cells[tables[:, b, None], entries[:, b]]
        return np.stack(variables, 1), found

    def _code(self, node: int, setting: Integers, copy: int) -> Integers:
        return (node * _MAX_ENTRIES + setting) * prod(self.copies) + copy

    def _number_rows(self, groups: list[Integers]) -> None:
        """Give one row to the entries that multiply the same cells. `self.cells` stands for 1."""
        self._product_starts = np.cumsum([0, *(len(g) * g.shape[1] for g in groups)])
        self._entry_cells = np.concatenate([g.reshape(-1, g.shape[2]) for g in groups])
        ordered = np.sort(self._entry_cells)
        known = ordered[:, 0] >= 0
        keys = ordered[known] @ (self.cells + 1) ** np.arange(ordered.shape[1])[::-1]
        _, first, rows, counts = np.unique(keys, True, True, True)
        self.monomials: Integers = ordered[known][first]
        self.placements: Integers = counts
        self.rows = len(first)
        if not 0 < self.rows <= MAX_ROWS:
            raise TooLarge(f"{self.rows:,} probabilities are past the limit of {MAX_ROWS:,}")
        self.entry_rows = np.full(len(known), self.rows)
        self.entry_rows[known] = rows

    def _number_variables(self, groups: list[Integers]) -> None:
        codes = np.unique(np.concatenate([group.ravel() for group in groups]))
        shape = len(self.network.sizes), _MAX_ENTRIES, prod(self.copies)
        self.variables = [
            Variable(*v) for v in np.transpose(np.unravel_index(codes, shape)).tolist()
        ]
        self.sizes = np.array([self.network.sizes[v.node] for v in self.variables])
        self.tables: list[list[int]] = []
        if len(codes) * sum(map(len, groups)) > _MAX_STRIDES:
            raise TooLarge(f"{len(codes):,} settings of the nodes are too many")
        self.strides = np.zeros((len(codes), sum(map(len, groups))))
        lengths = []
        for group in (np.searchsorted(codes, group) for group in groups if len(group)):
            steps = np.cumprod([1, *self.sizes[group[0, ::-1]]])[::-1]
            self.strides[group, len(self.tables) + np.arange(len(group))[:, None]] = steps[1:]
            self.tables += group.tolist()
            lengths += [steps[0]] * len(group)
        self.table_starts = np.cumsum([0, *lengths])

    @cached_property
    def count(self) -> int:
        """The number of strategies."""
        return prod(self.sizes.tolist())

    def all_strategies(self) -> Integers:
        """Return every strategy. Some may give the same rows."""
        return _grid(self.sizes.tolist())

    def entries(self, strategies: Integers) -> Integers:
        """Return the entry that each strategy has in each table."""
        found: Integers = (strategies @ self.strides).astype(np.int64) + self.table_starts[:-1]
        return found

    def columns(self, strategies: Integers) -> Reals:
        """Return, for each strategy, how often it has each row. The numbers are whole."""
        width = self.rows + 1
        rows = (
            self.entry_rows[self.entries(strategies)] + width * np.arange(len(strategies))[:, None]
        )
        counts = np.bincount(rows.ravel(), minlength=width * len(strategies))
        return counts.reshape(-1, width)[:, :-1].astype(float)

    def evaluate(self, cells: Exact) -> Exact:
        """Return the rows, given the value of each cell."""
        found: Exact = np.append(cells, 1)[self.monomials].prod(1) * self.placements.astype(
            cells.dtype
        )
        return found

    @cached_property
    def uniform(self) -> Reals:
        """The value of each cell when all outcomes are equally likely."""
        shares = [1 / self.network.cells(part.nodes) for part in self.parts]
        return np.repeat(shares, np.diff(self._starts))

    def locate(self, cell: int) -> tuple[Part, dict[int, int]]:
        """Return a cell's part, and the position of the value of each node in its scope."""
        k = int(np.searchsorted(self._starts, cell, "right")) - 1
        at = np.unravel_index(cell - self._starts[k], self.network.shape(self.scopes[k]))
        return self.parts[k], dict(zip(self.scopes[k], map(int, at), strict=True))

    def terms(self, coefficients: Integers) -> Iterator[tuple[int, list[tuple[int, NodeTuple]]]]:
        """Yield each placement of each row that is used: its coefficient, cells and copies."""
        weights = np.append(coefficients, 0)[self.entry_rows]
        used = np.flatnonzero(weights)
        owners = np.searchsorted(self._product_starts, used, "right") - 1
        lists = weights[used].tolist(), self._entry_cells[used].tolist(), owners.tolist()
        for weight, cells, owner in zip(*lists, strict=True):
            yield weight, [(c, b.copies) for c, b in zip(cells, self.products[owner], strict=False)]


def _grid(shape: Sequence[int]) -> Integers:
    """Return all the positions in an array of this shape, one to a row."""
    return np.indices(shape).reshape(len(shape), prod(shape)).T
