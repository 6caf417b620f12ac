"""The distribution of G² or chi-square in tables with small counts.

Given a stratum's margins, independence makes each count hypergeometric. In small strata the
statistic's mean is far from its degrees of freedom, and over many strata the errors add up. So
the mean is summed exactly, cell by cell.

The cells depend on each other through the margins. A cell in a row of r and a column of c, out of
n, has the share h = (1 - r/n)(1 - c/n) of the degrees of freedom. If w is its term, less its mean
and less the linear part that fixed margins cancel, then E w²/h and E w³/h² are its parts of the
variance and of the third cumulant. That is right in the limit of large counts and in the limit of
rare ones, and tests compare it with the exact distribution in between.
"""

import numpy as np

from gdag.reasoner.data.statistics.sample import Floats

# Past this expected count, an expansion in its inverse is as good as the sum.
_LARGE = 10
_WIDTHS = (2, 4, 8, 16, 32)
# A cell whose count has less variance than this moves the statistic in jumps.
_JUMPY = 0.25


def cumulants(by_x: Floats, by_y: Floats, pearson: bool) -> Floats:
    """Return each stratum's first three cumulants, and the part of the third that jumps make.

    The margins have a row for each value and a column for each stratum.
    """
    rows, strata = by_x.sum(0), by_x.shape[1]
    i, j, s = np.nonzero((by_x > 0)[:, None] & (by_y > 0))
    r, c, n = by_x[i, s], by_y[j, s], rows[s]
    expected, share = r * c / n, (1 - r / n) * (1 - c / n)
    spread = expected * share * n / (n - 1)
    mean, slope, xxx, qq, qqq, qqx, qxx = _cell_moments(r, c, n, spread, pearson)

    def averaged(group: np.ndarray, totals: Floats) -> Floats:
        return np.asarray(np.bincount(group, expected * slope)[group] / totals)

    # What is left of the slopes once a part for each row and each column is taken away.
    b = slope - averaged(i * strata + s, r) - averaged(j * strata + s, c) + averaged(s, n)
    ww, www = qq + b * b * spread, qqq + b * (3 * qqx + b * (3 * qxx + b * xxx))
    # A cell with a small share stands for the skewness of a chi-square, not for larger jumps.
    second, third = ww / share, np.minimum(www / share**2, (4 * ww + np.abs(www)) / share)
    parts = mean, second, third, third * (spread < _JUMPY)
    return np.array([np.bincount(s, part, strata) for part in parts])


def _cell_moments(r: Floats, c: Floats, n: Floats, spread: Floats, pearson: bool) -> Floats:
    """Write each cell's term as mean + slope x + q, for x its count less the expected one.

    Return the mean, the slope, and the expectations of x³, q², q³, q²x and qx².
    """
    expected = r * c / n
    ratio = spread / expected
    found = np.zeros((7, len(r)))
    found[0], found[3], found[4], found[6] = ratio, 2 * ratio**2, 8 * ratio**3, 2 * ratio * spread
    if not pearson:
        skew = (1 - 2 * r / n) * (1 - 2 * c / n)
        found[0] += ratio * (ratio / 2 - skew / 3 + ratio / (6 * expected)) / expected
    low = np.maximum(r + c - n, 0)
    high = np.minimum(np.minimum(r, c), expected + 5 * np.sqrt(spread) + 2.5)
    bucket = np.where(expected > _LARGE, -1, np.searchsorted(_WIDTHS, np.floor(high) - low + 1))
    for number, width in enumerate(_WIDTHS):
        if len(at := np.flatnonzero(bucket == number)):
            counts: Floats = low[at] + np.arange(width, dtype=float)[:, None]
            found[:, at] = _summed(counts, r[at], c[at], n[at], pearson)
    return found


def _summed(k: Floats, r: Floats, c: Floats, n: Floats, pearson: bool) -> Floats:
    """Return those moments by summing over the counts `k`, which have a column for each cell."""
    chance, above = np.ones_like(k), k[1:]
    ratios = (r + 1 - above) * (c + 1 - above) / (above * (n - r - c + above))
    for i, ratio in enumerate(ratios):
        np.multiply(chance[i], ratio, out=chance[i + 1])
    chance /= chance.sum(0)
    expected = r * c / n
    x = k - expected
    q = x * x / expected if pearson else 2 * (k * np.log(np.maximum(k, 1e-300) / expected) - x)

    def average(a: Floats, b: Floats) -> Floats:
        return np.asarray(np.einsum("ij,ij->j", a, b))

    px = chance * x
    mean, slope = average(chance, q), average(px, q) / average(px, x)
    q -= mean + slope * x
    pq, qq, xx = chance * q, q * q, x * x
    moments = average(px, xx), average(pq, q), average(pq, qq), average(px, qq), average(pq, xx)
    return np.array([mean, slope, *moments])
