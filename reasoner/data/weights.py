"""Turn a table into outcomes with integer weights, and judge whether its decimals are rounded."""

import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from math import lcm
from typing import TYPE_CHECKING, Literal, NamedTuple

from gdag.dsl.names import spell
from gdag.dsl.values import Value, as_value, missing_marks
from gdag.errors import InputError, LimitError, Place

if TYPE_CHECKING:
    from gdag.dsl.tables import Table
    from gdag.reasoner.data.layout import Layout

MAX_OUTCOMES = 2**18
MAX_SAMPLE = 10**12

Outcome = tuple[Value, ...]
Kind = Literal["exact", "rounded", "sample"]

_NUMBER = re.compile(
    r"\+?[0-9]{1,500} ?/ ?[1-9][0-9]{0,499}"
    r"|[-+]?([0-9]{1,99}\.?[0-9]{0,500}|\.[0-9]{1,500})([eE][-+]?[0-9]{1,3})? ?%?"
)
_FAILED = re.compile(r"none|-?inf|#[a-z/0]+[!?]?", re.I)
# One decimal place is never read as rounding, and single precision has only seven.
_FEWEST_PLACES, _MOST_PLACES = 2, 7


class Weighted(NamedTuple):
    """What a `Distribution` is made of."""

    nodes: tuple[str, ...]
    weights: dict[Outcome, int]
    kind: Kind
    margin: Fraction = Fraction(0)


def weights_of(layout: "Layout") -> Weighted:
    """Read the rest of a table."""
    names, column, first = layout.variables, layout.weight, layout.first
    counts = Counter[Outcome]()
    cells: dict[Outcome, tuple[str, Place]] = {}
    starts: dict[Outcome, Place] = {}
    for table in layout.batches:
        for row, outcome, cell, repeats in _distinct_rows(table, list(names), column):
            place = table.place(row)
            starts.setdefault(outcome, place)
            if not layout.probabilities:
                counts[outcome] += repeats * (_count(cell, place) if column else 1)
            elif outcome in cells or repeats > 1:
                raise InputError("this outcome of the nodes has two rows; give it one", place)
            else:
                cells[outcome] = cell, place
        _refuse_many(len(starts), first.place())
    _refuse_markers(list(names), starts)
    if cells:
        return weigh(tuple(names.values()), cells, first.place())
    if not 0 < counts.total() <= MAX_SAMPLE:
        raise InputError(f"the counts must sum to between 1 and {MAX_SAMPLE:,}", first.place())
    return Weighted(tuple(names.values()), counts, "sample")


def weigh(nodes: tuple[str, ...], cells: dict[Outcome, tuple[str, Place]], at: Place) -> Weighted:
    """Return probabilities written as text, with the margin that their rounding leaves."""
    chances = {outcome: _number(cell, "probability", p) for outcome, (cell, p) in cells.items()}
    unit = _last_place(cell for cell, _ in cells.values())
    for outcome, p in chances.items():
        if not -unit / 100 <= p <= 1 + unit / 100:
            cell, place = cells[outcome]
            hint = '; call a column of counts "count"' if p > 1 else ""
            raise InputError(f"the probability {cell} is not between 0 and 1{hint}", place)
        chances[outcome] = max(p, Fraction(0))
    scale = 1
    for p in chances.values():
        if (scale := lcm(scale, p.denominator)).bit_length() > 5_000:
            raise LimitError("the common denominator is past the limit of 1,500 digits", at)
    weights = {outcome: int(p * scale) for outcome, p in chances.items()}
    total = Fraction(sum(weights.values()), scale)
    if not total or abs(total - 1) > unit * len(cells):
        shown = f"{float(total):.8g}" if unit else total
        raise InputError(f"the probabilities sum to {shown}, not 1", at)
    # Rounding does not land on tenths or on halves, quarters and eighths throughout.
    if total == 1 and (not unit or 10 % scale == 0 or scale.bit_count() == 1):
        return Weighted(nodes, weights, "exact")
    return Weighted(nodes, weights, "rounded", unit + max(chances.values()) * abs(1 / total - 1))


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


def _number(cell: str, what: str, place: Place) -> Fraction:
    if not _NUMBER.fullmatch(cell):
        raise InputError(f"the {what} {cell!r} is not a number", place)
    return Fraction(cell.replace(" ", "").rstrip("%")) / (100 if cell.endswith("%") else 1)


def _count(cell: str, place: Place) -> int:
    if len(cell) < 15 and cell.isascii() and cell.isdigit():
        return int(cell)
    count = _number(cell, "count", place)
    if count < 0 or count.denominator != 1:
        hint = 'call a column of probabilities "p"'
        raise InputError(f"the count {cell} is not a whole number, 0 or more; {hint}", place)
    return int(count)


def _distinct_rows(
    table: "Table", names: list[str], column: str | None
) -> Iterable[tuple[int, Outcome, str, int]]:
    """Return each distinct row's first position, its outcome, its weight, and how often it is."""
    texts = [table.text(name) for name in ([*names, column] if column else names)]
    repeats = Counter(zip(*texts, strict=True))
    _refuse_many(len(repeats), table.place())
    backwards = zip(*map(reversed, texts), strict=True)
    first = dict(zip(backwards, reversed(range(len(table))), strict=True))
    columns = list(zip(*repeats, strict=True))
    cells = columns.pop() if column else [""] * len(repeats)
    values = [map({cell: as_value(cell) for cell in set(c)}.__getitem__, c) for c in columns]
    return zip(
        map(first.__getitem__, repeats),
        zip(*values, strict=True),
        cells,
        repeats.values(),
        strict=True,
    )


def _refuse_many(outcomes: int, place: Place) -> None:
    if outcomes > MAX_OUTCOMES:
        hint = "group continuous values into a few levels"
        raise LimitError(f"the table is past the limit of {MAX_OUTCOMES:,} outcomes; {hint}", place)


def _refuse_markers(names: list[str], starts: dict[Outcome, Place]) -> None:
    """Refuse a missing value, a failed formula among numbers, and one word in two letter cases."""
    for i, (name, column) in enumerate(zip(names, zip(*starts, strict=True), strict=True)):
        values = dict.fromkeys(column)
        words = [value for value in values if isinstance(value, str)]
        marks, seen = missing_marks(words), dict[str, str]()
        for word in words:
            if not word:
                problem = f"{spell(name)} is empty in this row; fill it or drop the row"
            elif word in marks or (_FAILED.fullmatch(word) and len(words) < len(values)):
                problem = f"{word} marks a missing value of {spell(name)}; fill it or drop the row"
            elif len(word) > 2 and (other := seen.setdefault(word.casefold(), word)) != word:
                problem = f"{spell(name)} has both {other} and {word}; spell each value one way"
            else:
                continue
            raise InputError(problem, next(p for row, p in starts.items() if row[i] == word))
