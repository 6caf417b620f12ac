"""Turn a table into outcomes with integer weights."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from gdag.deadline import NEVER, Deadline
from gdag.dsl.names import listed, spell
from gdag.dsl.values import as_value, missing_marks
from gdag.errors import InputError, LimitError, Place
from gdag.reasoner.data.probabilities import Outcome as Outcome
from gdag.reasoner.data.probabilities import Weighted, number, weigh

if TYPE_CHECKING:
    from gdag.dsl.tables import RawTable
    from gdag.reasoner.data.layout import Layout

MAX_OUTCOMES = 2**18
MAX_SAMPLE = 10**12

_FAILED = re.compile(r"none|-?inf|#[a-z/0]+[!?]?", re.I)
_DECIMAL = re.compile(r"[+-]?[0-9]*\.[0-9]+([eE][+-]?[0-9]+)?")
_FEW_VALUES = 10


def weights_of(
    layout: "Layout", settings: Collection[str] = (), deadline: Deadline = NEVER
) -> Weighted:
    """Read the rest of a table. Probabilities may be conditional on some of the `settings`."""
    names, column, first = layout.variables, layout.weight, layout.first
    counts = Counter[Outcome]()
    cells: dict[Outcome, tuple[str, Place]] = {}
    starts: dict[Outcome, Place] = {}
    for table in deadline.watch(layout.batches, 1):
        distinct = _distinct_rows(table, list(names), column, deadline)
        for row, outcome, cell, repeats in deadline.watch(distinct):
            place = table.place(row)
            starts.setdefault(outcome, place)
            if not layout.probabilities:
                counts[outcome] += repeats * (whole_count(cell, place) if column else 1)
            elif outcome in cells or repeats > 1:
                raise InputError("this outcome of the nodes has two rows; give it one", place)
            else:
                cells[outcome] = cell, place
        _refuse_many(len(starts), first.place())
    _refuse_markers(list(names), starts)
    nodes = tuple(names.values())
    if column and cells:
        # Without a graph, a header such as p(a,b|x,y) names the settings.
        given = column.partition("|")[2].casefold()
        settings = settings or [node for node in nodes if node.casefold() in given]
        found = weigh(nodes, cells, first.place(), settings, deadline)
    else:
        found = sample(nodes, counts, first.place())
    if not column:
        _refuse_measurements(list(names), counts, first.place())
    if others := [name for name in first.names if name not in names and name != column]:
        remark = f"Left out, since not among the nodes: {listed(others[:20])}."
        return found._replace(remarks=(*found.remarks, remark))
    return found


def sample(nodes: tuple[str, ...], counts: dict[Outcome, int], place: Place) -> Weighted:
    """Return outcomes that occurred so often."""
    if not 0 < sum(counts.values()) <= MAX_SAMPLE:
        raise InputError(f"the counts must sum to between 1 and {MAX_SAMPLE:,}", place)
    return Weighted(nodes, counts, "sample")


def whole_count(cell: str, place: Place) -> int:
    """Return a cell that says how often a row occurred."""
    if len(cell) < 15 and cell.isascii() and cell.isdigit():
        return int(cell)
    count = number(cell, "count", place)
    if count < 0 or count.denominator != 1:
        hint = 'call a column of probabilities "p"'
        raise InputError(f"the count {cell} is not a whole number, 0 or more; {hint}", place)
    return int(count)


def _distinct_rows(
    table: "RawTable", names: list[str], column: str | None, deadline: Deadline
) -> Iterable[tuple[int, Outcome, str, int]]:
    """Return each distinct row's first position, its outcome, its weight, and how often it is."""
    texts = [table.text(name) for name in ([*names, column] if column else names)]
    repeats = Counter(deadline.watch(zip(*texts, strict=True)))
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


def _refuse_measurements(names: list[str], counts: Counter[Outcome], place: Place) -> None:
    """Refuse a column of many numbers that seldom recur, unless they are codes from 0 or 1."""
    for name, values in zip(names, map(set, zip(*counts, strict=True)), strict=True):
        if len(values) <= max(_FEW_VALUES, counts.total() // _FEW_VALUES):
            continue
        numeric = all(isinstance(value, int) or _DECIMAL.fullmatch(value) for value in values)
        if numeric and not values <= set(range(len(values) + 1)):
            raise InputError(
                f"{spell(name)} looks continuous, with {len(values):,} different numbers in "
                f"{counts.total():,} rows; group them into a few levels, or use `gdag falsify`. "
                'If each number is a category, add a column "count"',
                place,
            )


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
