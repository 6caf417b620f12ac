"""Read an edge list: a table with one edge in each row, and perhaps a header."""

import re
from collections.abc import Sequence

from gdag.dsl.builder import REVERSED, Builder
from gdag.dsl.delimited import NUMBER, read_rows, used_width
from gdag.dsl.diagram import MARKS
from gdag.dsl.source import Source
from gdag.dsl.spec import Excerpt, Spec
from gdag.errors import InputError, Place

_HEADERS = (
    ("from", "to"),
    ("source", "target"),
    ("source", "destination"),
    ("src", "dst"),
    ("parent", "child"),
    ("cause", "effect"),
    ("tail", "head"),
    ("node1", "node2"),
    ("variable1", "variable2"),
)
_MARK_COLUMNS = frozenset({"mark", "type", "edge", "edgetype", "direction", "interaction"})
_MARKS = {
    **{mark: mark for mark in (*MARKS, *REVERSED)},
    **{"-->": "->", "<--": "<-", "---": "--"},
    **{"directed": "->", "undirected": "--", "bidirected": "<->"},
}
_ADVICE = "an edge list has the header from,to, or just two names in each row"

_Row = tuple[int, list[str]]


def read(source: Source, start: int) -> Spec:
    """Parse the rows. An edge points from the first name to the second."""
    text = re.sub(r"(?m)^[ \t]*+#.*", "", source.text[start:])
    rows: list[_Row] = []
    for batch in read_rows(Excerpt(text, Place(source.name))):
        cells = ([cell.strip() for cell in row] for row in batch.cells.to_list())
        rows += zip(batch.lines.to_list(), cells, strict=True)
    graph = Builder(source.name, lambda line: Place(source.name, line))
    for i, (_, row) in enumerate(rows[:10]):
        keys = [re.sub(r"[\W_]", "", cell).lower() for cell in row]
        for tail, head in _HEADERS:
            below = (cell for _, later in rows[i + 1 :] for cell in later)
            if tail in keys and head in keys and row[keys.index(tail)] not in below:
                _refuse_edges_above(rows[:i], rows[i:], source.name)
                _read_headed(rows[i:], keys, (tail, head), graph, source.name)
                return Spec(graph.finish())
    weighted = _read_bare(rows, graph, source.name)
    return Spec(graph.finish(), unread=("the further columns",) * weighted)


def _refuse_edges_above(titles: Sequence[_Row], table: Sequence[_Row], file: str) -> None:
    names = {cell for _, row in table for cell in row if cell} if titles else set()
    for line, row in titles:
        if used_width(row) == 2 and names.intersection(row):
            raise InputError("this edge stands above the header; move it down", Place(file, line))


def _read_headed(
    rows: Sequence[_Row], keys: list[str], ends: tuple[str, str], graph: Builder, file: str
) -> None:
    header = rows[0][1]
    tail, head = map(keys.index, ends)
    kind = next((i for i, key in enumerate(keys) if key in _MARK_COLUMNS), None)
    others = [i for i, key in enumerate(keys) if key and i not in (tail, head, kind)]
    for line, row in rows[1:]:
        if row == header:
            continue
        if len(row) != len(header) and not len(header) - 1 <= used_width(row) <= len(header):
            message = f"this row has {len(row)} cells, but the header has {len(header)}"
            raise InputError(message, Place(file, line))
        if len(row) <= max(tail, head) or (row[head] and not row[tail]):
            raise InputError("this row lacks one end of its edge", Place(file, line))
        row += [""] * (len(header) - len(row))
        if not row[head]:
            graph.node(row[tail], line)
            continue
        mark = "->" if kind is None else _MARKS.get(row[kind].lower() or "->")
        if mark is None:
            message = f"{row[kind or 0]!r} is no kind of edge; use {', '.join(MARKS)}"
            raise InputError(message, Place(file, line))
        graph.edge(row[tail], mark, row[head], line, {header[i]: row[i] for i in others if row[i]})


def _read_bare(rows: Sequence[_Row], graph: Builder, file: str) -> bool:
    """Read rows without a header. Return whether some had a weight, or networkx's data."""
    weighted = False
    for line, row in rows:
        if len(row) != 2:
            row = row[: max(2, used_width(row))]
        if len(row) == 3 and row[1] in _MARKS:
            graph.edge(row[0], _MARKS[row[1]], row[2], line)
            continue
        weight = (len(row) == 3 and NUMBER.fullmatch(row[2])) or "".join(row[2:3])[:1] == "{"
        if len(row) < 2 or not row[0] or not row[1] or (row[2:] and not weight):
            raise InputError(f"this row is not an edge; {_ADVICE}", Place(file, line))
        weighted |= row[2:] not in ([], ["{}"])
        graph.edge(row[0], "->", row[1], line)
    line, (a, b, *_) = rows[0]
    wordy = all(len(cell) > 1 and not cell.isdecimal() for cell in (a, b)) and b not in _MARKS
    if wordy and rows[1:] and not any(a in row or b in row for _, row in rows[1:]):
        raise InputError(
            f"{a} and {b} occur nowhere else, so this row may be a header; "
            "name the columns from and to, in this row or in a new one above it",
            Place(file, line),
        )
    return weighted
