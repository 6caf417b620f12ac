"""Turn a user's table into a sample."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import reduce
from itertools import chain

import numpy as np
import polars as pl

from gdag.dsl.headers import COUNT, PROBABILITY
from gdag.dsl.names import in_order, spell
from gdag.dsl.tables import Source, Table, matching, read_batches, whole
from gdag.errors import InputError, LimitError, suggestion
from gdag.reasoner.data.statistics.columns import compact, fractional, joined, typed
from gdag.reasoner.data.statistics.sample import Column, Floats, Sample
from gdag.reasoner.structure.queries import Nodes, as_names

MAX_COLUMNS = 2_000


class Probabilities(InputError):
    """The table is a distribution, which is here in `table`, and not a sample."""

    table: Table


def read_sample(
    source: Source,
    *,
    only: Collection[str] | None = None,
    ignore: Nodes = (),
    categorical: Nodes = (),
    numeric: Nodes = (),
    default: str | None = None,
) -> Sample:
    """Return a table's columns, or `only` some, in the order of their names.

    Columns that are not declared `categorical` or `numeric` have the kind `default`, or else
    the kind that their cells suggest. A column `count` beside categories counts each row.
    """
    parts: defaultdict[str, list[pl.Series]] = defaultdict(list)
    lines = []
    batches = read_batches(source, only or ())
    first = next(batches)
    wanted = _wanted(first, only, as_names(ignore))
    kinds = _kinds(first, as_names(categorical), as_names(numeric))
    claimed = {*kinds, *map(str, only or ()), *map(str, as_names(ignore))}
    if chance := _unclaimed(PROBABILITY, first, claimed):
        first = _unless_distribution(first, batches, chance)
    counter = _unclaimed(COUNT, first, claimed)
    for batch in chain([first], batches):
        for header in {*wanted, counter} if counter else wanted:
            parts[header].append(compact(batch.frame[header]))
        lines += [] if batch.lines is None else [batch.lines]
    table = Table(pl.DataFrame(), first.file, pl.concat(lines) if lines else None)
    found = {
        name: typed(name, joined(parts.pop(header)), kinds.get(header, default), table)
        for header, name in wanted.items()
        if header != counter
    }
    counts = None
    if counter:
        tally = joined(parts.pop(counter))
        counts = _counts(tally.alias(counter), found.values(), table)
        if counts is None and only is None:
            found[counter] = typed(counter, tally, default, table)
    ordered = [(name, found[name]) for name in in_order(found)]
    columns = tuple(column for _, column in ordered if isinstance(column, Column))
    left_out = {name: reason for name, reason in ordered if isinstance(reason, str)}
    if len(columns) < 2:
        reasons = "".join(f"; {spell(name)} is {why}" for name, why in list(left_out.items())[:9])
        raise InputError(
            f"testing needs two columns that vary, and the table has {len(columns)}{reasons}",
            table.place(),
        )
    return _without_empty_rows(Sample(columns, counts, left_out, table.file))


def _without_empty_rows(sample: Sample) -> Sample:
    if not all(column.missing for column in sample.columns):
        return sample
    kept = reduce(np.logical_or, (column.present for column in sample.columns))
    return sample if kept.all() else sample.part(np.flatnonzero(kept))


def header_for(name: str, table: Table) -> str:
    """Return the column that a user named, in any letter case that leaves no doubt."""
    name = str(name)
    if (header := matching(name, table.names)) is None:
        hint = suggestion(name, table.names)
        raise InputError(f"the table has no column {spell(name)}{hint}", table.place())
    return header


def _wanted(table: Table, only: Collection[str] | None, ignore: Iterable[str]) -> dict[str, str]:
    """Return the name to use for each column that is needed."""
    ignored = {header_for(name, table) for name in ignore}
    wanted: dict[str, str] = {}
    for name in table.names if only is None else only:
        header = name if only is None else header_for(name, table)
        if header not in ignored and wanted.setdefault(header, name) != name:
            raise InputError(
                f"{spell(name)} and {spell(wanted[header])} need a column each", table.place()
            )
    if len(wanted) > MAX_COLUMNS:
        raise LimitError(f"the table is past the limit of {MAX_COLUMNS:,} columns", table.place())
    if not wanted:
        raise InputError("every column is ignored", table.place())
    return wanted


def _kinds(table: Table, categorical: Iterable[str], numeric: Iterable[str]) -> dict[str, str]:
    kinds = {header_for(name, table): "categorical" for name in categorical}
    for name in numeric:
        if kinds.setdefault(header_for(name, table), "numeric") != "numeric":
            raise InputError(f"{spell(name)} is declared both categorical and numeric")
    return kinds


def _unclaimed(words: Iterable[str], table: Table, claimed: Iterable[str]) -> str | None:
    """Return a column with one of these names, unless the user has called it a variable."""
    free = set(words) - {name.casefold() for name in claimed}
    return next((header for header in table.names if header.casefold() in free), None)


def _unless_distribution(table: Table, rest: Iterator[Table], header: str) -> Table:
    """Return the table, with as many further batches as show that `header` is a variable."""
    read, total, fractions, decimals = [], 0.0, False, False
    for batch in chain([table], rest):
        read.append(batch)
        cells = batch.frame[header].cast(pl.String)
        numbers = cells.cast(pl.Float64, strict=False).to_numpy()
        total += np.where(numbers >= 0, numbers, np.inf).sum()
        fractions |= cells.str.contains(r"^\d+ ?/ ?\d+$").any()
        decimals |= fractional(numbers)
        if total >= 1.1 and not fractions:
            return whole(read)
    if not fractions and not (decimals and total > 0.9):
        return whole(read)
    error = Probabilities(
        f"the column {header} makes this a distribution, and tests need a sample; "
        "give counts in a column called count, or use `gdag check`",
        table.place(),
    )
    error.table = whole(read)
    raise error


def _counts(tally: pl.Series, others: Iterable[Column | str], table: Table) -> Floats | None:
    """Return the column `count` as counts, unless measurements beside it make it one too."""
    numeric = [column for column in others if isinstance(column, Column) and not column.levels]
    if any(fractional(column.values) for column in numeric):
        return None
    counts = tally.cast(pl.String).cast(pl.Float64, strict=False).to_numpy()
    if tally.name.casefold().startswith("freq") and (numeric or np.isnan(counts).all()):
        return None
    if numeric:
        raise InputError(
            f"it is unclear whether {tally.name} counts rows; if it does, declare "
            f"{spell(numeric[0].name)} categorical, and if not, declare {tally.name} numeric",
            table.place(),
        )
    if (wrong := ~((counts >= 0) & (counts < 2**53) & (counts == np.floor(counts)))).any():
        raise InputError(
            f"{tally.name} must be a whole number, 0 or more; "
            "if the column is a variable, declare it numeric or categorical",
            table.place(int(np.argmax(wrong))),
        )
    return counts
