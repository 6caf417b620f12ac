"""Decide whether a table violates an entropic inequality, and by a safe margin."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from math import e, fsum, isclose, log2
from typing import Any, NamedTuple

from gdag.reasoner.checker.entropies import Held, Side, Statement, read_statement
from gdag.reasoner.checker.observations import LEVEL, Box, Observations, held_nodes
from gdag.reasoner.checker.reading import field, require

Sum = dict[tuple[int, Held] | None, Fraction]
"""The coefficients of joint entropies in their worlds, and under None a constant."""

_NOISE_STEPS = 10_000
_SMALLEST_P = 100
# Far more than the error of a floating-point entropy of as many cells as a table can have.
_FLOAT_ERROR = 1e-9


class Comparison(NamedTuple):
    """The two sides of an inequality in bits.

    `violated` is None if the excess is within `margin`, which is how much of it rounding or
    sampling could account for. `p` bounds a sample's p-value. `noise` is a share of white
    noise that a violation survives.
    """

    inequality: str
    lhs: float
    rhs: float
    violated: bool | None
    margin: float = 0.0
    p: float | None = None
    noise: float | None = None


def compare(data: Observations, text: str) -> Comparison:
    """Evaluate an inequality on a table."""
    statement = read_statement(data.graph, text)
    weights = [abs(weight) for weight, _ in statement.left + statement.right]
    require(max(weights) < 10**150, "a coefficient is too large")
    lhs, rhs = (round(_bits(data, _sum(side)), 12) + 0.0 for side in statement[::2])
    slack = next((s for s in map(_sum, statement.slacks()) if _is_negative(data, s)), None)
    if slack is None:
        return Comparison(text, lhs, rhs, False)
    margin, p, violated = 0.0, None, True
    if not data.exact:
        most = _most(data, slack, LEVEL)
        margin, violated = round(most - _bits(data, slack), 9), most < 0
    if data.sample:
        exponents = range(1, _SMALLEST_P + 1)
        k = bisect_left(exponents, True, key=lambda k: _most(data, slack, 10.0**-k) >= 0)
        p = float(f"1e-{k}")
    if not violated:
        return Comparison(text, lhs, rhs, None, margin, p)
    shares = [step / _NOISE_STEPS for step in range(_NOISE_STEPS + 1)]
    lost = bisect_left(shares, True, 1, key=lambda w: _bits(data, slack, w) >= -_FLOAT_ERROR)
    return Comparison(text, lhs, rhs, True, margin, p, shares[lost - 1])


def require_comparison(data: Observations, claims: Mapping[str, Any]) -> tuple[Statement, Any]:
    """Check the figures of a comparison. Return its inequality, and whether that is violated."""
    text = field(claims, "inequality", str)
    found = compare(data, text)
    for key, value in found._asdict().items():
        claim = claims.get(key)
        if type(value) is float and type(claim) in (int, float) and abs(claim or 0) < 1e300:
            close = isclose(claim or 0, value, rel_tol=1e-6, abs_tol=1e-8 * (key != "p"))
        else:
            close = type(claim) is type(value) and claim == value
        require(close, f'"{key}" should be {value}')
    return read_statement(data.graph, text), found.violated


def _sum(side: Side) -> Sum:
    found: Sum = defaultdict(Fraction)
    for weight, term in side:
        if term is None:
            found[None] += weight
        else:
            for copies, sign in term.entropies():
                found[sum(1 << v for v, _ in copies), term.held] += sign * weight
    return found


def _spread(p: float) -> float:
    return -p * log2(p) if p > 0 else 0.0


def _bits(data: Observations, terms: Sum, noise: float = 0.0) -> float:
    """Return a sum's value after mixing the table with the uniform distribution."""
    parts = []
    for key, weight in terms.items():
        if key is None:
            parts.append(float(weight))
            continue
        weights, cells = data.weights(*key), data.cells(key[0])
        size, share = sum(weights), 0.0
        if noise:
            added = noise * (1 / data.cells(held_nodes(key[1])))
            share = added / (added + (1 - noise) * (size / data.total) or 1)
        each = share * (1 / cells)
        spreads = [
            n * _spread((1 - share) * (w / size) + each) for w, n in Counter(weights).items()
        ]
        rest = share * (1 - len(weights) / cells) * -log2(each) if each else 0.0
        parts.append(weight * (fsum(spreads) + rest))
    return fsum(parts)


def _is_negative(data: Observations, terms: Sum) -> bool:
    """Return whether a sum is certainly negative, by writing it in logarithms of integers."""
    logs: defaultdict[int, Fraction] = defaultdict(Fraction)
    for key, weight in terms.items():
        if key is None:
            logs[2] += weight
            continue
        weights = data.weights(*key)
        size = sum(weights)
        logs[size] += weight
        for w, repeats in Counter(weights).items():
            logs[w] -= weight * Fraction(w * repeats, size)
    for digits in (30, 120):
        with localcontext(Context(digits)):
            parts = []
            for number, weight in logs.items():
                data.graph.deadline.check()
                if weight:
                    parts.append(Decimal(number).ln() * weight.numerator / weight.denominator)
            # Each operation is correctly rounded: three for a part, and one to add it.
            error = sum(map(abs, parts), Decimal(0)) * (len(parts) + 4) / 10 ** (digits - 2)
            if abs(value := sum(parts, Decimal(0))) > error:
                return value < 0
    return False


def _most(data: Observations, terms: Sum, level: float) -> Fraction:
    """Return an upper bound on a sum, over the distributions that fit the table.

    The products are exact, since tiny coefficients would lose all their digits in floats.
    """
    most = Fraction(0)
    for key, weight in terms.items():
        if key is None:
            most += weight
        elif weight:
            most += weight * Fraction(_extreme(data.box(*key, level), upper=weight > 0))
        most += abs(weight) * Fraction(_FLOAT_ERROR)
    return most


def _extreme(box: Box, upper: bool) -> float:
    """Bound the entropy in a box from one side.

    For any price, the entropy is the price plus, for each cell, its share of the entropy less
    the price of its probability. Bounding each cell alone is valid; the price is then tuned.
    """
    cells = [(low, high, repeats, 0.0) for (low, high), repeats in box.seen.items()]
    if box.unseen:
        # They count as one cell, whose mass has most entropy when it is spread evenly.
        cells.append((0.0, box.spare, 1, log2(box.unseen) * upper))

    def bound(price: float) -> float:
        parts = [price]
        for low, high, repeats, bonus in cells:
            peak = 2 ** min(2.0, bonus - price) / e
            points = [min(max(peak, low), high)] if upper else [low, high]
            parts.append(repeats * min(_spread(p) + (bonus - price) * p for p in points))
        return fsum(parts)

    return _least(bound) if upper else max(0.0, -_least(lambda price: -bound(price)))


def _least(convex: Callable[[float], float]) -> float:
    low, high = -2.0, 60.0
    for _ in range(40):
        a, b = (0.51 * low + 0.49 * high), (0.49 * low + 0.51 * high)
        low, high = (low, b) if convex(a) < convex(b) else (a, high)
    return convex(low)
