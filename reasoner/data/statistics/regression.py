"""Choose a regression of two columns on the given ones.

It has a mean for each combination of the given categories and a slope for each given number.
Curves, interactions and a mean for each value of a code are added when they explain either column.
So a linear table costs no power, and what is left out is too small to pass for dependence.
"""

from collections.abc import Sequence
from functools import partial
from math import copysign, log, sqrt

import numpy as np
from numpy.typing import NDArray

from gdag.deadline import Deadline
from gdag.reasoner.data.statistics.gaussian import DETERMINED
from gdag.reasoner.data.statistics.sample import (
    HEAVY,
    ROWS_PER_DEGREE,
    Column,
    Floats,
    combined,
    kurtosis,
)
from gdag.reasoner.data.statistics.terms import (
    MAX_INDICATORS,
    Index,
    Number,
    Term,
    combination,
    curves,
    line,
    products,
    step,
    together,
)

# Terms that explain e and f rows' worth of x and y shift the test by at most sqrt(e f / n) standard
# deviations. So of n rows, this many times sqrt(n) suffice to find the terms that matter.
_CHOOSING = 50
_HARMLESS = 0.15
_SLIGHT = 0.01
_SIGNIFICANT = 1.9
_PASSES = 3
_SMALL = 300
_BLOCK = 2**16
_COSTLY = 5
_CLEAR = 0.17
_CHEAP = 20_000


def choosing_rows(size: int, count: int | None = None) -> Index:
    """Return `count` of so many rows: by default, those on which a model is chosen."""
    count = count or max(2_000, int(_CHOOSING * sqrt(size)))
    if size <= count:
        return slice(None)
    # Multiples of the golden ratio fall evenly, and in step with no period in the table.
    return np.unique((np.arange(count) * 0.6180339887498949 % 1 * size).astype(np.intp))


def means(values: Floats, stratum: NDArray[np.intp], strata: int) -> Floats:
    """Return each line's mean in each stratum."""
    return sums(values, stratum, strata) / np.maximum(np.bincount(stratum, minlength=strata), 1)


def sums(values: Floats, stratum: NDArray[np.intp], strata: int) -> Floats:
    """Return each line's sum in each stratum."""
    if strata == 1:
        return np.asarray(values.sum(1, keepdims=True))
    if strata <= 2 * len(values):
        return values @ np.eye(strata).take(stratum, 0)
    return np.array([np.bincount(stratum, row, strata) for row in values], float).reshape(
        -1, strata
    )


def whitening(gram: Floats, least: float) -> Floats:
    """Return combinations whose Gram matrix is the identity, less those that are nearly 0."""
    sizes, directions = np.linalg.eigh(gram)
    return np.asarray((directions[:, sizes > least] / np.sqrt(sizes[sizes > least])).T)


def surprise(explained: float, df: float, left: float, spare: float) -> float:
    """Return an F statistic as a normal deviate, by Paulson's approximation."""
    a, b = 2 / (9 * df), 2 / (9 * spare)
    root = float((explained / df / max(left / spare, 1e-300)) ** (1 / 3))
    return ((1 - b) * root - (1 - a)) / sqrt(a + b * root**2)


def _tamed(end: Column, given: Sequence[Column], rows: Index) -> Column:
    """Return a column, or if its noise has heavy tails, one with the same independences and none.

    That is its ranks, or else what a linear fit leaves with the tails drawn in: whichever is
    nearer to linear in the given columns.
    """
    usable = [z for z in given if z.levels <= MAX_INDICATORS]
    if end.ranked is end or not usable:
        return end.ranked
    raw, ranks = (together([line(z.ranked if r else z) for z in usable]) for r in (False, True))
    slopes, left, misfit = _linear_fit(end.standard[rows], raw(rows))
    if left @ left < DETERMINED * len(left) or kurtosis(left) < HEAVY:
        return end
    if _linear_fit(end.ranked.standard[rows], ranks(rows))[2] < misfit:
        return end.ranked
    left = end.standard.copy()
    for start in range(0, len(left), _BLOCK):
        left[start : start + _BLOCK] -= slopes @ raw(slice(start, start + _BLOCK))
    left -= np.median(left[rows])
    return Column(end.name, np.arcsinh(left / (np.abs(left[rows]).mean() or 1)), 0, 0)


def _linear_fit(values: Floats, lines: Floats) -> tuple[Floats, Floats, float]:
    """Return the slopes, the residuals, and a measure of how those vary with the fit."""
    lines, values = lines - lines.mean(1, keepdims=True), values - values.mean()
    white = whitening(lines @ lines.T, DETERMINED * len(values))
    slopes = values @ lines.T @ white.T @ white
    fit = slopes @ lines
    left, shape = values - fit, np.tanh(fit / (fit.std() or 1))
    shapes = np.array([shape, shape**2])
    shapes -= shapes.mean(1, keepdims=True)
    basis = whitening(shapes @ shapes.T, DETERMINED * len(values)) @ shapes
    tame = np.arcsinh(left / (np.abs(left).mean() or 1))
    bent, uneven = (((basis @ r) ** 2).sum() / (r.var() or 1) for r in (tame, np.abs(tame)))
    return slopes, left, float(bent + uneven / 3)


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
        self.ends = [_tamed(end, given, self.rows) for end in ends]
        self._ranked = any(
            old is not new is old.ranked for new, old in zip(self.ends, ends, strict=True)
        )
        self._ends = [line(column)(self.rows) for column in self.ends]
        numbers = [column for column in given if not column.levels]
        categories = [column for column in given if column.levels]
        self._fit(numbers, categories)
        # Codes that are too many for an indicator each become strata.
        many = [z.codes for z in numbers if z.codes and z.codes.levels > MAX_INDICATORS]
        if grouping := [codes for codes in many if self._groups(codes)]:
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
        coded = []
        for z in numbers:
            if not z.codes or z.codes.levels > MAX_INDICATORS:
                continue
            if 15 * z.codes.levels * len(numbers) <= self.size <= _CHEAP:
                self._offer(line(z.codes), None)
            else:  # A number with a trend is likelier to be a measurement than a code.
                coded.append((line(z.codes), 3.0 if self._has_trend(z) else 1.4))
        varying = [Number(line(z), z.ordered) for z in numbers if z.ordered[0] < z.ordered[-1]]
        self.indices = self._indices(numbers, categories)
        self._add_curves(varying, categories, coded)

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
            weight = 0.1 if self._gained > _CLEAR else 0.4
            needed, rarer = (
                _SIGNIFICANT + log(len(f) or 1) * weight for f in (single, single + paired)
            )
            before, cost = self._gained, 0 if self._gained > _CLEAR else _COSTLY
            for z in numbers:
                self._offer_step(z, needed + 1)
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

    def _has_trend(self, z: Column) -> bool:
        lines = self._centred(np.concatenate([line(z)(self.rows), *self._ends]))
        gram = lines @ lines.T
        return bool(
            (gram[0, 1:] ** 2 * lines.shape[1] > 12 * gram[0, 0] * gram.diagonal()[1:]).any()
        )

    def _groups(self, codes: Column) -> bool:
        """Return whether a column of many codes explains what the regression has left."""
        group = codes.values[self.rows].astype(np.intp)
        sizes = np.bincount(group, minlength=codes.levels)
        df = int(np.count_nonzero(sizes)) - 1
        gains = (sums(self._left, group, codes.levels) / np.sqrt(np.maximum(sizes, 1))).T
        return 0 < df <= self.spare - self._reserve and self._matters(gains, df, _SIGNIFICANT)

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
