"""Make a fitted model exact, one node at a time.

With the sources and the earlier nodes fixed in fractions, the factor of the nodes so far is
linear in the next node's table. A small exact correction of that table then matches it.
"""

from contextlib import suppress
from functools import cached_property, reduce
from math import gcd

import numpy as np

from gdag.errors import Inexact
from gdag.reasoner.linear.arrays import Exact, Integers, Reals
from gdag.reasoner.linear.exact import common_denominator, independent_rows, solve
from gdag.reasoner.linear.factors import Factors, Marginal
from gdag.reasoner.linear.fitting import Fitted
from gdag.reasoner.linear.model import Mechanisms, Shares
from gdag.reasoner.linear.network import NodeTuple, Part

# Coarse fractions give a shorter certificate, and turn small probabilities into exact zeros.
_DENOMINATORS = (12, 360, 2**13, 2**20, 2**32)


class Corrector:
    """The nodes of a district, with those that have most sources last, and their factors."""

    def __init__(self, marginal: Marginal, district: NodeTuple) -> None:
        self.network = network = marginal.network
        self.district, self.sources = district, network.sources(district)
        self.order: list[int] = []
        while left := [v for v in district if v not in self.order]:
            ready = (v for v in left if network.ancestors[v].isdisjoint(left))
            self.order.append(min(ready, key=lambda v: len(network.sources([v]))))
        self._marginal = marginal

    @cached_property
    def _factors(self) -> list[Factors]:
        district, marginal = self.district, self._marginal
        firsts = [tuple(sorted(self.order[:n])) for n in range(1, len(district) + 1)]
        return [Factors(marginal, [Part(s)]) for s in firsts]

    def rounded(self, fitted: Fitted, denominator: int) -> Mechanisms:
        """Return the fit in fractions, uncorrected."""
        sources = zip(self.sources, fitted.sources, strict=True)
        tables = zip(self.district, fitted.tables, strict=True)
        return Mechanisms(
            {s: Shares.near(chances, denominator) for s, chances in sources},
            {v: Shares.near(chances, denominator) for v, chances in tables},
        )

    def exact(self, fitted: Fitted) -> Mechanisms | None:
        """Return a model near the fit that gives exactly the known cells, if one is found."""
        for denominator in _DENOMINATORS:
            model = self.rounded(fitted, denominator)
            if any(part.numerators.min() < 0 for side in model for part in side.values()):
                continue
            with suppress(Inexact, np.linalg.LinAlgError):
                # A rehearsal in floating point spares the long fractions of a hopeless case.
                for exactly in (False, True):
                    trial = Mechanisms(model.sources, dict(model.tables))
                    for n, v in enumerate(self.order):
                        trial.tables[v] = self._corrected(trial, n, exactly)
                return trial
        return None

    def _corrected(self, model: Mechanisms, n: int, exactly: bool) -> Shares:
        """Return the table of node number n, with some probability moved within its rows."""
        factors, table, deadline = (
            self._factors[n],
            model.tables[self.order[n]],
            self.network.deadline,
        )
        cells = np.flatnonzero(factors.known)
        settings, values = self._places(factors, cells, self.order[n])
        reach = self._reach(model, n, cells, exactly)
        weights, chances = reach.floats, table.floats
        # A move takes from the likeliest value of a row, and gives to another that is possible.
        tops = chances.argmax(2)
        where = np.nonzero((chances > 0) & (np.arange(chances.shape[2]) != tops[..., None]))
        setting, world, value = (axis[:, None] for axis in where)
        signs = (setting == settings) * ((value == values) * 1 - (tops[setting, world] == values))
        moves = signs * weights.T[where[1]] / np.maximum(weights.max(1), 1e-300)
        picked = independent_rows(moves * chances[where][:, None], deadline)
        rows = independent_rows(moves[picked].T, deadline)
        if len(rows) < len(picked):
            raise Inexact
        if exactly:
            goal, scale = common_denominator(
                factors.values[cells] * reach.denominator * table.denominator
            )
            target, whole = np.array(goal, object), table.numerators * scale
        else:
            target, whole, scale = factors.point[cells], chances, 1
        matrix = (signs[picked] * reach.numerators.T[where[1][picked]]).T

        def miss(table: Exact, unit: int) -> Exact:
            found: Exact = target * unit - (reach.numerators * table[settings, :, values]).sum(1)
            return found

        if exactly:
            amounts, unit = solve(matrix[rows], miss(whole, 1)[rows], deadline)
        else:
            amounts, unit = np.linalg.solve(matrix[rows], miss(whole, 1)[rows]), 1
        whole = whole * unit
        for k, amount in zip(picked, amounts, strict=True):
            row = where[0][k], where[1][k]
            whole[row][where[2][k]] += amount
            whole[row][tops[row]] -= amount
        slack = 0 if exactly else 1e-12
        if whole.min() < -slack or abs(miss(whole, unit)).max() > slack:
            raise Inexact
        if not exactly:
            return Shares(np.maximum(whole, 0), 1)
        denominator = table.denominator * scale * unit
        common = reduce(gcd, whole.ravel().tolist(), denominator)
        return Shares(whole // common, denominator // common)

    def _places(self, factors: Factors, cells: Integers, v: int) -> tuple[Integers, Integers]:
        """Return the setting and the value that a node has in each cell."""
        network = self.network
        scope = network.scope(factors.parts[0].nodes)
        at = dict(zip(scope, np.unravel_index(cells, network.shape(scope)), strict=True))
        return np.broadcast_to(network.position(network.parents[v], at), cells.shape), at[v]

    def _reach(self, model: Mechanisms, n: int, cells: Integers, exactly: bool) -> Shares:
        """For each cell: the probability of the earlier nodes, and of each world of node n."""
        network, size = self.network, len(model.sources[self.sources[0]].numerators)

        def spread(shares: Exact | Reals, fed: NodeTuple) -> Exact:
            return shares.reshape(-1, *(size if s in fed else 1 for s in self.sources))

        def numbers(shares: Shares) -> Shares:
            return shares if exactly else Shares(shares.floats, 1)

        found, denominator = np.ones((len(cells), *[1] * len(self.sources)), int), 1
        for s in self.sources:
            tops, bottom = numbers(model.sources[s])
            found, denominator = found * spread(tops, (s,)), denominator * bottom
        for v in self.order[:n]:
            network.deadline.check()
            (tops, bottom), (setting, value) = (
                numbers(model.tables[v]),
                self._places(self._factors[n], cells, v),
            )
            found = found * spread(tops[setting, :, value], network.sources([v]))
            denominator *= bottom
        fed = network.sources([self.order[n]])
        others = tuple(k + 1 for k, s in enumerate(self.sources) if s not in fed)
        return Shares(found.sum(others).reshape(len(cells), -1), denominator)
