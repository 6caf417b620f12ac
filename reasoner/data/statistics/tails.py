"""Tail probabilities, in closed form: importing scipy's takes longer than most searches."""

from math import erfc, lgamma

import numpy as np

from gdag.reasoner.data.statistics.sample import ROWS_PER_DEGREE, Floats, Outcomes


def normal_tails(z: Floats) -> Floats:
    """Return the chance that a standard normal variable is further from zero than each z."""
    return np.fromiter(map(erfc, (np.abs(z) / np.sqrt(2)).tolist()), float, len(z))


def chi_square_tail(statistic: Floats, df: Floats) -> Floats:
    """Return the chance of exceeding each statistic, for whole degrees of freedom, 1 or more.

    With x half the statistic, it is the sum of exp(-x) x^j / j! over j = df/2 - 1, df/2 - 2, …
    down to 0 or 1/2. In the second case the tail for one degree of freedom is added.
    """
    terms, odd = np.divmod(df.astype(np.intp), 2)
    test = np.repeat(np.arange(len(df)), terms)
    twice = 2 * (np.arange(len(test)) - (terms.cumsum() - terms)[test]) + odd[test]
    factorials = np.array([lgamma(k / 2 + 1) for k in range(twice.max(initial=0) + 1)])
    x = np.maximum(statistic / 2, 1e-300)
    parts = np.exp(twice / 2 * np.log(x)[test] - x[test] - factorials[twice])
    return np.minimum(np.bincount(test, parts, len(df)) + odd * normal_tails(np.sqrt(2 * x)), 1)


def chi_square_outcomes(statistic: Floats, df: Floats, rows: Floats) -> Outcomes:
    """Return the outcomes of chi-square statistics, with a p-value where rows are enough."""
    enough = (df > 0) & (rows >= ROWS_PER_DEGREE * df)
    p = np.full(len(df), np.nan)
    p[enough] = chi_square_tail(statistic[enough], df[enough])
    return Outcomes(statistic, df, rows, p)
