"""Read written probabilities: whether they are rounded, and whether they are conditional."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import combinations
from math import lcm, prod
from typing import Literal, NamedTuple

from gdag.deadline import NEVER, Deadline
from gdag.dsl.names import listed
from gdag.dsl.values import Value
from gdag.errors import InputError, LimitError, Place

Outcome = tuple[Value, ...]
Kind = Literal["exact", "rounded", "sample"]

_NUMBER = re.compile(
    r"\+?[0-9]{1,1500} ?/ ?[1-9][0-9]{0,1499}"
    r"|[-+]?([0-9]{1,99}\.?[0-9]{0,500}|\.[0-9]{1,500})([eE][-+]?[0-9]{1,3})? ?%?"
)
# One decimal place is never read as rounding, and single precision has only seven.
_FEWEST_PLACES, _MOST_PLACES = 2, 7
_MOST_SETTINGS = 14


class Weighted(NamedTuple):
    """What a `Distribution` is made of."""

    nodes: tuple[str, ...]
    weights: dict[Outcome, int]
    kind: Kind
    margin: Fraction = Fraction(0)
    remarks: tuple[str, ...] = ()


def weigh(
    nodes: tuple[str, ...],
    cells: Mapping[Outcome, tuple[str, Place]],
    at: Place,
    settings: Collection[str] = (),
    deadline: Deadline = NEVER,
) -> Weighted:
    """Return probabilities written as text, with the margin that their rounding leaves.

    They may be conditional on some of the `settings`, which are then made uniform.
    """
    watch = deadline.watch
    unit, chances = _chances(cells, deadline)
    scale = _denominator(watch(chances.values()), at)
    given, totals = _conditioned(nodes, chances, unit, settings, at, deadline)
    total = {row: totals[tuple(row[i] for i in given)] for row in watch(chances)}
    joint = {row: p / total[row] for row, p in watch(chances.items())}
    common = _denominator(watch(joint.values()), at)
    weights = {row: int(p * common) for row, p in watch(joint.items())}
    remarks = []
    if given:
        names = listed(nodes[i] for i in given)
        remarks.append(
            f"The probabilities are read as conditional on {names}, "
            f"with all {len(totals):,} settings equally likely."
        )
    # Rounding does not land on tenths or on halves, quarters and eighths throughout.
    if set(totals.values()) == {1} and (not unit or 10 % scale == 0 or scale.bit_count() == 1):
        if unit and scale > 1:
            remarks.append(
                "The decimals are taken as exact. If they are rounded, give more digits, or counts."
            )
        return Weighted(nodes, weights, "exact", remarks=tuple(remarks))
    shift = max(abs(joint[row] - p) for row, p in watch(chances.items()))
    margin = (unit + shift) / len(totals)
    return Weighted(nodes, weights, "rounded", margin, tuple(remarks))


def number(cell: str, what: str, place: Place) -> Fraction:
    """Return a fraction, a decimal or a percentage."""
    if not _NUMBER.fullmatch(cell):
        raise InputError(f"the {what} {cell[:40]!r} is not a number", place)
    return Fraction(cell.replace(" ", "").rstrip("%")) / (100 if cell.endswith("%") else 1)


def _chances(
    cells: Mapping[Outcome, tuple[str, Place]], deadline: Deadline
) -> tuple[Fraction, dict[Outcome, Fraction]]:
    watch = deadline.watch
    chances = {row: number(cell, "probability", at) for row, (cell, at) in watch(cells.items())}
    unit = _last_place(cell for cell, _ in watch(cells.values()))
    least, most = -unit / 100, 1 + unit / 100
    for outcome, p in watch(chances.items()):
        if not least <= p <= most:
            cell, place = cells[outcome]
            hint = '; call a column of counts "count"' if p > 1 else ""
            raise InputError(f"the probability {cell} is not between 0 and 1{hint}", place)
    return unit, {outcome: max(p, Fraction(0)) for outcome, p in watch(chances.items())}


def _denominator(chances: Iterable[Fraction], at: Place) -> int:
    scale = 1
    for p in chances:
        if (scale := lcm(scale, p.denominator)).bit_length() > 5_000:
            raise LimitError("the common denominator is past the limit of 1,500 digits", at)
    return scale


def _conditioned(
    nodes: tuple[str, ...],
    chances: dict[Outcome, Fraction],
    unit: Fraction,
    settings: Collection[str],
    at: Place,
    deadline: Deadline,
) -> tuple[tuple[int, ...], dict[Outcome, Fraction]]:
    """Return the columns at each of whose values the rows sum to 1, and those sums."""
    total = sum(deadline.watch(chances.values()), Fraction(0))
    sizes = {i: len({row[i] for row in chances}) for i, n in enumerate(nodes) if n in settings}
    free = [i for i, size in sizes.items() if size > 1][:_MOST_SETTINGS]
    choices = (c for n in range(len(nodes)) for c in combinations(free, n))
    for given in choices if total > Fraction(3, 2) else [()]:
        count = prod(sizes[i] for i in given)
        if abs(total - count) > min(unit * len(chances), Fraction(count, 2)):
            continue
        totals, rows = defaultdict[Outcome, Fraction](Fraction), Counter[Outcome]()
        for row, p in deadline.watch(chances.items()):
            totals[setting := tuple(row[i] for i in given)] += p
            rows[setting] += 1
        near = all(t and abs(t - 1) <= unit * rows[s] for s, t in deadline.watch(totals.items()))
        if near and len(totals) == count:
            return given, dict(totals)
    message = f"the probabilities sum to {f'{float(total):.8g}' if unit else total}, not 1"
    if total > Fraction(3, 2) and free:
        message += f", nor to 1 at every setting of {listed(nodes[i] for i in free)}"
    elif total > Fraction(3, 2):
        message += "; a table may be conditional only on nodes without parents, as in p(A,B|X,Y)"
    raise InputError(message, at)


def _last_place(cells: Iterable[str]) -> Fraction:
    """Return the unit of the last place that all decimals can be trusted to, or 0 if none."""
    numbers = [
        Decimal(cell.rstrip("% ")).scaleb(-2 if cell.endswith("%") else 0)
        for cell in cells
        if "/" not in cell and not cell.isdigit()
    ]
    if not any(numbers):
        return Fraction(0)
    # Trailing zeros may have been dropped, from a count of places or of significant figures.
    places = max(-int(number.as_tuple().exponent) for number in numbers)
    figures = max(len(number.as_tuple().digits) for number in numbers)
    places = min(places, figures - 1 - max(numbers).adjusted(), _MOST_PLACES)
    return Fraction(1, 10 ** max(places, _FEWEST_PLACES))
