"""Read an edge list: a table with one edge in each row, and perhaps a header."""

import re
from collections.abc import Mapping, Sequence

from gdag.dsl.builder import REVERSED, Builder
from gdag.dsl.delimited import read_rows, used_width
from gdag.dsl.diagram import MARKS
from gdag.dsl.formats.matrix import Row, refuse_matrix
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
_PAIRS = re.compile(r"\n*+[\w.]++([ ,\t])[\w.]++(?>(?:\n++[\w.]++\1[\w.]++)*)\n*+")
_WEIGHT = re.compile(r"[+-]?[0-9.,]++(?:[eE][+-]?[0-9]++)?")
_ZERO = re.compile(r"[+-]?(?:0++[.,]?0*+|[.,]0++)(?:e[+-]?[0-9]++)?|false", re.I)
_WEIGHT_COLUMNS = frozenset(
    {"weight", "w", "value", "strength", "coef", "coefficient", "count", "freq", "adjacent"}
)
# What R, pandas, SQL and spreadsheets write for the second end of a lone node's row. Case
# matters here, as it does not in a table of data: Na is a name.
_MISSING = ("NA", "NaN", "nan", "None", "<NA>", "NULL", "null", "N/A", "#N/A")
_ADVICE = "an edge list has the header from,to, or just two names in each row"


def read(source: Source, start: int) -> Spec:
    """Parse the rows. An edge points from the first name to the second."""
    rows = _rows(re.sub(r"(?m)^[ \t]*+#.*", "", source.text[start:]), source.name)
    graph = Builder(source.name, lambda line: Place(source.name, line))
    # A word in quotes may be a name, or what a spreadsheet made of a missing value.
    quoted = {word: f'"{word}"' in source.text for word in _MISSING if word in source.text}
    for i, (_, row) in enumerate(rows[:10]):
        keys = [re.sub(r"[\W_]", "", cell).lower() for cell in row]
        for tail, head in _HEADERS:
            below = (cell for _, later in rows[i + 1 :] for cell in later)
            if tail in keys and head in keys and row[keys.index(tail)] not in below:
                _refuse_edges_above(rows[:i], rows[i:], source.name)
                table = _without_row_names(rows[i:])
                _read_headed(table, keys, (tail, head), quoted, graph, source.name)
                return Spec(graph.finish())
    refuse_matrix(rows, source.name)
    weighted = _read_bare(rows, {word for word in quoted if not quoted[word]}, graph, source.name)
    return Spec(graph.finish(), unread=("the further columns",) if weighted else ())


def _rows(text: str, file: str) -> list[Row]:
    """Return each line that holds anything, by number, less any empty cells at its end."""
    if _PAIRS.fullmatch(text):  # The usual file is split at once.
        rows = enumerate(map(str.split, text.replace(",", " ").split("\n")), 1)
        return [row for row in rows if row[1]]
    found = []
    for batch in read_rows(Excerpt(text, Place(file))):
        for row, line in enumerate(batch.lines):
            cells = batch.row(row)
            found.append((line, cells if cells[-1] else cells[: used_width(cells)]))
    return [row for row in found if row[1]]


def _refuse_edges_above(titles: Sequence[Row], table: Sequence[Row], file: str) -> None:
    names = {cell for _, row in table for cell in row if cell} if titles else set()
    for line, row in titles:
        if len(row) == 2 and names.intersection(row):
            raise InputError("this edge stands above the header; move it down", Place(file, line))


def _without_row_names(table: Sequence[Row]) -> Sequence[Row]:
    """Drop the first column if it numbers the rows and has no header, as R's write.table has it."""
    header, *rows = table
    width = len(header[1]) + 1
    numbers = {row[0] for _, row in rows if len(row) == width and row[0].isdecimal()}
    if len(numbers) < len(rows):
        return table
    return [header, *((line, row[1:]) for line, row in rows)]


def _refuse_zero(weight: str, place: Place) -> None:
    if _ZERO.fullmatch(weight):
        raise InputError(
            f"this row has the weight {weight}: if that means no edge, delete such rows; "
            "if every row is an edge, delete the weights",
            place,
        )


def _read_headed(
    rows: Sequence[Row],
    keys: list[str],
    ends: tuple[str, str],
    quoted: Mapping[str, bool],
    graph: Builder,
    file: str,
) -> None:
    header = rows[0][1]
    tail, head = map(keys.index, ends)
    kind = next((i for i, key in enumerate(keys) if key in _MARK_COLUMNS), None)
    others = [i for i, key in enumerate(keys) if key and i not in (tail, head, kind)]
    weights = [i for i in others if keys[i] in _WEIGHT_COLUMNS]
    # A word that starts an edge is a name, whatever else it might be.
    missing = quoted.keys() - (row[tail] for _, row in rows if quoted and len(row) > tail)
    for line, row in rows[1:]:
        if row == header:
            continue
        if len(row) > len(header):
            message = f"this row has {len(row)} cells, but the header has {len(header)}"
            raise InputError(message, Place(file, line))
        row += [""] * (len(header) - len(row))
        # A lone name is a node. With a space in it, it may be a note or an edge that is not split.
        if not row[tail] or (not row[head] and re.search(r"[\s,;]", row[tail])):
            raise InputError("this row lacks one end of its edge", Place(file, line))
        if row[head] in missing and quoted[row[head]]:
            raise InputError(
                f"{row[head]} may be a node or a missing value: leave the cell empty if it is "
                f"missing, or else add a row that has {row[head]} under {header[tail]} alone",
                Place(file, line),
            )
        if not row[head] and any(row[i] for i in weights):
            raise InputError("this row has a weight but no edge; is it a total?", Place(file, line))
        if not row[head] or row[head] in missing:
            graph.node(row[tail], line)
            continue
        for i in weights:
            _refuse_zero(row[i], Place(file, line))
        mark = "->" if kind is None else _MARKS.get(row[kind].lower() or "->")
        if mark is None:
            message = f"{row[kind or 0]!r} is no kind of edge; use {', '.join(MARKS)}"
            raise InputError(message, Place(file, line))
        graph.edge(row[tail], mark, row[head], line, {header[i]: row[i] for i in others if row[i]})


def _read_bare(rows: Sequence[Row], missing: set[str], graph: Builder, file: str) -> bool:
    """Read rows without a header. Return whether some had a weight, or networkx's data."""
    weighted = False
    if not rows:
        return False
    missing = missing - {row[0] for _, row in rows} if missing else missing
    for line, row in rows:
        if missing and row[0] and row[1:] and missing.issuperset(row[1:]):
            graph.node(row[0], line)
            continue
        if len(row) == 2 and row[0]:
            graph.edge(row[0], "->", row[1], line)
            continue
        if len(row) == 3 and row[1] in _MARKS:
            graph.edge(row[0], _MARKS[row[1]], row[2], line)
            continue
        weight = (len(row) == 3 and _WEIGHT.fullmatch(row[2])) or "".join(row[2:3])[:1] == "{"
        if not weight or not row[0] or not row[1]:
            raise InputError(f"this row is not an edge; {_ADVICE}", Place(file, line))
        _refuse_zero(row[2], Place(file, line))
        weighted |= row[2:] != ["{}"]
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
