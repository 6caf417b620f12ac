"""Read a table from a file, from text or from a data frame.

Importing this module imports numpy, so import it where a table is read.

>>> (table,) = read_batches(Excerpt("Doses\\n\\nA; p\\n0; 0,25\\n1; 3/4", Place("doses.csv")))
>>> table.names, table.text("p"), table.place(1).line
(('A', 'p'), ['0.25', '3/4'], 5)
"""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, Protocol
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from gdag.dsl.delimited import NUMBER, Rows, read_rows, triangle, used_width, without_title
from gdag.dsl.names import check_name, spell
from gdag.dsl.spec import Excerpt
from gdag.errors import InputError, Place
from gdag.files import StrPath


class Frame(Protocol):
    """A pandas or polars DataFrame."""

    @property
    def columns(self) -> Any: ...


Cells = list[str] | NDArray[Any]
"""A column: text, with "" for an empty cell, or numbers, with NaN."""

_DECIMAL_COMMA = re.compile(r"[+-]?[0-9]*,[0-9]+([eE][+-]?[0-9]+)?")
_DECIMAL_POINT = re.compile(r"[+-]?[0-9,]*\.[0-9]+(,[0-9]+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")
_NULLS = frozenset({"None", "nan", "NaN", "NaT", "<NA>"})
_TOTALS = frozenset({"total", "totals", "grand total", "sum"})
_RESPELT = re.compile(r"[\u0300-\u036f\u1160-\u11ff\u3099\u309a\uff01-\uff5e\xa0]|[^\W\d_]\.$")


@dataclass(frozen=True, eq=False)
class RawTable:
    """Named columns of one length. `lines` holds each row's line, if it came from text.

    Text has lost its padding, decimal commas and second spellings. A batch of nothing but numbers
    is parsed in one go, and `written` keeps its spelling.
    """

    columns: dict[str, Cells]
    file: str
    lines: Sequence[int] | NDArray[np.intp] | None = None
    written: Rows | None = None

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The columns' names, from left to right."""
        return tuple(self.columns)

    @cached_property
    def _spelling(self) -> dict[str, list[str]]:
        if self.written is None:
            return {}
        columns = self.written.columns(len(self.written.row(0)), 0)
        return dict(zip(self.names, columns[-len(self.names) :], strict=True))

    def text(self, name: str) -> list[str]:
        """Return one column's cells as text."""
        cells = self._spelling.get(name, self.columns[name])
        if isinstance(cells, list):
            return cells
        numbers, codes = np.unique(cells, return_inverse=True)
        return list(np.array([str(x) if x == x else "" for x in numbers], object)[codes])

    def place(self, row: int | None = None) -> Place:
        """Return where a row is, counting from 0, or else where the table is."""
        if row is None:
            return Place(self.file)
        if self.lines is None:
            return Place(f"{self.file}, row {row}")
        return Place(self.file, int(self.lines[row]))


Source = StrPath | Excerpt | RawTable | Frame | Mapping[Any, Iterable[Any]]
"""A path, "-" for standard input, text with its place, a DataFrame, or columns by name."""


def matching(name: str, names: Collection[str]) -> str | None:
    """Return the one of `names` that is meant, in any letter case that leaves no doubt."""
    if name in names:
        return name
    alike = [other for other in names if other.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else None


def read_batches(source: Source, known: Collection[str] = ()) -> Iterator[RawTable]:
    """Yield a table in pieces, so that a caller can shrink each before it reads the next.

    It has a header and at least one row. A header of numbers is refused as a row of data, unless
    they are among the `known` names.
    """
    if isinstance(source, str | os.PathLike | Excerpt):
        return _from_text(read_rows(source), known)
    return iter([source if isinstance(source, RawTable) else from_columns(source)])


def _from_text(batches: Iterator[Rows], known: Collection[str]) -> Iterator[RawTable]:
    rows = next(batches)
    if len(rows.row(0)) == 1 and triangle(rows):
        raise InputError(
            "this is a covariance matrix in Tetrad's format, not a table of observations; "
            "give the rows that it came from, or use `gdag moral --covariance`",
            Place(rows.file),
        )
    rows = without_title(rows)
    header, place, rows = rows.row(0), rows.place(0), rows.after(1)
    if not len(rows):
        raise InputError("the table has a header but no rows", place)
    header = [header[0].removeprefix("# "), *header[1 : used_width(header)]]
    if _has_row_names(header, rows):
        header = ["", *header]
    first = int(_has_index(header, (rows.row(i)[0] for i in range(len(rows)))))
    _check_header(header, first, rows, known, place)
    check_names(header[first:], place, first)
    commas = False
    for batch in chain([rows], batches):
        if (numbers := _numbers(batch, len(header))) is not None:
            named = dict(zip(header[first:], numbers[first:], strict=True))
            yield RawTable(named, batch.file, batch.lines, batch)
            continue
        columns = batch.columns(len(header), place.line or 1)
        _refuse_totals(columns[0], batch)
        columns, commas = with_points(columns[first:], batch, commas)
        named = dict(zip(header[first:], map(_spelt_alike, columns), strict=True))
        yield RawTable(named, batch.file, batch.lines)


def _numbers(rows: Rows, width: int) -> NDArray[np.float64] | None:
    """Return the columns if every cell is a number."""
    with suppress(ValueError):
        found = np.loadtxt(rows.texts, delimiter=rows.separator, comments=None, ndmin=2)
        if found.shape == (len(rows), width):
            return np.ascontiguousarray(found.T)
    return None


def _has_index(names: list[str], first: Iterable[object]) -> bool:
    """Return whether the first column is an index, as pandas saves it."""
    return len(names) > 1 and names[0] in ("", "Unnamed: 0") and max(Counter(first).values()) == 1


def _has_row_names(header: list[str], rows: Rows) -> bool:
    """Return whether each row starts with a name that has no header, as R writes them."""
    if not header[0] or any(
        used_width(rows.row(i)) != len(header) + 1 for i in range(min(len(rows), 3))
    ):
        return False
    # Other values could be data, in a table that lacks the name of some other column.
    names = [text.partition(rows.separator)[0].strip() for text in rows.texts]
    if all(name.isdecimal() and len(name) < 20 for name in names):
        return len(names) > 2 and all(a < b for a, b in pairwise(map(int, names)))
    return len(set(names)) == len(names) and all(any(map(str.isalpha, name)) for name in names)


def _check_header(
    header: list[str], first: int, rows: Rows, known: Collection[str], place: Place
) -> None:
    names = header[first:]
    numbers = [name for name in names if NUMBER.fullmatch(name) and name not in known]
    if not numbers:
        return
    columns = rows.columns(len(header), place.line or 1)[first:]
    recurring = all(name in column for name, column in zip(names, columns, strict=True))
    if not recurring and any(names == [str(i + n) for i in range(len(names))] for n in (0, 1)):
        return
    if len(numbers) == len(names) or recurring or not all(map(str.isdigit, numbers)):
        raise InputError(
            f"this row holds the number {numbers[0]} and looks like data; "
            "put a row of column names above it",
            place,
        )


def check_names(names: Sequence[str], place: Place, skipped: int = 0) -> None:
    """Refuse a header with a blank, faulty or repeated name."""
    for number, name in enumerate(names, 1 + skipped):
        if not name:
            raise InputError(
                f"column {number} has no name; the header must be one row that names each column",
                place,
            )
        check_name(name, place)
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(
                f"{count} columns are called {spell(name)}; "
                "the header must be one row that gives each column its own name",
                place,
            )


def _refuse_totals(column: list[str], rows: Rows) -> None:
    last = column[-1]
    if last.casefold().rstrip(":") in _TOTALS and column.count(last) == 1:
        raise InputError(f"this row starts with {last} and is not data; delete it", rows.place(-1))


def with_points(
    columns: list[list[str]], rows: Rows, settled: bool
) -> tuple[list[list[str]], bool]:
    """Turn decimal commas into points, once some cell has `settled` that they are decimal."""
    found = {
        i: commas
        for i, column in enumerate(columns)
        if rows.separator != ","
        and "," in "".join(column)
        and (commas := list(filter(_DECIMAL_COMMA.fullmatch, dict.fromkeys(column))))
    }
    settled = settled or not all(map(_THOUSANDS.fullmatch, chain(*found.values())))
    for i, commas in found.items():
        cells = columns[i]
        if not settled:
            unclear: str | None = commas[0]
        else:
            unclear = next((c for c in cells if "." in c and _DECIMAL_POINT.fullmatch(c)), None)
        if unclear:
            raise InputError(
                f"in {unclear} it is unclear what marks decimals and what thousands; "
                "write numbers with a decimal point and no thousands separator",
                rows.place(cells.index(unclear)),
            )
        points = {cell: cell.replace(",", ".") for cell in commas}
        columns[i] = list(map(points.get, cells, cells))
    return columns, settled


def _spelt_alike(cells: list[str]) -> list[str]:
    """Merge a value into another that differs only by a full stop or by its Unicode form."""
    text = "\0".join(cells) + "\0"
    if text.isascii() and ".\0" not in text:
        return cells
    values = set(cells)
    plain = {v: normalize("NFKC", v).removesuffix(".") for v in filter(_RESPELT.search, values)}
    known = {value: other for value, other in plain.items() if other in values}
    return list(map(known.get, cells, cells))


def from_columns(source: Any) -> RawTable:
    """Return a data frame, or a mapping from names to columns, as a table."""
    place = Place("<table>")
    if hasattr(source, "get_columns"):
        pairs = [(column.name, column) for column in source.get_columns()]
    elif hasattr(source, "items"):
        pairs = list(source.items())
    else:
        raise InputError(
            "a table is a path, a DataFrame or a mapping from names to columns, "
            f"not {type(source).__name__}"
        )
    names = [str(name).strip() for name, _ in pairs]
    columns = [_cells(values, name) for name, (_, values) in zip(names, pairs, strict=True)]
    if not columns or not len(columns[0]):
        raise InputError("the table is empty", place)
    if _has_index(names, columns[0]):
        del names[0], columns[0]
    check_names(names, place)
    for name, column in zip(names, columns, strict=True):
        if len(column) != len(columns[0]):
            raise InputError(
                f"the column {spell(name)} has {len(column)} values, "
                f"but {spell(names[0])} has {len(columns[0])}",
                place,
            )
    return RawTable(dict(zip(names, columns, strict=True)), place.file)


def _cells(values: Any, name: str) -> Cells:
    """Return a column as integers, floats or text."""
    if isinstance(values, str | bytes | Mapping) or not hasattr(values, "__iter__"):
        raise InputError(f"the column {spell(name)} must be a sequence of values")
    if getattr(values, "ndim", 1) != 1:
        raise InputError(f"the column {spell(name)} has {values.ndim} dimensions, not one")
    if hasattr(values, "null_count"):  # polars joins chunks with threads, which a fork has lost.
        plain = values.dtype.is_integer() or values.dtype.is_float()
        whole = values.n_chunks() == 1 and not values.null_count()
        values = values.to_numpy() if plain and whole else values.to_list()
    dtype = getattr(values, "dtype", None)
    if isinstance(dtype, np.dtype) and dtype.kind in "iuf" and not hasattr(values, "filled"):
        return np.asarray(values)
    cells = values.tolist() if hasattr(values, "tolist") else list(values)
    try:
        if set(map(type, cells)) != {str}:
            cells = [
                c if isinstance(c, str) else "" if (t := str(c)) in _NULLS else t for c in cells
            ]
    except ValueError:
        raise InputError(f"the column {spell(name)} holds a number that is too long") from None
    return _spelt_alike(list(map(str.strip, cells)))
