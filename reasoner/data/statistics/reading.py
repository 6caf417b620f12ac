"""Turn a user's table into a sample."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from functools import reduce

import numpy as np

from gdag.deadline import NEVER, Deadline
from gdag.dsl.delimited import MAX_CELLS
from gdag.dsl.names import in_order, spell
from gdag.dsl.tables import RawTable, Source
from gdag.errors import InputError, LimitError, Place
from gdag.reasoner.data.cells import Compact, Labelled, compact, joined
from gdag.reasoner.data.layout import Layout, Roles, interpret
from gdag.reasoner.data.statistics.columns import typed
from gdag.reasoner.data.statistics.sample import Column, Floats, Sample

MAX_COLUMNS = 2_000

_KINDS = {"auto": None, "g2": None, "chi2": None, "fisher-z": "numeric"}


def read_sample(
    source: Source, roles: Roles | None = None, test: str = "auto", deadline: Deadline = NEVER
) -> Sample:
    """Return a table's variables, in the order of their names."""
    return sample_of(interpret(source, roles or Roles()), test, deadline)


def sample_of(layout: Layout, test: str, deadline: Deadline, named: Collection[str] = ()) -> Sample:
    """Read the rest of a table. Columns have the kind that was declared, or that `test` needs.

    The variables in `named` are not taken for identifiers.
    """
    if test not in _KINDS:
        raise InputError(f"there is no test {test}; use {', '.join(_KINDS)}")
    place, weight = layout.first.place(), layout.weight
    if layout.probabilities:
        raise InputError(
            f"the column {weight} makes this a distribution, and tests need a sample; "
            "give counts in a column called count, or use `gdag check`",
            place,
        )
    if len(layout.variables) > MAX_COLUMNS:
        raise LimitError(f"the table is past the limit of {MAX_COLUMNS:,} columns", place)
    parts: defaultdict[str, list[Compact]] = defaultdict(list)
    lines = []
    for batch in layout.batches:
        deadline.check()
        for header in [*layout.variables, weight] if weight else layout.variables:
            parts[header].append(compact(batch.columns[header]))
        if batch.lines is not None:
            lines.append(np.array(batch.lines))
    table = RawTable({}, place.file, np.concatenate(lines) if lines else None)
    found = {}
    for header, name in layout.variables.items():
        deadline.check()
        kind = layout.kinds.get(header, _KINDS[test])
        meant = header in layout.named or name in named
        found[name] = typed(name, joined(parts.pop(header)), kind, meant, table)
    ordered = [(name, found[name]) for name in in_order(found)]
    columns = tuple(column for _, column in ordered if isinstance(column, Column))
    left_out = {name: reason for name, reason in ordered if isinstance(reason, str)}
    if len(columns) < 2:
        reasons = "".join(f"; {spell(name)} is {why}" for name, why in list(left_out.items())[:9])
        raise InputError(
            f"testing needs two columns that vary, and the table has {len(columns)}{reasons}",
            table.place(),
        )
    counts = _counts(weight, joined(parts[weight]), table) if weight else None
    sample = _without_empty_rows(Sample(columns, counts, left_out, table.file, weight))
    return sample if counts is None or all(c.levels for c in columns) else _expanded(sample)


def _without_empty_rows(sample: Sample) -> Sample:
    if not all(column.missing for column in sample.columns):
        return sample
    kept = reduce(np.logical_or, (column.present for column in sample.columns))
    return sample if kept.all() else sample.part(np.flatnonzero(kept))


def _counts(name: str, cells: Floats | Labelled, table: RawTable) -> Floats:
    if isinstance(cells, Labelled):
        cells = cells.numbers()
    if (wrong := ~((cells >= 0) & (cells < 2**53) & (cells == np.floor(cells)))).any():
        raise InputError(
            f"{spell(name)} must be a whole number, 0 or more; "
            "if the column is a variable, declare it numeric or categorical",
            table.place(int(np.argmax(wrong))),
        )
    return cells


def _expanded(sample: Sample) -> Sample:
    """Return a row for each observation, as tests on numbers need."""
    assert sample.counts is not None
    if sample.size * len(sample.columns) > MAX_CELLS // 10:
        raise LimitError(
            f"the counts stand for over {MAX_CELLS // 10:,} cells; declare the columns categorical",
            Place(sample.file),
        )
    rows = np.repeat(np.arange(len(sample.counts)), sample.counts.astype(np.intp))
    return replace(sample.part(rows), counts=None)
