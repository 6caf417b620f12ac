"""Decide what a column of a table holds: numbers, categories, or nothing to test."""

import re
from collections import defaultdict

import numpy as np

from gdag.dsl.names import spell
from gdag.dsl.tables import RawTable
from gdag.errors import InputError
from gdag.reasoner.data.cells import MAX_CODES, Labelled, fractional
from gdag.reasoner.data.head import numbers_rows
from gdag.reasoner.data.statistics.sample import Column, Floats

_WRITTEN_NUMBER = re.compile(r"[-+−(<>$€£]?\d[\d\s.,']*[-%)]?")
_IDENTIFIER = re.compile(
    r"(?i:(.*[\W_])?(id|index|row|key|no|nr|subject|participant)\.?)|.*[a-z]I[dD]"
)


def typed(
    name: str, cells: Floats | Labelled, kind: str | None, named: bool, table: RawTable
) -> Column | str:
    """Return a column ready for testing, or why it is left out.

    `kind` is "categorical" or "numeric" if the user said so, and a column that the user `named`
    is never taken for an identifier. `table` locates rows.
    """
    if isinstance(cells, Labelled):
        return _from_words(name, cells, kind, named, table)
    absent = np.isnan(cells)
    missing = int(absent.sum())
    known = cells[~absent] if missing else cells
    if not len(known):
        return "empty"
    low, high = known.min(), known.max()
    if max(-low, high) > 1e150:
        row = int(np.argmax(np.abs(cells) > 1e150))
        raise InputError(
            f"the column {spell(name)} holds {cells[row]}, which cannot be tested; "
            "correct it, or leave the cell empty",
            table.place(row),
        )
    if low == high:
        return "constant"
    whole = not (fractional(known[:50]) or fractional(known))
    if kind == "numeric" or (kind is None and len(set(known[:50])) > MAX_CODES and not whole):
        return Column(name, cells, 0, missing)
    if whole and high - low < MAX_CODES:  # The usual codes need no sorting.
        steps = np.nan_to_num(cells - low, nan=MAX_CODES).astype(np.intp)
        occurs = np.bincount(steps, minlength=MAX_CODES + 1) > 0
        return _categories(name, (occurs.cumsum() - occurs)[steps], int(occurs[:-1].sum()), missing)
    levels = np.unique(known)
    if kind or len(levels) <= (MAX_CODES if whole else 2):
        return _categories(name, np.searchsorted(levels, cells), len(levels), missing)
    distinct = whole and not named and len(levels) == len(cells)
    if distinct and (numbers_rows(cells) or _IDENTIFIER.fullmatch(name)):
        return "an identifier"
    return Column(name, cells, 0, missing)


def _from_words(
    name: str, cells: Labelled, kind: str | None, named: bool, table: RawTable
) -> Column | str:
    labels, codes = cells
    *counted, missing = np.bincount(codes, minlength=len(labels) + 1).tolist()
    sizes = dict(zip(labels, counted, strict=True))
    words = [label for label in labels if isinstance(label, str)]
    numbers = np.array(labels[: -len(words)])

    def refuse(suspects: list[str], problem: str, fix: str) -> InputError:
        odd = set(suspects)
        row = int(np.argmax(np.array([*(label in odd for label in labels), False])[codes]))
        return InputError(
            f"the column {spell(name)} holds {labels[codes[row]]!r} {problem}; {fix}, "
            "or declare the column categorical",
            table.place(row),
        )

    if kind != "categorical":
        # Labels such as 1, 2 and "3 or more" are categories; a stray word among numbers is not.
        measured = len(numbers) > MAX_CODES or fractional(numbers)
        rows = len(codes) - missing
        stray = len(numbers) and min(sizes[word] for word in words) <= max(1, rows // 1000)
        written = len(labels) > MAX_CODES and all(map(_WRITTEN_NUMBER.fullmatch, words))
        if kind or measured or stray or written:
            raise refuse(words, "among numbers", "write a plain number or nothing")
        if not named and len(labels) > max(MAX_CODES, rows // 2):
            return "an identifier"
        spellings = defaultdict(list)
        for word in sorted(words, key=sizes.__getitem__):
            spellings[word.lower()].append(word)
        for rarest, *others in spellings.values():
            if others:
                raise refuse([rarest], f"and {others[-1]!r}", "spell them alike")
    if len(labels) == 1:
        return "constant"
    return _categories(name, codes, len(labels), missing)


def _categories(name: str, codes: np.ndarray, levels: int, missing: int) -> Column:
    return Column(name, codes.astype(np.min_scalar_type(levels)), levels, missing)
