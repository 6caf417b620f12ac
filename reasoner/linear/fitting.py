"""Fit a model to a district with several sources, from random starts.

The method is Levenberg and Marquardt's, on the square roots of all the model's probabilities.
Several starts run side by side, along the first axis of each array.
"""

from collections.abc import Iterator
from string import ascii_letters
from typing import NamedTuple

import numpy as np

from gdag.errors import TooLarge
from gdag.reasoner.linear.arrays import Flags, Integers, Reals
from gdag.reasoner.linear.factors import Factors

MAX_CELLS = 1_500

_MAX_TERMS = 2_000_000
_TERMS_IN_BATCH = 30_000
_STEPS, _PATIENCE = 300, 12
_TINY = 1e-150


class _Block(NamedTuple):
    """A node or a source: the axes of the worlds that it reads, and each cell's place in it."""

    shape: tuple[int, int, int]
    axes: tuple[int, ...]
    rows: Integers
    spread: Reals
    same_setting: Flags
    same_row: Flags


class Fitted(NamedTuple):
    """The distribution of each source, and each node's table by setting, world and value."""

    sources: list[Reals]
    tables: list[Reals]


class Fit:
    """The least squares problem of one district, when each source has `size` values."""

    def __init__(self, factors: Factors, size: int, allowance: Reals | None) -> None:
        network, self.nodes = factors.network, factors.parts[0].nodes
        self.sources, self.size = network.sources(self.nodes), size
        self.deadline, self.allowance = network.deadline, allowance
        cells = np.flatnonzero(factors.known[: factors.starts[1]])
        terms = len(cells) * size ** len(self.sources)
        if len(cells) > MAX_CELLS:
            raise TooLarge(f"a model is fitted to up to {MAX_CELLS:,} probabilities")
        if terms > _MAX_TERMS or len(self.sources) > 20:
            raise TooLarge("a model with more values for the hidden causes is too large to fit")
        self.batch = int(np.clip(_TERMS_IN_BATCH // (terms + len(cells) ** 2), 1, 12))
        self.target = factors.point[cells]
        weights = (self.target + self.target.mean()) ** -0.5 if allowance is None else 1 / allowance
        self.weights = weights / weights.mean()
        scope = network.scope(self.nodes)
        at = dict(zip(scope, np.unravel_index(cells, network.shape(scope)), strict=True))
        self.blocks = []
        for v in self.nodes:
            axes = tuple(map(self.sources.index, network.sources([v])))
            parents = network.parents[v]
            setting = np.broadcast_to(network.position(parents, at), cells.shape)
            shape = network.cells(parents), network.sizes[v], size ** len(axes)
            rows = setting * network.sizes[v] + at[v]
            spread = (np.arange(shape[0] * shape[1])[:, None] == rows).astype(float)
            same = (setting[:, None] == setting, rows[:, None] == rows)
            self.blocks.append(_Block(shape, axes, rows, spread, *same))
        self._starts = np.cumsum(
            [len(self.sources) * size, *(np.prod(b.shape) for b in self.blocks)]
        )

    def _split(self, x: Reals) -> list[Reals]:
        """Return views of the sources and the tables. Each distribution lies along axis 2."""
        shapes = [(len(self.sources), self.size, 1), *(block.shape for block in self.blocks)]
        ends = zip([0, *self._starts], self._starts, shapes, strict=False)
        return [x[:, start:end].reshape(len(x), *shape) for start, end, shape in ends]

    def _normalised(self, x: Reals) -> Reals:
        parts = [p / np.sqrt((p * p).sum(2, keepdims=True)) for p in self._split(x)]
        return np.hstack([part.reshape(len(x), -1) for part in parts])

    def _terms(self, x: Reals) -> Reals:
        """Return the probability of each cell in each world."""
        sources, *tables = self._split(x * x)
        axes = range(len(self.sources))
        found, left = np.ones(1), set(axes)
        for block, table in zip(self.blocks, tables, strict=True):
            shape = [self.size if k in block.axes else 1 for k in axes]
            table = table.reshape(len(x), -1, *shape)
            for k in left.intersection(block.axes):
                table = table * sources[:, k].reshape(
                    len(x), 1, *(-1 if j == k else 1 for j in axes)
                )
                left.remove(k)
            found = found * table[:, block.rows]
        return found

    def _residual(self, terms: Reals) -> Reals:
        found: Reals = terms.reshape(*terms.shape[:2], -1).sum(2) - self.target
        return found

    def _step(self, x: Reals, terms: Reals, residual: Reals, damping: Reals) -> Reals:
        """Return the next point. The Jacobian is never formed, only its product with itself."""
        (sources, *tables), count, cells = self._split(x), len(x), len(self.target)
        every = list(range(terms.ndim))
        totals = (residual + self.target)[..., None]
        normal = -len(self.sources) * totals * totals.mT
        slopes, marginals = [], dict[int, Reals]()
        for block, table in zip(self.blocks, tables, strict=True):
            kept = [0, 1, *(k + 2 for k in block.axes)]
            mass = _summed(terms, every, kept)
            for k in set(block.axes) - set(marginals):
                marginals[k] = _summed(mass, kept, [0, 1, k + 2])
            mass = mass.reshape(count, cells, -1)
            slopes.append(mass / (table.reshape(count, -1, block.shape[2])[:, block.rows] + _TINY))
            normal += block.same_row * (slopes[-1] @ slopes[-1].mT)
            normal -= block.same_setting * (mass @ mass.mT)
        shares = np.concatenate([marginals[k] for k in sorted(marginals)], 2)
        shares /= sources.reshape(count, 1, -1) + _TINY
        normal += shares @ shares.mT
        normal[:, range(cells), range(cells)] += damping[:, None] / self.weights**2
        pull = np.linalg.solve(normal, residual[..., None]) / 2
        moves = [(pull * shares).sum(1)]
        moves += [b.spread @ (pull * slope) for b, slope in zip(self.blocks, slopes, strict=True)]
        parts = []
        for part, move in zip([sources, *tables], moves, strict=True):
            move = move.reshape(part.shape)
            part = part - move + part * (move * part).sum(2, keepdims=True)
            parts.append((part / np.sqrt((part * part).sum(2, keepdims=True))).reshape(count, -1))
        return np.hstack(parts)

    def descend(self, x: Reals) -> Iterator[Reals]:
        """Yield each start that reaches the table, and drop those that stall or break down."""
        x = self._normalised(x)
        terms = self._terms(x)
        residual = self._residual(terms)
        costs = ((residual * self.weights) ** 2).sum(1)
        damping, before = np.full(len(x), 1e-3), costs.copy()
        for step in range(1, _STEPS + 1):
            self.deadline.check()
            try:
                trial = self._step(x, terms, residual, damping + 1e-15)
            except np.linalg.LinAlgError:
                yield from x[self._close(residual, 1e-8, 0.9)]
                return
            new_terms = self._terms(trial)
            new_residual = self._residual(new_terms)
            new_costs = ((new_residual * self.weights) ** 2).sum(1)
            better = new_costs < costs
            x[better], terms[better] = trial[better], new_terms[better]
            residual[better], costs[better] = new_residual[better], new_costs[better]
            damping *= np.where(better, 1 / 4, 5)
            going = ~self._close(residual, 1e-14, 0.2)
            if step % _PATIENCE == 0:
                going &= (costs < 0.8 * before) & (step < _STEPS)
                before = costs.copy()
            if not going.all():
                yield from x[~going & self._close(residual, 1e-8, 0.9)]
                if not going.any():
                    return
                x, terms, residual = x[going], terms[going], residual[going]
                costs, damping, before = costs[going], damping[going], before[going]

    def _close(self, residual: Reals, error: float, share: float) -> Flags:
        allowed = error if self.allowance is None else share * self.allowance
        return np.asarray((abs(residual) <= allowed).all(1))

    def starts(self, rng: np.random.Generator) -> Reals:
        """Return one batch of random points."""
        x = rng.normal(size=(self.batch, self._starts[-1]))
        x[:, : self._starts[0]] = 1 + 0.2 * x[:, : self._starts[0]]
        return x

    def fitted(self, x: Reals) -> Fitted:
        """Return the probabilities at one point."""
        sources, *tables = self._split((x * x)[None])
        return Fitted(list(sources[0, :, :, 0]), [table[0].mT for table in tables])


def _summed(array: Reals, axes: list[int], kept: list[int]) -> Reals:
    """Sum over the other axes, which `einsum` does several times faster than `sum`."""
    before, after = ("".join(ascii_letters[k] for k in some) for some in (axes, kept))
    found: Reals = np.einsum(f"{before}->{after}", array)
    return found
