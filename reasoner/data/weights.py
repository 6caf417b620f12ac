"""Turn a table into outcomes with integer weights, and judge whether its decimals are rounded."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from math import lcm
from typing import TYPE_CHECKING, Literal, NamedTuple

from gdag.dsl.headers import COUNT, PROBABILITY
from gdag.dsl.names import listed, spell
from gdag.dsl.values import Value, as_value
from gdag.errors import InputError, LimitError, Place, suggestion

if TYPE_CHECKING:
    from gdag.dsl.tables import Source, Table

MAX_OUTCOMES = 2**18
MAX_SAMPLE = 10**12

Outcome = tuple[Value, ...]
Kind = Literal["exact", "rounded", "sample"]

_NUMBER = re.compile(
    r"\+?[0-9]{1,500} ?/ ?[1-9][0-9]{0,499}"
    r"|[-+]?([0-9]{1,99}\.?[0-9]{0,500}|\.[0-9]{1,500})([eE][-+]?[0-9]{1,3})? ?%?"
)
_MISSING = re.compile(r"n/?a|nan|null|none|-?inf|[-?.]|#[a-z/0]+[!?]?", re.I)
# One decimal place is never read as rounding, and single precision has only seven.
_FEWEST_PLACES, _MOST_PLACES = 2, 7


class Weighted(NamedTuple):
    """What a `Distribution` is made of."""

    nodes: tuple[str, ...]
    weights: dict[Outcome, int]
    kind: Kind
    margin: Fraction = Fraction(0)


def read_weights(source: "Source", nodes: Collection[str], hidden: Collection[str]) -> Weighted:
    """Read a table. If there are `nodes`, keep only their columns and those of `hidden` ones."""
    from gdag.dsl.tables import read_batches

    batches = read_batches(source, [*nodes, *hidden])
    first = next(batches)
    names, column = _roles(first, nodes, hidden)
    counts = Counter[Outcome]()
    cells: dict[Outcome, tuple[str, Place]] = {}
    starts: dict[Outcome, Place] = {}
    for table in chain([first], batches):
        for row, outcome, cell, repeats in _distinct_rows(table, list(names), column):
            place = table.place(row)
            starts.setdefault(outcome, place)
            if column is None or column.casefold() in COUNT:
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
        Decimal(cell.rstrip("% ")).scaleb(-2 * cell.endswith("%"))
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


def _roles(
    table: "Table", nodes: Collection[str], hidden: Collection[str]
) -> tuple[dict[str, str], str | None]:
    """Return the node that each column stands for, and the column of weights if there is one."""
    names: dict[str, str] = {}
    for column in table.names:
        alike = [n for n in nodes if n.casefold() == column.casefold() and n not in table.names]
        if column in nodes or column in hidden:
            names[column] = column
        elif len(alike) == 1 and alike[0] not in names.values():
            names[column] = alike[0]
    others = [column for column in table.names if column not in names]
    weights = [column for column in others if column.casefold() in PROBABILITY + COUNT]
    if not nodes:
        # A capital P is a node's name, unless it holds fractions.
        if "P" in weights and not any({*"./"} & {*(cell or "")} for cell in table.text("P")):
            weights.remove("P")
        names = {column: column for column in table.names if column not in weights}
    if missing := [node for node in nodes if node not in names.values()]:
        hint = suggestion(missing[0], others) or f"; it has {listed(table.names[:20])}"
        raise InputError(f"the table has no column {listed(missing, ' or ')}{hint}", table.place())
    if len(weights) > 1:
        raise InputError(f"{listed(weights)} would both weigh the rows; keep one", table.place())
    # Other columns are left out, unless they could be weights under another name.
    for column in others if nodes and not weights else ():
        if any(_NUMBER.fullmatch(cell or "") for cell in table.text(column)[:100]):
            raise InputError(
                f"the column {spell(column)} is not a node of the graph; remove it, "
                'or call it "p" if it holds probabilities or "count" if it holds counts',
                table.place(),
            )
    if not names:
        raise InputError("the table needs a column for each node", table.place())
    return names, weights[0] if weights else None


def _distinct_rows(
    table: "Table", names: list[str], column: str | None
) -> Iterable[tuple[int, Outcome, str, int]]:
    """Return each distinct row's first position, its outcome, its weight, and how often it is."""
    import polars as pl

    used = [*names, column] if column else names
    for name in used:
        if table.frame[name].has_nulls():
            place = table.place(table.frame[name].is_null().arg_true()[0])
            raise InputError(f"{spell(name)} is empty in this row; fill it or drop the row", place)
    # Numbered columns cannot clash with the two that are added, nor be read as patterns.
    frame = pl.DataFrame({str(i): table.frame[name] for i, name in enumerate(used)})
    grouped = frame.with_row_index("row").group_by(frame.columns).agg(pl.min("row"), pl.len())
    _refuse_many(grouped.height, table.place())
    *columns, rows, repeats = (series.to_list() for series in grouped.sort("row"))
    cells = list(map(str, columns.pop())) if column else [""] * len(rows)
    values = [map({cell: as_value(cell) for cell in set(c)}.__getitem__, c) for c in columns]
    return zip(rows, zip(*values, strict=True), cells, repeats, strict=True)


def _refuse_many(outcomes: int, place: Place) -> None:
    if outcomes > MAX_OUTCOMES:
        hint = "group continuous values into a few levels"
        raise LimitError(f"the table is past the limit of {MAX_OUTCOMES:,} outcomes; {hint}", place)


def _refuse_markers(names: list[str], starts: dict[Outcome, Place]) -> None:
    """Refuse a mark for a missing value among numbers, and one word in two letter cases."""
    for i, (name, column) in enumerate(zip(names, zip(*starts, strict=True), strict=True)):
        values = dict.fromkeys(column)
        words = [value for value in values if isinstance(value, str)]
        seen: dict[str, str] = {}
        for word in words:
            if _MISSING.fullmatch(word) and len(words) < len(values):
                problem = f"{word} marks a missing value of {spell(name)}; fill it or drop the row"
            elif len(word) > 2 and (other := seen.setdefault(word.casefold(), word)) != word:
                problem = f"{spell(name)} has both {other} and {word}; spell each value one way"
            else:
                continue
            raise InputError(problem, next(p for row, p in starts.items() if row[i] == word))
