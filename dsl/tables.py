"""Read a table from a file, from text or from a data frame.

Importing this module imports polars, so import it where a table is read.

>>> (table,) = read_batches(Excerpt("Doses\\n\\nA; p\\n0; 0,25\\n1; 3/4", Place("doses.csv")))
>>> table.names, table.text("p"), table.place(1).line
(('A', 'p'), ['0.25', '3/4'], 5)
"""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from math import isnan
from typing import Any, Protocol

import polars as pl

from gdag.dsl.delimited import NUMBER, Rows, read_rows, used_width, without_title
from gdag.dsl.names import check_name, spell
from gdag.dsl.spec import Excerpt
from gdag.errors import InputError, Place
from gdag.files import StrPath


class Frame(Protocol):
    """A pandas or polars DataFrame."""

    @property
    def columns(self) -> Any: ...


_DECIMAL_COMMA = r"^([+-]?[0-9]*),([0-9]+(?:[eE][+-]?[0-9]+)?)$"
_THOUSANDS = r"^[+-]?[1-9][0-9]{0,2},[0-9]{3}$"
_NULLS = frozenset({"None", "nan", "NaN", "NaT", "<NA>"})
_TOTALS = frozenset({"total", "totals", "grand total", "sum"})
_RESPELT = r"[\p{M}\u1160-\u11ff\uff01-\uff5e\xa0]|\p{L}\.$"


@dataclass(frozen=True)
class Table:
    """Named columns of one length, with None for an empty cell.

    Cells from text stay text, but for their padding, decimal commas and second spellings.
    Numbers from a data frame stay numbers. `lines` holds each row's line, if it came from text.
    """

    frame: pl.DataFrame
    file: str
    lines: pl.Series | None = None

    def __len__(self) -> int:
        return self.frame.height

    @property
    def names(self) -> tuple[str, ...]:
        """The columns' names, from left to right."""
        return tuple(self.frame.columns)

    def text(self, name: str) -> list[str | None]:
        """Return one column's cells as text."""
        return self.frame[name].cast(pl.String).to_list()

    def place(self, row: int | None = None) -> Place:
        """Return where a row is, counting from 0, or else where the table is."""
        if row is None:
            return Place(self.file)
        if self.lines is None:
            return Place(f"{self.file}, row {row}")
        return Place(self.file, self.lines[row])


Source = StrPath | Excerpt | Table | Frame | Mapping[Any, Iterable[Any]]
"""A path, "-" for standard input, text with its place, a DataFrame, or columns by name."""


def matching(name: str, names: Collection[str]) -> str | None:
    """Return the one of `names` that is meant, in any letter case that leaves no doubt."""
    if name in names:
        return name
    alike = [other for other in names if other.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else None


def without_nan(numbers: pl.Series) -> pl.Series:
    """Return floats with None for each NaN."""
    return numbers.fill_nan(None) if isnan(numbers.sum()) else numbers


def whole(batches: Sequence[Table]) -> Table:
    """Return the pieces of a table as one."""
    if len(batches) == 1:
        return batches[0]
    lines = pl.concat([batch.lines for batch in batches if batch.lines is not None])
    return Table(pl.concat([batch.frame for batch in batches]), batches[0].file, lines)


def read_batches(source: Source, known: Collection[str] = ()) -> Iterator[Table]:
    """Yield a table in pieces, so that a caller can shrink each before it reads the next.

    It has a header and at least one row. A header of numbers is refused as a row of data, unless
    they are among the `known` names.
    """
    if isinstance(source, str | os.PathLike | Excerpt):
        return _from_text(read_rows(source), known)
    return iter([source if isinstance(source, Table) else from_columns(source)])


def _from_text(batches: Iterator[Rows], known: Collection[str]) -> Iterator[Table]:
    rows = without_title(next(batches))
    header, place, rows = rows.row(0), rows.place(0), rows.after(1)
    if not len(rows):
        raise InputError("the table has a header but no rows", place)
    header = [header[0].removeprefix("# "), *header[1 : used_width(header)]]
    if _has_row_names(header, rows):
        header = ["", *header]
    commas = False
    for batch in chain([rows], batches):
        columns = list(batch.columns(len(header), place.line or 1))
        if batch is rows:
            first = int(_has_index(header, columns))
            _check_header(header[first:], columns[first:], known, place)
            check_names(header[first:], place, first)
        _refuse_totals(columns[0], batch)
        columns, commas = with_points(columns[first:], batch, commas)
        if not batch.plain:
            columns = list(map(_spelt_alike, columns))
        frame = pl.DataFrame(dict(zip(header[first:], columns, strict=True)))
        yield Table(frame, batch.file, batch.lines)


def _has_index(names: list[str], columns: list[pl.Series]) -> bool:
    """Return whether the first column is an index, as pandas saves it."""
    return len(names) > 1 and names[0] in ("", "Unnamed: 0") and columns[0].is_unique().all()


def _has_row_names(header: list[str], rows: Rows) -> bool:
    """Return whether each row starts with a name that has no header, as R writes them."""
    if not header[0] or any(
        used_width(rows.row(i)) != len(header) + 1 for i in range(min(len(rows), 3))
    ):
        return False
    # Other values could be data, in a table that lacks the name of some other column.
    names = rows.cells.list.first().str.strip_chars()
    numbers = names.cast(pl.Int64, strict=False)
    if numbers.null_count():
        return names.is_unique().all() and names.str.contains(r"\p{L}").all()
    return len(names) > 2 and (numbers.diff() > 0).all()


def _check_header(
    names: list[str], columns: list[pl.Series], known: Collection[str], place: Place
) -> None:
    numbers = [name for name in names if NUMBER.fullmatch(name) and name not in known]
    recurring = all((column == name).any() for name, column in zip(names, columns, strict=True))
    counted = any(
        names == [str(i + start) for i in range(len(names))] and not recurring for start in (0, 1)
    )
    if counted or not numbers:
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


def _refuse_totals(column: pl.Series, rows: Rows) -> None:
    last = column[-1] or ""
    if last.casefold().rstrip(":") in _TOTALS and (column == last).sum() == 1:
        raise InputError(f"this row starts with {last} and is not data; delete it", rows.place(-1))


def with_points(
    columns: list[pl.Series], rows: Rows, settled: bool
) -> tuple[list[pl.Series], bool]:
    """Turn decimal commas into points, once some cell has `settled` that they are decimal."""
    found = {
        i: commas
        for i, column in enumerate(columns)
        if not rows.plain
        and column.str.contains(",", literal=True).any()
        and (commas := column.str.contains(_DECIMAL_COMMA)).any()
    }
    settled = settled or any(
        (commas & ~columns[i].str.contains(_THOUSANDS)).any() for i, commas in found.items()
    )
    for i, commas in found.items():
        points = columns[i].str.contains(r"^[+-]?[0-9,]*\.[0-9]+(,[0-9]+)?$")
        if not settled or points.any():
            row = (points if settled else commas).arg_true()[0]
            raise InputError(
                f"in {columns[i][row]} it is unclear what marks decimals and what thousands; "
                "write numbers with a decimal point and no thousands separator",
                rows.place(row),
            )
        columns[i] = columns[i].str.replace(_DECIMAL_COMMA, "$1.$2")
    return columns, settled


def _spelt_alike(column: pl.Series) -> pl.Series:
    """Merge a value into another that differs only by a full stop or by its Unicode form."""
    if not (unusual := column.str.contains(_RESPELT)).any():
        return column
    odd = column.filter(unusual).unique()
    plain = odd.str.normalize("NFKC").str.replace(r"(\p{L})\.$", "$1")
    known = plain.is_in(column.implode())
    return column.replace(odd.filter(known), plain.filter(known))


def from_columns(source: Any) -> Table:
    """Return a data frame, or a mapping from names to columns, as a table."""
    place = Place("<table>")
    if isinstance(source, pl.DataFrame):
        pairs = [(column.name, column) for column in source]
    elif hasattr(source, "items"):
        pairs = list(source.items())
    else:
        raise InputError(
            "a table is a path, a DataFrame or a mapping from names to columns, "
            f"not {type(source).__name__}"
        )
    names = [str(name).strip() for name, _ in pairs]
    columns = [_series(values, name) for name, (_, values) in zip(names, pairs, strict=True)]
    if _has_index(names, columns):
        del names[0], columns[0]
    check_names(names, place)
    if not columns or not len(columns[0]):
        raise InputError("the table is empty", place)
    for name, column in zip(names, columns, strict=True):
        if len(column) != len(columns[0]):
            raise InputError(
                f"the column {spell(name)} has {len(column)} values, "
                f"but {spell(names[0])} has {len(columns[0])}",
                place,
            )
    return Table(pl.DataFrame(dict(zip(names, columns, strict=True))), place.file)


def _series(values: Any, name: str) -> pl.Series:
    """Return a column as integers, floats or text."""
    if isinstance(values, str | bytes | Mapping) or not hasattr(values, "__iter__"):
        raise InputError(f"the column {spell(name)} must be a sequence of values")
    if getattr(values, "ndim", 1) != 1:
        raise InputError(f"the column {spell(name)} has {values.ndim} dimensions, not one")
    dtype: Any = getattr(values, "dtype", None)
    if isinstance(values, pl.Series):
        if values.dtype.is_nested() or values.dtype in (pl.Object, pl.Binary, pl.Duration):
            return _series(values.to_list(), name)
        series = values.alias("")  # polars reads a name such as "*" as a pattern.
    elif hasattr(dtype, "char") and dtype.kind in "iufb":
        series = pl.Series(values.to_numpy() if hasattr(values, "to_numpy") else values)
    elif hasattr(values, "factorize"):
        codes, levels = values.factorize()
        series = _series(levels.tolist(), name).extend_constant(None, 1).gather(codes)
    else:
        cells = values.tolist() if hasattr(values, "tolist") else values
        texts = [c if isinstance(c, str) else None if str(c) in _NULLS else str(c) for c in cells]
        series = pl.Series(texts, dtype=pl.String)
    if series.dtype.is_float():
        return without_nan(series)
    if series.dtype.is_integer():
        return series
    series = series.cast(pl.String).str.strip_chars()
    return _spelt_alike(series.set(series == "", None))
