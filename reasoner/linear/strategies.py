"""Find the strategies that score most in a weighted sum of rows."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from gdag.errors import TooLarge
from gdag.reasoner.linear.arrays import Integers, Reals
from gdag.reasoner.linear.elimination import Tables, elimination_order, maximise
from gdag.reasoner.linear.scenario import Scenario

# Up to so many entries, all strategies are listed.
_LISTED = 300_000
_STARTS = 100
_SWEEPS = 6


class _Colour(NamedTuple):
    """Variables of one size that share no table, and so can be improved together."""

    variables: Integers
    size: int
    tables: Integers
    owners: Integers
    strides: Integers
    totals: Reals


class Strategies:
    """All strategies are listed if they are few. If not, climbing and elimination find them."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.rng = scenario, np.random.default_rng(0)
        self._keys = np.append(self.rng.integers(0, 2**40, scenario.rows), 0)[scenario.entry_rows]
        self.listed: Integers | None = None
        if scenario.count * len(scenario.tables) <= _LISTED and len(scenario.sizes) < 32:
            self.listed = self.distinct(scenario.all_strategies())
            self._listed_rows = scenario.entry_rows[scenario.entries(self.listed)]

    def random(self, count: int) -> Integers:
        """Return some strategies."""
        return self.rng.integers(0, self.scenario.sizes, (count, len(self.scenario.sizes)))

    def distinct(self, strategies: Integers) -> Integers:
        """Keep the first of the strategies that have equal rows, as all do in one orbit."""
        keys = self._keys[self.scenario.entries(strategies)].sum(1)
        return strategies[np.sort(np.unique(keys, return_index=True)[1])]

    def good(self, weights: Reals, starts: Integers, enough: float) -> tuple[Integers, Reals]:
        """Return strategies and their scores, best first. The first beats `enough` if any does."""
        if self.listed is not None:
            found, scores = self.listed, np.append(weights, 0)[self._listed_rows].sum(1)
        else:
            found, scores = self.climb(
                weights, np.vstack([starts[-_STARTS:], self.random(_STARTS)])
            )
            if scores.max() <= enough:
                best, top = self.climb(weights, self.best(weights)[1][None])
                found, scores = np.vstack([best, found]), np.append(top, scores)
        order = np.argsort(-scores, kind="stable")[:1000]
        return found[order], scores[order]

    def best(self, weights: Reals) -> tuple[float, Integers]:
        """Return the highest score and a strategy that has it."""
        if self.listed is not None:
            scores = np.append(weights, 0)[self._listed_rows].sum(1)
            return float(scores.max()), self.listed[scores.argmax()]
        scenario, tables = self.scenario, Tables()
        entries, starts = np.append(weights, 0.0)[scenario.entry_rows], scenario.table_starts
        for t in np.flatnonzero(np.add.reduceat(np.abs(entries), starts[:-1])).tolist():
            scope, shape, axes = self._layouts[t]
            table = entries[starts[t] : starts[t + 1]].reshape(shape).transpose(axes)
            tables[scope] = tables[scope] + table if scope in tables else table
        sizes = scenario.sizes.tolist()
        order = self._order or elimination_order(tables, sizes)
        return maximise(tables, order, sizes, scenario.deadline)

    @cached_property
    def _layouts(self) -> list[tuple[tuple[int, ...], list[int], list[int]]]:
        sizes = self.scenario.sizes.tolist()
        varying = ([x for x in table if sizes[x] > 1] for table in self.scenario.tables)
        return [
            (tuple(sorted(t)), [sizes[x] for x in t], sorted(range(len(t)), key=t.__getitem__))
            for t in varying
        ]

    @cached_property
    def _order(self) -> list[int] | None:
        """An order for any weights. If there is none, weights that are mostly 0 may have one."""
        try:
            return elimination_order(
                [scope for scope, _, _ in self._layouts], self.scenario.sizes.tolist()
            )
        except TooLarge:
            return None

    def climb(self, weights: Reals, starts: Integers) -> tuple[Integers, Reals]:
        """Improve many strategies at once, until no change of one variable helps."""
        scenario = self.scenario
        gains = np.append(weights, 0.0)[scenario.entry_rows]
        values, entries = starts.T.copy(), scenario.entries(starts).T.copy()
        scores = gains[entries].sum(0)
        for _ in range(_SWEEPS):
            scenario.deadline.check()
            for k in self.rng.permutation(len(self._colours)):
                variables, size, tables, owners, strides, totals = self._colours[k]
                base = entries[tables] - values[variables[owners]] * strides
                choice = np.argmax([totals @ gains[base + a * strides] for a in range(size)], 0)
                values[variables], entries[tables] = choice, base + choice[owners] * strides
            before, scores = scores, gains[entries].sum(0)
            if (scores > before).mean() < 0.2:
                break
        return values.T, scores

    @cached_property
    def _colours(self) -> list[_Colour]:
        scenario = self.scenario
        classes: list[tuple[list[int], set[int]]] = []
        for x, strides in enumerate(scenario.strides):
            mine = set(np.flatnonzero(strides).tolist())
            for variables, tables in classes:
                if scenario.sizes[variables[0]] == scenario.sizes[x] and tables.isdisjoint(mine):
                    variables.append(x)
                    tables |= mine
                    break
            else:
                classes.append(([x], mine))
        return [self._colour(np.array(variables)) for variables, _ in classes]

    def _colour(self, variables: Integers) -> _Colour:
        strides = self.scenario.strides[variables]
        owners, tables = np.nonzero(strides)
        steps = strides[owners, tables, None].astype(np.int64)
        totals = (strides[:, tables] > 0).astype(float)
        return _Colour(variables, self.scenario.sizes[variables[0]], tables, owners, steps, totals)
