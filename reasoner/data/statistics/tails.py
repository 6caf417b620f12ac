"""Tail probabilities, in closed form: importing scipy's takes longer than most searches."""

from functools import cache
from math import erfc, lgamma

import numpy as np

from gdag.reasoner.data.statistics.sample import Floats

_MOST_DEGREES = 200
_SLIGHT = 0.1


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
    factorials = _log_factorials(int(twice.max(initial=0)).bit_length())
    x = np.maximum(statistic / 2, 1e-300)
    parts = np.exp(twice / 2 * np.log(x)[test] - x[test] - factorials[twice])
    return np.minimum(np.bincount(test, parts, len(df)) + odd * normal_tails(np.sqrt(2 * x)), 1)


@cache
def _log_factorials(bits: int) -> Floats:
    """Return the logarithm of (k/2)! for each k of up to so many bits."""
    return np.array([lgamma(k / 2 + 1) for k in range(2**bits)])


def skewed_tail(excess: Floats, variance: Floats, third: Floats) -> Floats:
    """Return the chance that a statistic with these cumulants exceeds its mean by so much.

    It is taken for a shifted and scaled chi-square of the same skewness. One that is more skewed
    than any chi-square is a rare event, and also gets the tail of a Poisson count.
    """
    third = np.maximum(third, 1e-9 * variance**1.5)
    degrees = 8 * variance**3 / third**2
    df = np.clip(np.round(degrees), 1, _MOST_DEGREES)
    p = chi_square_tail(np.maximum(df + excess * np.sqrt(2 * df / variance), 0), df)
    if (rare := degrees < 1).any():
        rate = degrees[rare] / 8
        events = np.maximum(rate + excess[rare] * variance[rare] / third[rare] + 0.5, 0)
        factorials = np.array([lgamma(k + 1) for k in events.tolist()])
        poisson = np.exp(events * np.log(rate) - factorials - rate)
        p[rare] = np.maximum(p[rare], (1 - degrees[rare]) * poisson)
    return p


def heavy_tail(statistic: float, df: int, extra: float) -> float:
    """Return the tail of a chi-square statistic whose variance is larger by `extra`."""
    if extra < _SLIGHT * df:
        return float(chi_square_tail(np.array([statistic]), np.array([df]))[0])
    from scipy.special import gammaincc

    scale = 2 + extra / df
    return float(gammaincc(df / scale, statistic / scale))
