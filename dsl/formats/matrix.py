"""Refuse a matrix as a graph. Tools disagree on whether a row or a column is an arrow's tail."""

import re
from collections.abc import Sequence

from gdag.errors import InputError, Place

_NUMBER = re.compile(r"[+-]?(?:\d++[.,]?\d*+|[.,]\d++)(?:e[+-]?\d++)?|true|false|na|", re.I)
_MAX_ABOVE = 3

Row = tuple[int, list[str]]
"""A line's number and its cells."""


def refuse_matrix(rows: Sequence[Row], file: str) -> None:
    """Raise if the rows, below any title and names, are a square or a triangle of numbers."""
    if not rows or len(rows) > len(rows[-1][1]) + _MAX_ABOVE:
        return
    for skipped in range(min(_MAX_ABOVE + 1, len(rows) - 1)):
        body = [cells for _, cells in rows[skipped:]]
        place, size = Place(file, rows[skipped][0]), len(body)
        if size > 2 and all(len(cells) == i for i, cells in enumerate(body, 1)) and _numeric(body):
            raise InputError(
                "this is a covariance matrix, not a graph; give it to `gdag discover`, or to "
                "`gdag moral --covariance`",
                place,
            )
        if any(len(cells) > 1 and _numeric([cells]) for _, cells in rows[: max(0, skipped - 1)]):
            return
        above = rows[skipped - 1][1] if skipped else []
        width = len(body[0])
        if width not in (size, size + 1) or any(len(cells) != width for cells in body):
            continue
        square = [cells[-size:] for cells in body]
        if width > size:
            labels = [cells[0] for cells in body]
            found = size > 2 or labels == above[-size:]
        else:
            found = size > 3 or _no_edge_list(square, named=len(above) == size)
        if found and _numeric(square):
            raise InputError(
                "this is an adjacency matrix, and tools disagree on whether its arrows run from "
                "rows to columns or back; save its edges as a table with the header from,to",
                place,
            )


def _numeric(rows: Sequence[Sequence[str]]) -> bool:
    return all(_NUMBER.fullmatch(cell) for cells in rows for cell in cells)


def _no_edge_list(square: Sequence[Sequence[str]], *, named: bool) -> bool:
    """Tell a matrix of two or three rows from as many edges between numbered nodes."""
    if any(a == b or not (a + b).isdecimal() for a, b, *_ in square):
        return True
    if len(square) == 2:
        return named and {*square[0], *square[1]} <= {"0", "1"}
    return all(cells[i] == "0" for i, cells in enumerate(square))
