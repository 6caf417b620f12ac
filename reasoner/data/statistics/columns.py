"""Decide what a column of a table holds: numbers, categories, or nothing to test."""

import numpy as np
import polars as pl

from gdag.dsl.names import spell
from gdag.dsl.tables import Table, without_nan
from gdag.errors import InputError
from gdag.reasoner.data.statistics.sample import Column, Floats

MAX_CODES = 10
"""Whole numbers with at most this many values are taken for category codes."""

_MISSING = ["na", "n/a", "#n/a", "<na>", "nan", "null", "?", "*", ".", "-", "--"]
_FEW = 5_000
_SIGNS = {"+", "-"}


def compact(column: pl.Series) -> pl.Series:
    """Return one batch of a column as numbers if it holds only those, and else as categories."""
    column = column.alias("")  # polars reads a name such as "*" as a pattern.
    if column.dtype != pl.String:
        return _narrow(column.cast(pl.Float64))
    if not (column[0] or "")[:1].isalpha():
        numbers = column.cast(pl.Float64, strict=False)
        if numbers.null_count() == column.null_count():
            return _narrow(numbers)
    # The first rows usually show every category, and looking them up is quicker than hashing.
    values = column.head(_FEW).drop_nulls().unique().sort()
    coded = column.cast(pl.Enum(values), strict=False)
    if coded.null_count() > column.null_count():
        values = column.drop_nulls().unique().sort()
    absent = values.str.to_lowercase().is_in(_MISSING)
    if set(values.head(20)) >= _SIGNS:
        absent &= values != "-"
    kind = pl.Enum(values.filter(~absent))
    if kind.categories.cast(pl.Float64, strict=False).null_count() == 0:
        return _narrow(column.cast(pl.Float64, strict=False))
    return coded if coded.dtype == kind else column.cast(kind, strict=False)


def _narrow(numbers: pl.Series) -> pl.Series:
    """Keep category codes in one byte each."""
    numbers = without_nan(numbers)
    if (numbers[0] or 0.0).is_integer():
        codes = numbers.cast(pl.Int8, strict=False)
        if codes.eq_missing(numbers).all():
            return codes
    return numbers


def fractional(numbers: Floats) -> bool:
    """Return whether some number lies between two whole ones."""
    return bool((numbers > np.floor(numbers)).any())


def joined(parts: list[pl.Series]) -> pl.Series:
    """Return the compact batches of a column as one, of floats or of categories."""
    if all(part.dtype.is_numeric() for part in parts):
        return pl.concat([part.cast(pl.Float64) for part in parts])
    if all(part.dtype == parts[0].dtype for part in parts):
        return pl.concat(parts)
    texts = pl.concat([part.cast(pl.String) for part in parts])
    if any(part.dtype.is_numeric() for part in parts):
        # Those parts have lost their spelling, so that "1" must become "1.0" in the others too.
        texts = texts.cast(pl.Float64, strict=False).cast(pl.String).fill_null(texts)
    return texts.cast(pl.Enum(texts.unique().drop_nulls().sort()))


def typed(name: str, cells: pl.Series, kind: str | None, table: Table) -> Column | str:
    """Return a compact column ready for testing, or why it is left out.

    `kind` is "categorical" or "numeric" if the user said so. `table` locates rows.
    """
    if cells.null_count() == len(cells):
        return "empty"
    if cells.dtype == pl.Float64:
        return _from_numbers(name, cells, kind, table)
    return _from_text(name, cells, kind, table)


def _from_numbers(name: str, cells: pl.Series, kind: str | None, table: Table) -> Column | str:
    values = cells.to_numpy()
    known = values[~np.isnan(values)] if cells.null_count() else values
    low, high = known.min(), known.max()
    if max(-low, high) > 1e150:
        row = int(np.argmax(np.abs(values) > 1e150))
        raise InputError(
            f"the column {spell(name)} holds {values[row]}, which cannot be tested; "
            "correct it, or leave the cell empty",
            table.place(row),
        )
    if low == high:
        return "constant"
    whole = not (fractional(known[:50]) or fractional(known))
    if kind == "numeric" or (kind is None and len(np.unique(known[:50])) > MAX_CODES and not whole):
        return Column(name, values, 0, cells.null_count())
    if whole and high - low < MAX_CODES:  # The usual codes need no sorting.
        steps = np.nan_to_num(values - low, nan=MAX_CODES).astype(np.intp)
        occurs = np.bincount(steps, minlength=MAX_CODES + 1) > 0
        return _categories(name, cells, (occurs.cumsum() - occurs)[steps], int(occurs[:-1].sum()))
    levels = cells.drop_nulls().unique().sort().to_numpy()
    if kind or len(levels) <= (MAX_CODES if whole else 2):
        codes = np.searchsorted(levels, values)
        return _categories(name, cells, codes, len(levels))
    distinct = len(levels) == len(values) > MAX_CODES
    if whole and distinct and (high - low < len(values) or (np.diff(values) > 0).all()):
        return "an identifier"
    return Column(name, values, 0, cells.null_count())


def _from_text(name: str, cells: pl.Series, kind: str | None, table: Table) -> Column | str:
    assert isinstance(cells.dtype, pl.Enum)
    labels = cells.dtype.categories
    codes = cells.to_physical().cast(pl.UInt32).fill_null(len(labels)).to_numpy()
    sizes = np.bincount(codes, minlength=len(labels))[: len(labels)]
    numbers = labels.cast(pl.Float64, strict=False).to_numpy()
    words = np.isnan(numbers)

    def refuse(suspects: np.ndarray, problem: str, fix: str) -> InputError:
        row = int(np.argmax(np.append(suspects, False)[codes]))
        return InputError(
            f"the column {spell(name)} holds {cells[row]!r} {problem}; {fix}, "
            "or declare the column categorical",
            table.place(row),
        )

    if kind != "categorical":
        # Labels such as 1, 2 and "3 or more" are categories; a stray word among numbers is not.
        measured = (~words).sum() > MAX_CODES or fractional(numbers)
        rows = int(sizes.sum())
        stray = not words.all() and sizes[words].min() <= max(1, rows // 1000)
        written = labels.str.contains(r"^[-+−(<>$€£]?\d[\d\s.,']*[-%)]?$").all()
        if kind or measured or stray or (written and len(labels) > MAX_CODES):
            raise refuse(words, "among numbers", "write a plain number or nothing")
        if len(labels) > max(MAX_CODES, rows // 2):
            return "an identifier"
        folded = labels.str.to_lowercase()
        if (twins := folded.is_duplicated().to_numpy()).any():
            rarest = np.flatnonzero(twins)[np.argmin(sizes[twins])]
            other = labels.filter((folded == folded[int(rarest)]) & (labels != labels[int(rarest)]))
            raise refuse(np.arange(len(labels)) == rarest, f"and {other[0]!r}", "spell them alike")
    if len(labels) == 1:
        return "constant"
    return _categories(name, cells, codes, len(labels))


def _categories(name: str, cells: pl.Series, codes: np.ndarray, levels: int) -> Column:
    return Column(name, codes.astype(np.min_scalar_type(levels)), levels, cells.null_count())
