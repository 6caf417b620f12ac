"""What the cells of a column hold: numbers, words, or marks for a missing value."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdag.dsl.tables import Cells
from gdag.dsl.values import MISSING, missing_marks

MAX_CODES = 10
"""Whole numbers with at most this many values are taken for category codes."""

_AS_NAN = {spelling: "nan" for mark in MISSING for spelling in (mark, mark.upper())}


class Labelled(NamedTuple):
    """A column with words in it. Each code is the position of a label."""

    labels: list[float | str]
    codes: NDArray[Any]

    def numbers(self) -> NDArray[np.float64]:
        """Return the cells, with NaN for each that is no number."""
        values = [np.nan if isinstance(label, str) else label for label in self.labels]
        return np.asarray(np.array([*values, np.nan])[self.codes])


Compact = NDArray[Any] | Labelled


def fractional(numbers: NDArray[Any]) -> bool:
    """Return whether some number lies between two whole ones."""
    return bool((numbers > np.floor(numbers)).any())


def compact(cells: Cells) -> Compact:
    """Return one batch of a column in little memory: as numbers, if it holds only those."""
    if not isinstance(cells, list):
        return _narrow(cells)
    # Looking up a few values is quicker than parsing each cell.
    if len(set(cells[:200])) > 50 and "_" not in "".join(cells):
        with suppress(ValueError):
            return _narrow(np.array(list(map(_AS_NAN.get, cells, cells)), float))
    index = {label: code for code, label in enumerate(set(cells))}
    codes = np.fromiter(map(index.__getitem__, cells), np.min_scalar_type(len(index)), len(cells))
    return Labelled(list(map(_number_or_word, index)), codes)


def _number_or_word(text: str) -> float | str:
    with suppress(ValueError):
        if "_" not in text and text.lower().lstrip("+-") != "nan":
            return float(text)
    return text


def _narrow(numbers: NDArray[Any]) -> NDArray[Any]:
    """Keep category codes in one byte each."""
    with np.errstate(invalid="ignore", over="ignore"):
        codes = numbers.astype(np.int8)
        return codes if (codes == numbers).all() else numbers.astype(float, copy=False)


def joined(parts: Sequence[Compact]) -> NDArray[np.float64] | Labelled:
    """Return a column's batches as one. A missing value is NaN, or the code past the labels."""
    arrays = [part for part in parts if not isinstance(part, Labelled)]
    words = {x for p in parts if isinstance(p, Labelled) for x in p.labels if isinstance(x, str)}
    words -= missing_marks(words)
    if not words:
        return np.concatenate(
            [p.numbers() if isinstance(p, Labelled) else p for p in parts], dtype=float
        )
    coded = [part for part in parts if isinstance(part, Labelled)]
    numbers = {x for part in coded for x in part.labels if not isinstance(x, str)}
    numbers.update(x for array in arrays for x in np.unique(array).tolist() if x == x)
    labels: list[float | str] = [*sorted(map(float, numbers)), *sorted(words)]
    index = {label: code for code, label in enumerate(labels)}

    def codes(part: Compact) -> NDArray[np.intp]:
        own, at = part if isinstance(part, Labelled) else np.unique(part, return_inverse=True)
        return np.array([index.get(label, len(labels)) for label in own])[at]

    return Labelled(labels, np.concatenate([codes(part) for part in parts]))
