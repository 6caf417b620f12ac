"""Read a square matrix, from a file, from text, from a data frame or from rows."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from gdag.dsl.delimited import NUMBER, Rows, read_rows, triangle, used_width, without_title
from gdag.dsl.names import spell
from gdag.dsl.spec import Excerpt
from gdag.dsl.tables import (
    Cells,
    RawTable,
    Source,
    check_names,
    from_columns,
    matching,
    with_points,
)
from gdag.errors import InputError, Place


def read_matrix(source: Source | Iterable[Iterable[Any]]) -> RawTable:
    """Return a square matrix, in which row i and column i have the name `names[i]`.

    Names may stand above the matrix, to its left, or both; without any they count from 1.
    """
    if isinstance(source, str | os.PathLike | Excerpt):
        return _matrix_from_text(list(read_rows(source)))
    given: Any = source
    if not hasattr(given, "columns") and not hasattr(given, "items"):
        if not hasattr(given, "__iter__"):
            raise InputError(f"a matrix is a path, a DataFrame or rows, not {given!r}")
        rows = from_columns(dict(enumerate(given, 1)))
        _require_square(len(rows.names), len(rows), rows.place())
        turned = zip(*map(rows.text, rows.names), strict=True)
        return _square(list(map(list, turned)), None, None, rows)
    table = from_columns(given)
    columns, names, labels = list(table.columns.values()), list(table.names), None
    if len(columns) == len(table) + 1:
        labels, columns, names = table.text(names[0]), columns[1:], names[1:]
    elif hasattr(given, "index") and list(given.index) != list(range(len(table))):
        labels = [str(label).strip() for label in given.index]
    _require_square(len(table), len(columns), table.place())
    return _square(columns, names, labels, table)


def _matrix_from_text(batches: list[Rows]) -> RawTable:
    lines = [line for batch in batches for line in batch.lines]
    texts = [text.replace(batch.separator, "\0") for batch in batches for text in batch.texts]
    rows = Rows(batches[0].file, lines, texts, "\0")
    rows = triangle(rows) or without_title(rows)
    top, model = rows.row(0), rows.lines[-1]
    top, width = top[: used_width(top)], used_width(rows.row(-1))

    def is_name(cell: str) -> bool:
        return not NUMBER.fullmatch(cell) and cell.casefold() not in ("true", "false")

    headed = is_name(top[-1]) or not top[0] or len(rows) == width + 1 or len(top) == width - 1
    rows, width = rows.after(headed), max(width, len(top))
    columns = rows.columns(width, model)
    # Of the columns of words beside a matrix, the first names its rows and the rest are remarks.
    ends = zip(rows.row(0), rows.row(-1), strict=False) if len(rows) else ()
    aside = [i for i, pair in enumerate(ends) if all(is_name(cell or "0") for cell in pair)]
    if width - len(aside) != len(rows):
        aside = [0] if width == len(rows) + 1 or 0 in aside else []
    _require_square(len(rows), width - len(aside), Place(rows.file))
    labels = columns[aside[0]] if aside else None
    if 0 in aside and top[0] and len(top) < width:
        top = ["", *top]
    names = [name for i, name in enumerate(top) if i not in aside] if headed else None
    columns, _ = with_points([c for i, c in enumerate(columns) if i not in aside], rows, False)
    return _square(columns, names, labels, RawTable({}, rows.file, rows.lines))


def _require_square(height: int, width: int, place: Place) -> None:
    if height != width or not height:
        raise InputError(
            f"the matrix has {height:,} rows and {width:,} columns, and must be square", place
        )


def _square(
    columns: Sequence[Cells],
    names: list[str] | None,
    labels: Sequence[str] | None,
    origin: RawTable,
) -> RawTable:
    """Name the columns, and put them in the order of the rows."""
    height, place = len(columns), origin.place()
    order = list(labels or names or map(str, range(1, height + 1)))
    if len(names or order) != height:
        raise InputError(
            f"the matrix has {height} columns but {len(names or ())} names; "
            "the header must be one row that names each column",
            place,
        )
    check_names(names or order, place)
    named = dict(zip(names or order, columns, strict=True))
    ordered = {}
    for row, label in enumerate(order):
        name = matching(label, named)
        if name is None or name in ordered:
            problem = "an earlier row" if name else "no column"
            raise InputError(
                f"this row is called {spell(label)}, and {problem} has that name", origin.place(row)
            )
        ordered[name] = named[name]
    return replace(origin, columns=ordered)
