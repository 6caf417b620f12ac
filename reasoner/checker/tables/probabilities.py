"""The table violates an inequality in probabilities that no classical strategy beats."""

from collections.abc import Mapping
from fractions import Fraction
from math import isclose
from typing import Any

from gdag.reasoner.checker import likelihood
from gdag.reasoner.checker.factors import Event, Factors, Range
from gdag.reasoner.checker.observations import LEVEL, Observations
from gdag.reasoner.checker.polynomials import Polynomial, least_value, lowest, require_bound
from gdag.reasoner.checker.reading import field, number, require

IN_C = False


def check(data: Observations, certificate: Mapping[str, Any]) -> None:
    require(require_figures(data, certificate), "the inequality is not violated")


def require_figures(data: Observations, claims: Mapping[str, Any]) -> bool:
    """Check an inequality that the table breaks as it is written. Return whether that is safe."""
    (left, right), deadline, written = (
        require_bound(data, claims),
        data.graph.deadline,
        Factors(data),
    )
    bound, unit = claims["bound"], field(claims, "divisor", int)
    require(unit > 0, "the divisor must be positive")
    field(claims, "inequality", str)
    opposite = Polynomial({events: -weight for events, weight in right.items()})
    both = Polynomial(left)
    both.update(opposite)
    lhs, rhs = lowest(left, written.of, deadline), bound - lowest(opposite, written.of, deadline)
    require(lhs > rhs, "the table obeys the inequality")
    violated = claims.get("violated", 0)
    require(violated is True or (violated is None and not data.exact), '"violated" is wrong')
    require(data.sample or claims.get("p") is None, "only a sample has a p-value")
    least = lhs - rhs + bound
    if claims.get("likelihood") is not None:
        require(data.sample, "only a sample has a likelihood")
        needed = likelihood.p_value(data, field(claims, "likelihood", dict))
        require(needed * (1 - 1e-9) <= number(claims, "p") <= 1, f'"p" should be {needed}')
        require(not violated or needed <= LEVEL, "the sample is too small")
    elif not data.exact:
        least = least_value(both, Factors(data, LEVEL))
        require(not violated or least > bound, "rounding or sampling could explain the violation")
        if data.sample and (p := number(claims, "p")) != 1:
            require(0 < p < 1 and least_value(both, Factors(data, p)) > bound, '"p" is too small')
    size = sum(map(abs, both.values())) / unit
    for key, value in (("lhs", lhs), ("rhs", rhs)):
        close = isclose(number(claims, key), value / unit, rel_tol=1e-9, abs_tol=1e-12)
        require(close, f'"{key}" should be {float(value / unit)}')
    margin = float((lhs - rhs + bound - least) / unit)
    require(number(claims, "margin") >= margin - 1e-9 * size, f'"margin" should be {margin}')
    if not violated:
        require(claims.get("noise") is None, "only a violation survives noise")
        return False
    noise = Fraction(str(number(claims, "noise")))

    def noisy(event: Event) -> Range:
        (low, high), white = written.of(event), noise / data.cells(event.nodes)
        return (1 - noise) * low + white, (1 - noise) * high + white

    survives = 0 <= noise <= 1 and lowest(both, noisy, deadline) > bound
    require(survives, "the violation does not survive that noise")
    return True
