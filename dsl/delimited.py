"""Split delimited text into rows of cells, a batch at a time, keeping line numbers."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

import polars as pl

from gdag.dsl.spec import Excerpt
from gdag.errors import InputError, LimitError, Place
from gdag.files import StrPath, display_name, opened, textual

MAX_CELLS = 200_000_000
MAX_WIDTH = 50_000
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")

_BATCH = 4 * 2**20
_SAMPLE = 200
_SEPARATORS = "\t;, "
_DECORATION = r"^\s*(```.*|sep=.\s*)$"
_COMMENT = r"^\s*#+(\s|$)"


@dataclass(frozen=True)
class Rows:
    """The rows of one batch that hold anything. `cells` are lists of text.

    `plain` promises that each cell is ASCII, with no comma, no space and no word that ends in a
    full stop, which saves looking.
    """

    file: str
    lines: pl.Series
    cells: pl.Series
    plain: bool = False

    def __len__(self) -> int:
        return len(self.lines)

    def place(self, row: int) -> Place:
        """Return where a row starts."""
        return Place(self.file, self.lines[row])

    def row(self, row: int) -> list[str]:
        """Return one row's cells, without padding."""
        return [cell.strip() for cell in self.cells[row]]

    def after(self, count: int) -> "Rows":
        """Return all but the first `count` rows."""
        return Rows(self.file, self.lines[count:], self.cells[count:], self.plain)

    def columns(self, width: int, model: int) -> Iterator[pl.Series]:
        """Return the first `width` columns, with None for an empty cell.

        Refuse at once a row that has fewer cells, or fills more, than line `model` does.
        """
        cells, widths = self.cells, self.cells.list.len()
        if (widths != width).any():
            spilt = cells.list.slice(width).list.join("").str.strip_chars() != ""
            if (ragged := (widths < width) | spilt).any():
                row = ragged.arg_true()[0]
                hint = "keep one header row, and put quotes round a cell that holds the separator"
                if widths[row] < width:
                    hint = "leave a missing value empty, and delete notes below the table"
                raise InputError(
                    f"this row has {widths[row]} cell{'s' * (widths[row] > 1)}, "
                    f"but line {model} has {width}; {hint}",
                    self.place(row),
                )
            cells = cells.list.head(width)
        flat = cells.explode() if len(cells) else pl.Series(dtype=pl.String)
        if not self.plain:
            flat = flat.str.strip_chars()
        if (empty := flat == "").any():
            flat = flat.set(empty, None)
        return (flat.gather_every(width, offset) for offset in range(width))


def read_rows(source: StrPath | Excerpt) -> Iterator[Rows]:
    """Yield the rows of a file or of a piece of text. The first batch is never empty."""
    if isinstance(source, Excerpt):
        place, pieces = source.place, iter([re.sub(r"\r\n?", "\n", source.text)])
    else:
        place, pieces = Place(display_name(source)), _pieces(source)
    start, separator, size = place.line or 1, "", 0
    for piece in pieces:
        texts = pl.Series([piece.removesuffix("\n")]).str.split("\n")[0]
        if (decoration := texts.str.contains(_DECORATION)).any():
            texts = texts.set(decoration, "")
        filled, comment = texts.str.contains(r'[^\s,;"]'), texts.str.contains(_COMMENT)
        if sample := texts.filter(filled & ~comment).head(_SAMPLE).to_list():
            separator = separator or _separator(sample)
            if comment.any():
                # A line with a row's cells may be a row, or a header such as "# of pets,age".
                usual = sample[-1].count(separator) if separator != " " else 0
                comment &= (texts.str.count_matches(separator) != usual) | (not usual)
                texts, filled = texts.set(comment, ""), filled & ~comment
            rows = _split(texts, filled, separator, Place(place.file, start))
            widths = rows.cells.list.len()
            if (wide := widths > MAX_WIDTH).any():
                where = rows.place(wide.arg_true()[0])
                raise LimitError(f"this row is past the limit of {MAX_WIDTH:,} cells", where)
            size += int(widths.sum())
            if size > MAX_CELLS:
                raise LimitError(f"the table is past the limit of {MAX_CELLS:,} cells", place)
            yield rows
        start += len(texts)
    if not separator:
        raise InputError("the table is empty", place)


def _pieces(path: StrPath) -> Iterator[str]:
    """Yield a file's text in runs of whole rows, so that it is never all in memory."""
    with opened(path) as stream:
        while piece := textual(stream.read(_BATCH) + stream.readline(_BATCH)):
            if len(piece) == 2 * _BATCH:
                message = f"a line is longer than {_BATCH >> 20} MB"
                raise LimitError(message, Place(display_name(path)))
            parts, quotes = [piece], piece.count('"')
            # A quoted cell may run over the end of the piece.
            while quotes % 2 and len(parts) < 1000:
                parts.append(stream.readline(_BATCH))
                quotes += parts[-1].count('"')
            yield "".join(parts)


def _separator(sample: list[str]) -> str:
    """Return the separator that gives the most rows one width."""
    bare = [re.sub(r'"[^"]*"', "x", line) for line in sample]

    def agreeing(separator: str) -> int:
        if separator != " ":
            widths = [line.count(separator) for line in bare]
        else:
            widths = [0 if re.search(r"[,;]\s|\s[,;]", s) else len(s.split()) - 1 for s in bare]
        counts = Counter(filter(None, widths))
        return max(counts.values()) if 2 * counts.total() >= len(bare) else 0

    best = max(_SEPARATORS, key=agreeing)
    return best if agreeing(best) else ","


def _split(texts: pl.Series, filled: pl.Series, separator: str, start: Place) -> Rows:
    first = start.line or 1
    if separator == " ":
        texts = texts.str.strip_chars().str.replace_all(r"\s+", " ")
    if texts.str.contains('"', literal=True).any():
        cell = f'( *"[^"{separator}]*" *|[^"{separator}]*)'
        if not texts.str.contains(f"^{cell}({separator}{cell})*$").all():
            return _split_quoted(texts, separator, start.file, first)
        texts = texts.str.replace_all('"', "", literal=True)
    lines = filled.arg_true().cast(pl.Int64) + first
    plain = not texts.str.contains(rf"[[\s,[:^ascii:]]--[{separator}]]|[A-Za-z]\.").any()
    return Rows(start.file, lines, texts.filter(filled).str.split(separator), plain)


def _split_quoted(texts: pl.Series, separator: str, file: str, first: int) -> Rows:
    padded = re.compile(f'(?<=") +(?={separator}|$)')
    reader = csv.reader(
        ((padded.sub("", text) if separator != " " else text) + "\n" for text in texts),
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
    )
    lines, rows, line = [], [], first
    try:
        for row in reader:
            if "".join(row).strip():
                lines.append(line)
                rows.append("\0".join(row))
            line = first + reader.line_num
    except csv.Error:
        raise InputError(
            "a quotation mark in this row is not closed, or text follows it", Place(file, line)
        ) from None
    cells = pl.Series(rows, dtype=pl.String).str.split("\0")
    return Rows(file, pl.Series(lines, dtype=pl.Int64), cells)


def used_width(row: list[str]) -> int:
    """Return the number of cells up to the last one that holds anything."""
    return max((i + 1 for i, cell in enumerate(row) if cell), default=0)


def without_title(rows: Rows) -> Rows:
    """Drop the lines above a table: lone cells, and a preamble that an empty line sets apart."""
    sample = [rows.row(i) for i in range(min(len(rows), 30))]
    widths = [used_width(row) for row in sample]
    usual = Counter(reversed(widths)).most_common(1)[0][0]
    numeric = [any(map(NUMBER.fullmatch, row)) for row in sample]
    comments = len(list(takewhile(lambda row: re.match(_COMMENT, row[0]), sample[:-1])))
    if comments:
        return rows.after(comments - numeric[comments])
    for i in range(1, len(sample) - 1):
        if widths[i - 1] == usual and numeric[i - 1] and widths[0] > 1:
            break
        if rows.lines[i] > rows.lines[i - 1] + 1:
            odd = all(width != usual for width in widths[:i]) and widths[0] != usual - 1
            cells = set(sample[i][1:usual])
            headed = not numeric[i] and all(numeric[i + 1 :]) and len(cells - {""}) >= usual - 2
            fresh = not any(cells & set(row) - {""} for row in sample[i + 1 :])
            if odd or (fresh and headed) or (fresh and usual not in widths[:i] and not numeric[i]):
                return rows.after(i)
    titles = takewhile(lambda width: width == 1 < usual, widths)
    return rows.after(len(list(titles)))
