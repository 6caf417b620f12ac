"""Choose a regression of two columns on the given ones.

It has a mean for each combination of the given categories and a slope for each given number.
Curves, interactions and a mean for each value of a code are added when they explain either column.
So a linear table costs no power, and what is left out is too small to pass for dependence.
"""

from collections.abc import Sequence
from functools import partial
from math import copysign, log, sqrt

import numpy as np

from gdag.deadline import Deadline
from gdag.reasoner.data.statistics.algebra import choosing_rows, means, sums, surprise, whitening
from gdag.reasoner.data.statistics.gaussian import DETERMINED
from gdag.reasoner.data.statistics.sample import (
    ROWS_PER_DEGREE,
    Column,
    Floats,
    combined,
)
from gdag.reasoner.data.statistics.taming import tamed
from gdag.reasoner.data.statistics.terms import (
    MAX_INDICATORS,
    Number,
    Term,
    combination,
    curves,
    line,
    products,
    step,
    together,
)

# A term is passed over if it moves the test by fewer standard deviations than the first figure,
# and explains a smaller share than the second.
_HARMLESS, _SLIGHT = 0.15, 0.01
# In standard deviations: what a lone candidate needs, and more for each share of the rows it uses.
_SIGNIFICANT, _COSTLY = 1.9, 5
# Once curves have explained this share, the table is clearly not linear.
_CLEAR = 0.17
# The best of all jumps needs this much, and more for each number that may have one.
_JUMP = 2.75
_PASSES = 3
# Up to so many rows, the rows limit the terms; and up to so many, codes cost too little to test.
_SMALL, _CHEAP = 300, 20_000
MOST_SLOPED_CODES = 60


class Regression:
    """The `terms` and strata chosen for complete columns, with the fit on the `rows` that chose.

    Terms stop being added at `most` lines.
    """

    def __init__(
        self, ends: Sequence[Column], given: Sequence[Column], most: int, deadline: Deadline
    ) -> None:
        self.size, self._most, self.deadline = len(ends[0].values), most, deadline
        self._gained, self.indices = 0.0, list[Number]()
        self.rows = choosing_rows(self.size)
        self.ends = [tamed(end, given, self.rows) for end in ends]
        self._ranked = any(new is not old for new, old in zip(self.ends, ends, strict=True))
        self._ends = [line(column)(self.rows) for column in self.ends]
        numbers = [column for column in given if not column.levels]
        categories = [column for column in given if column.levels]
        self._fit(numbers, categories)
        # Codes that are too many for an indicator each become strata.
        many = [(z, z.codes) for z in numbers if z.codes and z.codes.levels > MAX_INDICATORS]
        if grouping := [
            codes for z, codes in many if self._groups(codes, self._needed_of_codes(z))
        ]:
            self._fit(numbers, categories + grouping)

    @property
    def residuals(self) -> list[Floats]:
        """What is left of x and of y in the rows that chose."""
        return np.split(self._left, [len(self._ends[0])])

    def _fit(self, numbers: list[Column], categories: list[Column]) -> None:
        self.stratum, self.strata = combined(categories, self.size)
        self._stratum = self.stratum[self.rows]
        count = len(self._stratum)
        self.spare = count - int(np.count_nonzero(np.bincount(self._stratum)))
        self._reserve = max(ROWS_PER_DEGREE, self.spare // 10)
        self._left = self._centred(np.concatenate(self._ends))
        self._basis, self.terms = np.empty((0, count)), list[Term]()
        if not numbers:
            return
        self._offer(together([line(z) for z in numbers]), None)
        if self._ranked and (heavy := [z.ranked for z in numbers if z.ranked is not z]):
            self._offer(together([line(z) for z in heavy]), None)
            numbers = [z.ranked for z in numbers]
        coded, sloped = [], []
        for z in numbers:
            if not z.codes or z.codes.levels > MAX_INDICATORS:
                continue
            self._most += z.codes.levels
            if z.codes.levels <= min(MOST_SLOPED_CODES, count // 20):
                sloped.append(z.codes)
            if 15 * z.codes.levels * len(numbers) <= self.size <= _CHEAP:
                self._offer(line(z.codes), None)
            else:
                coded.append((line(z.codes), self._needed_of_codes(z)))
        varying = [Number(line(z), z.ordered) for z in numbers if z.ordered[0] < z.ordered[-1]]
        self.indices = self._indices(numbers, categories)
        self._add_curves(varying, categories + sloped if len(varying) > 1 else categories, coded)

    def _add_curves(
        self, numbers: list[Number], categories: list[Column], coded: list[tuple[Term, float]]
    ) -> None:
        count = len(self._stratum)
        single = [curves(z, count) for z in (*numbers, *self.indices)]
        paired = list(products(numbers, categories, count))
        if len(numbers) > 1:  # Many faint squares may show only together.
            self._offer(together([family[0] for family in single[: len(numbers)]]), _SIGNIFICANT)
        for _ in range(_PASSES):
            # The more candidates there are, the more each must explain, until some clearly has.
            weight = 0.1 if self._gained > _CLEAR else 0.55
            needed, rarer = (
                _SIGNIFICANT + log(len(f) or 1) * weight for f in (single, single + paired)
            )
            before, cost = self._gained, 0 if self._gained > _CLEAR else _COSTLY
            for z in numbers:
                self._offer_step(z, min(needed + 1, _JUMP + len(numbers) / 7))
            single = [self._refine(family, needed, cost, patience=4) for family in single]
            paired = [self._refine(family, rarer + 0.3, cost, patience=1) for family in paired]
            coded = [offer for offer in coded if not self._offer(*offer)]
            if len(coded) > 1 and self._offer(together([term for term, _ in coded]), _SIGNIFICANT):
                coded = []
            # Unless much was explained, it cannot have hidden weaker terms.
            if self._gained - before < 0.1:
                break

    def _refine(self, family: list[Term], needed: float, cost: float, patience: int) -> list[Term]:
        """Offer ever finer terms until they stop helping. Return those beyond the last taken."""
        done, bent = 0, False
        for i, term in enumerate(family):
            before = self._gained
            # What a coarse curve misses of a strong one is shared by x and y, so little is needed.
            if self._offer(term, 0.7 if bent and i == done else needed, 0 if bent else cost):
                done, bent = i + 1, i > 0 and self._gained - before > 0.1
            elif i - done >= patience:
                break
        return family[done:]

    def _offer_step(self, z: Number, needed: float) -> None:
        """Offer the best jump, which no spline can follow."""
        values = z.line(self.rows)[0]
        order, below = np.argsort(values), np.arange(1, len(values))
        fitted, left = (lines.take(order[:-1], 1).cumsum(1) for lines in (self._basis, self._left))
        sizes = below * (1 - below / len(values)) - np.einsum("ij,ij->j", fitted, fitted)
        gains = np.einsum("ij,ij,i->j", left, left, 1 / (1e-9 + (self._left**2).sum(1)))
        ordered = values[order]
        best = np.argmax(gains / np.maximum(sizes, 1) * (ordered[1:] > ordered[:-1]))
        self._offer(partial(step, z, ordered[best : best + 2].mean()), needed)

    def _offer(self, term: Term, needed: float | None, cost: float = 0) -> bool:
        """Add a term if there is room, and unless it explains less than is `needed`.

        That is in standard deviations, and `cost` adds to it for each share of the rows it uses.
        """
        self.deadline.check()
        large = self.size > _SMALL and needed is not None
        if large and len(self._basis) + len(term(slice(1))) > self._most:
            return False
        block = term(self.rows)
        scale = 1 / np.sqrt(np.maximum(np.einsum("ij,ij->i", block, block), 1e-300))
        block = self._centred(block)
        shared = block @ self._basis.T
        gram = (block @ block.T - shared @ shared.T) * scale * scale[:, None]
        weights = whitening(gram, 10 * DETERMINED) * scale
        df, gains = len(weights), weights @ (block @ self._left.T)
        if needed is not None:
            if not df or self.spare - df < self._reserve:
                return False
            if not self._matters(gains, df, needed + cost * df / self.spare):
                return False
        new = weights @ block - weights @ shared @ self._basis
        self._basis, self._left = np.concatenate([self._basis, new]), self._left - gains.T @ new
        self.spare -= df
        self.terms.append(term)
        return True

    def _matters(self, gains: Floats, df: int, needed: float) -> bool:
        """Return whether what some directions explain is significant, and could mislead.

        `gains` has a row for each direction and a column for each line of x and y.
        """
        gram, split = self._left @ self._left.T, len(self._ends[0])
        live = gram.diagonal() > DETERMINED * self._left.shape[1]
        gains = gains * live / np.sqrt(np.maximum(gram.diagonal(), 1e-300))
        squares = np.einsum("ij,ij->j", gains, gains)
        parts = [(squares[p].sum(), live[p].sum()) for p in (slice(split), slice(split, None))]
        if len(live) == 2 and live.all():
            # What x and y share shows sooner in their sum, or in their difference.
            r = gram[0, 1] / sqrt(gram[0, 0] * gram[1, 1])
            both = gains @ [1, copysign(1, r)]
            parts.append((both @ both / (2 + 2 * abs(r)), 1))
        shift = np.linalg.norm(gains[:, :split].T @ gains[:, split:]) * sqrt(self.size)
        for share, lines in parts:
            if not lines or (shift < _HARMLESS and share / lines - df / self.spare < _SLIGHT):
                continue
            if surprise(share, lines * df, lines - share, lines * (self.spare - df)) > needed:
                self._gained += share / lines - df / self.spare
                return True
        return False

    def _needed_of_codes(self, z: Column) -> float:
        """A number with a trend is likelier to be a measurement than a code, so it needs more."""
        lines = self._centred(np.concatenate([line(z)(self.rows), *self._ends]))
        gram = lines @ lines.T
        trends = gram[0, 1:] ** 2 * lines.shape[1] > 12 * gram[0, 0] * gram.diagonal()[1:]
        return 3.0 if trends.any() and self.size <= _CHEAP else 1.4

    def _groups(self, codes: Column, needed: float) -> bool:
        """Return whether a column of many codes explains what the regression has left."""
        group = codes.values[self.rows].astype(np.intp)
        sizes = np.bincount(group, minlength=codes.levels)
        df = int(np.count_nonzero(sizes)) - 1
        gains = (sums(self._left, group, codes.levels) / np.sqrt(np.maximum(sizes, 1))).T
        return 0 < df <= self.spare - self._reserve and self._matters(gains, df, needed + 0.5)

    def _indices(self, numbers: list[Column], categories: list[Column]) -> list[Number]:
        """Return the linear predictions of x and y, since an effect may be a curve in a sum."""
        lines = [line(c) for c in (*numbers, *categories) if c.levels <= MAX_INDICATORS]
        if len(lines) < 2:
            return []
        term, found = together(lines), []
        block = term(self.rows)
        block = block - block.mean(1, keepdims=True)
        weights = whitening(block @ block.T, DETERMINED * block.shape[1])
        for end in self._ends if len(weights) else ():
            direction = np.linalg.svd(weights @ (block @ end.T), full_matrices=False)[0][:, 0]
            index = partial(combination, direction @ weights * sqrt(block.shape[1]), term)
            found.append(Number(index, np.sort(index(self.rows)[0])))
        return found

    def _centred(self, block: Floats) -> Floats:
        average = means(block, self._stratum, self.strata)
        return block - (average if self.strata == 1 else average.take(self._stratum, 1))
