"""Verma constraints: a factor must not depend on the context in which it is computed."""

from typing import NamedTuple

import numpy as np

from gdag.reasoner.linear.factors import Factors


class Unequal(NamedTuple):
    """A cell of a factor, and two contexts of which the first gives it the greater value."""

    cell: int
    greater: int
    lesser: int


def unequal(factors: Factors) -> Unequal | None:
    """Return the clearest such case in the smallest part that has one."""
    for k in reversed(range(len(factors.parts))):
        low, high = factors.possible[k]
        gaps = low.max(1) - high.min(1)
        if gaps[row := int(gaps.argmax())] > 0:
            cell = int(factors.starts[k]) + row
            return Unequal(cell, int(np.argmax(low[row])), int(np.argmin(high[row])))
    return None
