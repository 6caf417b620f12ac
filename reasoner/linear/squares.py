"""Non-negative least squares that goes on from its last solution as columns arrive.

This is the method of Lawson and Hanson. It keeps an orthonormal basis of the columns in use, as
combinations of them, so that adding or dropping one takes a few products with that basis.
"""

import numpy as np

from gdag.deadline import Deadline
from gdag.errors import Inexact, TooLarge
from gdag.reasoner.linear.arrays import Flags, Reals

_MAX_ENTRIES = 2**24
_SLICE = 2**15
# A larger basis would take seconds to compute, during which no deadline could be met.
_RENEWABLE = 1_500
# A column is dependent if so little of its squared length lies outside the span of the others.
_DEPENDENT = 1e-11


class Squares:
    """The `columns` in use, one to a row, and their positive `weights`."""

    def __init__(self, length: int, deadline: Deadline) -> None:
        self.deadline = deadline
        self.columns: Reals = np.zeros((0, length))
        self.weights: Reals = np.zeros(0)
        self._gram: Reals = np.zeros((0, 0))
        self._basis: Reals = np.zeros((0, 0))
        self._rank = self._drops = 0

    def residual(self, target: Reals) -> Reals:
        """Return the target less its projection. A small one must be projected twice."""
        found = target - self.weights @ self.columns
        return found - ((self._basis @ (self.columns @ found)) @ self._basis) @ self.columns

    def solve(self, target: Reals, new: Reals) -> Flags:
        """Come as close to the target as the columns allow, and return which of them are kept."""
        if self._drops > 4 * self._rank + 50 and self._rank <= _RENEWABLE:
            self._renew()
        old = len(self.weights)
        self._extend(new)
        start, gram, used = self.weights.copy(), self._gram, self.weights > 0
        first = self.columns @ (target - start @ self.columns)
        lengths, floor = np.sqrt(gram.diagonal()[old:]), 4e-16 * float(np.linalg.norm(target))
        self._move(self._best_move(first), used)
        tried = np.zeros(len(new), bool)
        for _ in range(3 * len(new)):
            self.deadline.check()
            slopes = first[old:] - gram[old:] @ (self.weights - start)
            promise = np.where(used[old:] | tried, 0, slopes) / lengths
            if promise[k := int(promise.argmax())] <= floor:
                break
            if (vector := self._add(old + k)) is None:
                tried[k] = True
            else:
                used[old + k] = True
                self._move(vector * (vector[old + k] * slopes[k]), used)
        # One more step undoes the rounding errors of all the others.
        self._move(self._best_move(self.columns @ (target - self.weights @ self.columns)), used)
        kept: Flags = self.weights > 0
        for j in np.flatnonzero(used & ~kept).tolist():
            self._drop(j)
        self.columns, self.weights = self.columns[kept], self.weights[kept]
        self._gram, self._basis = gram[kept][:, kept], self._basis[: self._rank, kept]
        return kept

    def _extend(self, new: Reals) -> None:
        old, count = len(self.columns), len(self.columns) + len(new)
        if count * max(count, new.shape[1]) > _MAX_ENTRIES:
            raise TooLarge(f"a mixture of {count:,} strategies is too large")
        self.columns = np.vstack([self.columns, new])
        self.weights = np.append(self.weights, np.zeros(len(new)))
        gram, basis = np.empty((count, count)), np.zeros((count, count))
        gram[:old, :old], basis[:old, :old] = self._gram, self._basis
        gram[old:] = new @ self.columns.T
        gram[:old, old:] = gram[old:, :old].T
        self._gram, self._basis = gram, basis

    def _best_move(self, slopes: Reals) -> Reals:
        basis = self._basis[: self._rank]
        return (basis @ slopes) @ basis

    def _move(self, move: Reals, used: Flags) -> None:
        """Go to the best weights on the used columns, dropping those that reach 0 on the way."""
        weights = self.weights
        while len(falling := np.flatnonzero(weights + move < 0)):
            self.deadline.check()
            shares = -weights[falling] / move[falling]
            j, share = falling[shares.argmin()], shares.min()
            weights += share * move
            np.maximum(weights, 0, out=weights)
            lost = self._drop(j)
            move *= 1 - share
            move -= lost * (move[j] / lost[j])
            weights[j], move[j], used[j] = 0, 0, False
        weights += move

    def _add(self, j: int) -> Reals | None:
        """Extend the basis and return its new vector, unless column j is dependent."""
        basis, square = self._basis[: self._rank], self._gram[j, j]
        along = basis @ self._gram[j]
        if (rest := square - along @ along) <= _DEPENDENT * square:
            return None
        vector: Reals = -(along @ basis)
        vector[j] = 1
        vector /= np.sqrt(rest)
        self._basis[self._rank] = vector
        self._rank += 1
        return vector

    def _drop(self, j: int) -> Reals:
        """Reflect the basis so that only its last vector has column j. Remove and return that."""
        basis = self._basis[: self._rank]
        normal = basis[:, j].copy()
        normal[-1] += np.copysign(np.sqrt(normal @ normal), normal[-1])
        mirrored = (normal @ basis) * (2 / (normal @ normal))
        # In slices, so that the product stays in the processor's cache.
        for rows in range(0, len(basis), step := _SLICE // len(mirrored) + 1):
            basis[rows : rows + step] -= np.dot(normal[rows : rows + step, None], mirrored[None])
        lost: Reals = basis[-1].copy()
        basis[:, j] = 0
        self._rank, self._drops = self._rank - 1, self._drops + 1
        return lost

    def _renew(self) -> None:
        """Compute the basis afresh, before rounding errors build up."""
        try:
            self._basis, self._drops = np.linalg.inv(np.linalg.cholesky(self._gram)), 0
        except np.linalg.LinAlgError:
            raise Inexact("floating point could not tell some strategies apart") from None
