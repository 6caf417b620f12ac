"""Evaluate an entropic inequality on a table, with what rounding or sampling could account for."""

from bisect import bisect_left
from collections import defaultdict
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from math import fsum, log2

from gdag.deadline import Deadline
from gdag.dsl.entropies import Inequality, Sum
from gdag.dsl.values import Setting
from gdag.reasoner.data.margins import LEVEL, Interval, Margins, boundary
from gdag.reasoner.entropy.comparisons import Sides

_NOISE_STEPS = 10_000
_SMALLEST_P = 100
_DIGITS = 120
# Far more than the error of a floating-point entropy of as many outcomes as a table can have.
_FLOAT_ERROR = 2e-9


def compare(margins: Margins, inequality: Inequality, deadline: Deadline) -> Sides:
    """Return the two sides of an inequality, and whether it is safely violated."""
    sides = (_Sum(margins, side, deadline) for side in (inequality.left, inequality.right))
    lhs, rhs = (round(side.bits(), 12) + 0.0 for side in sides)
    found = Sides(str(inequality), lhs, rhs, False)
    slacks = (_Sum(margins, slack, deadline) for slack in inequality.slacks())
    slack = next((slack for slack in slacks if slack.is_negative()), None)
    if slack is None:
        return found
    if margins.table.kind == "sample":
        levels = [float(f"1e-{k}") for k in range(_SMALLEST_P + 1)]
        failed = bisect_left(levels, True, 1, key=lambda level: slack.most(level) >= 0)
        found = found._replace(p=levels[failed - 1])
    if margins.table.kind != "exact":
        most = slack.most(LEVEL)
        found = found._replace(margin=round(most - slack.bits(), 9))
        if most >= 0:
            return found._replace(violated=None)
    steps = range(_NOISE_STEPS + 1)
    lost = bisect_left(steps, True, 1, key=lambda k: slack.bits(k / _NOISE_STEPS) >= -_FLOAT_ERROR)
    return found._replace(violated=True, noise=(lost - 1) / _NOISE_STEPS)


class _Sum:
    """A constant, and multiples of the joint entropies of a table."""

    def __init__(self, margins: Margins, terms: Sum, deadline: Deadline) -> None:
        self.margins, self.deadline = margins, deadline
        self.constant = sum((weight for weight, term in terms if not term), Fraction(0))
        self.entropies = defaultdict[tuple[frozenset[str], Setting], Fraction](Fraction)
        for weight, term in terms:
            if term:
                for nodes, sign in term.entropies():
                    self.entropies[nodes, term.setting] += sign * weight

    def bits(self, noise: float = 0.0) -> float:
        """Return the value, after mixing the table with the uniform distribution."""
        margins, parts = self.margins, [float(self.constant)]
        for (nodes, setting), factor in self.entropies.items():
            self.deadline.check()
            weights, cells = margins.weights(nodes, setting), margins.cells(nodes)
            size = sum(weight * n for weight, n in weights.items())
            added = noise / margins.cells(dict(setting))
            share = added and added / (added + (1 - noise) * (size / margins.table.total))
            mixed = [(n, (1 - share) * (w / size) + share / cells) for w, n in weights.items()]
            mixed.append((cells - weights.total(), share / cells))
            parts.append(factor * fsum(n * _entropy_of(p) for n, p in mixed))
        return fsum(parts)

    def is_negative(self) -> bool:
        """Return whether the value is below zero, in logarithms of integers if it is close."""
        scale = abs(self.constant) + sum(map(abs, self.entropies.values()))
        if abs(value := self.bits()) > max(scale * _FLOAT_ERROR, 1e-100):
            return value < 0
        powers = defaultdict(Fraction, {2: self.constant})
        for key, factor in self.entropies.items():
            weights = self.margins.weights(*key)
            size = sum(weight * n for weight, n in weights.items())
            for base, power in [(size, size), *((w, -w * n) for w, n in weights.items())]:
                powers[base] += factor * Fraction(power, size)
        with localcontext(Context(_DIGITS)):
            logs = [self._log(base, power) for base, power in powers.items() if power]
            error = sum(map(abs, logs), Decimal(0)) * (len(logs) + 4)
            return sum(logs, Decimal(0)).scaleb(_DIGITS - 2) < -error

    def _log(self, base: int, power: Fraction) -> Decimal:
        self.deadline.check()
        return Decimal(base).ln() * power.numerator / power.denominator

    def most(self, level: float) -> Fraction:
        """Return an upper bound on the value, over the distributions that fit the table."""
        most = self.constant + abs(self.constant) * Fraction(_FLOAT_ERROR)
        for (nodes, setting), factor in self.entropies.items():
            self.deadline.check()
            seen, spare = self.margins.intervals(nodes, setting, level)
            unseen = self.margins.cells(nodes) - sum(interval.cells for interval in seen)
            if factor > 0:
                rest = Interval(0.0, spare / max(unseen, 1), unseen)
                most += factor * Fraction(_most_entropy([*seen, rest]) + _FLOAT_ERROR)
            else:
                rest = Interval(0.0, spare, min(unseen, 1))
                most += factor * Fraction(_least_entropy([*seen, rest]) - _FLOAT_ERROR)
        return most


def _entropy_of(p: float) -> float:
    return -p * log2(p) if p > 0 else 0.0


def _most_entropy(intervals: list[Interval]) -> float:
    """Entropy is greatest when the probabilities are as level as their bounds allow."""

    def levelled(exponent: float) -> list[tuple[float, int]]:
        return [(min(max(2**exponent, low), high), n) for low, high, n in intervals]

    exponent = boundary(lambda e: fsum(p * n for p, n in levelled(e)) < 1, -400.0, 0.0)
    return fsum(n * _entropy_of(p) for p, n in levelled(exponent))


def _least_entropy(intervals: list[Interval]) -> float:
    """Each -p log p lies above its chord, so fill the outcomes with the flattest chords first."""
    bits = fsum(n * _entropy_of(low) for low, _, n in intervals)
    left = 1 - fsum(n * low for low, _, n in intervals)
    chords = [
        ((_entropy_of(high) - _entropy_of(low)) / (high - low), n * (high - low))
        for low, high, n in intervals
        if high > low
    ]
    for slope, room in sorted(chords):
        bits += slope * min(room, left)
        left -= min(room, left)
    return max(bits, 0.0)
