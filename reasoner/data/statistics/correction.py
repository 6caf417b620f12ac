"""Adjust p-values for the number of tests, so that each can be compared with alpha."""

from collections.abc import Sequence

import numpy as np

from gdag.errors import InputError

CORRECTIONS = {"holm": "Holm's method", "bh": "Benjamini and Hochberg's method", "none": "nothing"}


def corrected(p_values: Sequence[float | None], method: str = "holm") -> list[float | None]:
    """Return adjusted p-values. A test that decided nothing is None, and does not count.

    "holm" bounds the chance of any false rejection, and "bh" their expected share.

    >>> corrected([0.01, None, 0.04])
    [0.02, None, 0.04]
    """
    if method not in CORRECTIONS:
        raise InputError(f"there is no correction {method}; use {', '.join(CORRECTIONS)}")
    ranked = sorted((p, i) for i, p in enumerate(p_values) if p is not None)
    values, ranks = np.array([p for p, _ in ranked]), np.arange(1, len(ranked) + 1)
    if method == "holm":
        values = np.maximum.accumulate(values * ranks[::-1])
    elif method == "bh":
        values = np.minimum.accumulate((values * len(ranked) / ranks)[::-1])[::-1]
    found = list(p_values)
    for (_, i), value in zip(ranked, values.tolist(), strict=True):
        found[i] = min(value, 1.0)
    return found


def check_alpha(alpha: float) -> None:
    """Refuse what cannot be a significance level."""
    if not isinstance(alpha, int | float) or not 0 < alpha < 1:
        raise InputError(f"alpha must lie between 0 and 1, as 0.01 does, not {alpha}")
