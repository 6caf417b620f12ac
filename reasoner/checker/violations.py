"""Decide whether a table violates an entropic inequality, and by a safe margin."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from copy import copy
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from math import e, fsum, isclose, log2
from typing import Any

from gdag.reasoner.checker.entropies import Held, Side, Statement, read_statement
from gdag.reasoner.checker.observations import LEVEL, Box, Observations, held_nodes
from gdag.reasoner.checker.reading import field, number, require

Sum = dict[tuple[int, Held] | None, Fraction]
"""The coefficients of joint entropies in their worlds, and under None a constant."""

FIGURES = ("inequality", "lhs", "rhs", "violated", "margin", "p", "noise")
"""The keys of a comparison."""

# Far more than the error of a floating-point entropy of as many cells as a table can have.
_FLOAT_ERROR = 1e-9


def require_comparison(data: Observations, claims: Mapping[str, Any]) -> tuple[Statement, Any]:
    """Check the figures of a comparison. Return its inequality, and whether that is violated."""
    statement = read_statement(data.graph, field(claims, "inequality", str))
    scale = sum(abs(weight) for weight, _ in statement.left + statement.right)
    require(scale < 10**155, "a coefficient is too large")
    slack = next((s for s in map(_sum, statement.slacks()) if _is_negative(data, s)), None)
    violated, margin = claims.get("violated", 0), 0.0
    allowed: list[bool | None] = [slack is not None]
    if slack is not None and not data.exact:
        most = _most(data, slack, LEVEL)
        allowed, margin = [True, None] if most < 0 else [None], most - _bits(data, slack)
        if not data.sample and not isclose(number(claims, "margin"), margin, rel_tol=1e-6):
            # Release 0.1.0 states the narrower margin of a table that lacks no value.
            listed = copy(data)
            listed.complete = True
            former = _most(listed, slack, LEVEL) - _bits(data, slack)
            margin = min(margin, former, key=lambda value: abs(value - number(claims, "margin")))
    require(any(violated is value for value in allowed), f'"violated" should be {allowed[0]}')
    lhs, rhs = (_bits(data, _sum(side)) for side in statement[::2])
    for key, value in (("lhs", lhs), ("rhs", rhs), ("margin", margin)):
        close = isclose(number(claims, key), value, rel_tol=1e-6, abs_tol=1e-7 * max(scale, 1))
        require(close, f'"{key}" should be {value}')
    if slack is not None and data.sample:
        p = number(claims, "p")
        require(p == 1 or (0 < p < 1 and _most(data, slack, p) < 0), '"p" is too small')
    else:
        require(claims.get("p") is None, "only a violation by a sample has a p-value")
    if slack is not None and violated:
        noise = number(claims, "noise")
        survives = noise == 0 or (0 < noise <= 1 and _bits(data, slack, noise) < 1e-14 * scale)
        require(survives, "the violation does not survive that noise")
    else:
        require(claims.get("noise") is None, "only a violation survives noise")
    return statement, violated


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
            for base, weight in logs.items():
                data.graph.deadline.check()
                if weight:
                    parts.append(Decimal(base).ln() * weight.numerator / weight.denominator)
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
        cells.append((0.0, box.spare, 1, log2(box.unseen) if upper else 0.0))

    def bound(price: float) -> float:
        parts = [price]
        for low, high, repeats, bonus in cells:
            peak = 2 ** min(2.0, bonus - price) / e
            points = [min(max(peak, low), high)] if upper else [low, high]
            parts.append(repeats * min(_spread(p) + (bonus - price) * p for p in points))
        return fsum(parts)

    return _least(bound) if upper else max(0.0, -_least(lambda price: -bound(price)))


def _least(convex: Callable[[float], float]) -> float:
    low, high = -2.0, 400.0
    for _ in range(55):
        a, b = (0.51 * low + 0.49 * high), (0.49 * low + 0.51 * high)
        low, high = (low, b) if convex(a) < convex(b) else (a, high)
    return convex(low)
