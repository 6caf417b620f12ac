"""Split delimited text into rows of cells, a batch at a time, keeping line numbers."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress, count, islice, repeat, takewhile

from gdag.dsl.spec import Excerpt
from gdag.errors import InputError, LimitError, Place
from gdag.files import StrPath, display_name, opened, textual

MAX_CELLS = 200_000_000
MAX_WIDTH = 50_000
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")

_BATCH = 4 * 2**20
_SAMPLE = 200
_SEPARATORS = "\t;, "
_DECORATION = re.compile(r"\s*(```.*|sep=.\s*)")
_COMMENT = re.compile(r"\s*#+(\s|$)")
_FILLED = re.compile(r'[^\s,;"]')


@dataclass(frozen=True)
class Rows:
    """The rows of one batch that hold anything. In `texts`, each `separator` ends a cell."""

    file: str
    lines: list[int]
    texts: list[str]
    separator: str

    def __len__(self) -> int:
        return len(self.lines)

    def place(self, row: int) -> Place:
        """Return where a row starts."""
        return Place(self.file, self.lines[row])

    def row(self, row: int) -> list[str]:
        """Return one row's cells, without padding."""
        return [cell.strip() for cell in self.texts[row].split(self.separator)]

    def after(self, count: int) -> "Rows":
        """Return all but the first `count` rows."""
        return replace(self, lines=self.lines[count:], texts=self.texts[count:])

    def columns(self, width: int, model: int) -> list[list[str]]:
        """Return the first `width` columns, without padding.

        Refuse a row that has fewer cells, or fills more, than line `model` does.
        """
        texts = self.texts
        if set(map(str.count, texts, repeat(self.separator))) != {width - 1}:
            texts = [self._cut(row, width, model) for row in range(len(self))]
        text = self.separator.join(texts)
        cells = text.split(self.separator) if texts else []
        if not text.isascii() or any(c in text for c in " \t\n" if c != self.separator):
            cells = list(map(str.strip, cells))
        return [cells[offset::width] for offset in range(width)]

    def _cut(self, row: int, width: int, model: int) -> str:
        cells = self.row(row)
        if len(cells) < width:
            hint = "leave a missing value empty, and delete notes below the table"
        elif any(cells[width:]):
            hint = "keep one header row, and put quotes round a cell that holds the separator"
        else:
            return self.separator.join(cells[:width])
        size = "1 cell" if len(cells) == 1 else f"{len(cells)} cells"
        message = f"this row has {size}, but line {model} has {width}; {hint}"
        raise InputError(message, self.place(row))


def read_rows(source: StrPath | Excerpt) -> Iterator[Rows]:
    """Yield the rows of a file or of a piece of text. The first batch is never empty."""
    if isinstance(source, Excerpt):
        place, pieces = source.place, iter([re.sub(r"\r\n?", "\n", source.text)])
    else:
        place, pieces = Place(display_name(source)), _pieces(source)
    start, separator, size = place.line or 1, "", 0
    for piece in pieces:
        texts = piece.removesuffix("\n").split("\n")
        if "`" in piece or "=" in piece:
            texts = ["" if _DECORATION.fullmatch(text) else text for text in texts]
        data = (text for text in texts if _FILLED.search(text) and not _COMMENT.match(text))
        if sample := list(islice(data, _SAMPLE)):
            separator = separator or _separator(sample)
            if "#" in piece:
                texts = _without_comments(texts, separator, sample[-1])
            if separator == " ":
                texts = [" ".join(text.split()) for text in texts]
            split = _split_quoted if '"' in piece else _split
            rows = split(texts, separator, place.file, start)
            if len(rows):
                size += _size(rows)
                if size > MAX_CELLS:
                    raise LimitError(f"the table is past the limit of {MAX_CELLS:,} cells", place)
                yield rows
        start += len(texts)
    if not size:
        raise InputError("the table is empty", place)


def _without_comments(texts: list[str], separator: str, model: str) -> list[str]:
    """Blank the comments, but keep what could be a row, or a header such as "# of pets,age"."""
    usual = 0 if separator == " " else model.count(separator)
    return ["" if _COMMENT.match(t) and not 0 < usual == t.count(separator) else t for t in texts]


def _size(rows: Rows) -> int:
    """Return about how many cells there are."""
    for row, text in enumerate(rows.texts):
        if len(text) >= MAX_WIDTH and text.count(rows.separator) >= MAX_WIDTH:
            raise LimitError(f"this row is past the limit of {MAX_WIDTH:,} cells", rows.place(row))
    return len(rows) * len(rows.row(-1))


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


def _split(texts: list[str], separator: str, file: str, first: int) -> Rows:
    filled = list(map(bool, map(_FILLED.search, texts)))
    lines = list(compress(count(first), filled))
    return Rows(file, lines, list(compress(texts, filled)), separator)


def _split_quoted(texts: list[str], separator: str, file: str, first: int) -> Rows:
    if separator != " ":
        padded = re.compile(f'" +(?={separator}|$)')
        texts = [padded.sub('"', text) for text in texts]
    ended = (text + "\n" for text in texts)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    lines, rows, line = [], [], first
    try:
        for row in reader:
            if _FILLED.search("".join(row)):
                lines.append(line)
                rows.append("\0".join(row))
            line = first + reader.line_num
    except csv.Error:
        raise InputError(
            "a quotation mark in this row is not closed, or text follows it", Place(file, line)
        ) from None
    return Rows(file, lines, rows, "\0")


def used_width(row: list[str]) -> int:
    """Return the number of cells up to the last one that holds anything."""
    return max((i + 1 for i, cell in enumerate(row) if cell), default=0)


def triangle(rows: Rows) -> Rows | None:
    """Return the header and rows of a matrix that is written as a lower triangle, filled out.

    Tetrad writes covariances so, below the sample's size and the names.
    """
    start = next((i for i in range(min(len(rows), 3)) if used_width(rows.row(i)) > 1), 0)
    names, body = rows.row(start), rows.after(start + 1)
    size = used_width(names)
    if size < 2 or len(body) < size or any(map(NUMBER.fullmatch, names)):
        return None
    texts = [rows.texts[start]]
    for i in range(size):
        cells = body.row(i)
        if len(cells) > i + 2 or used_width(cells) != i + 1 or not NUMBER.fullmatch(cells[0]):
            return None
        texts.append(rows.separator.join((cells + [""] * size)[:size]))
    if len(body) > size and body.row(size)[0] != "/knowledge":
        return None
    return replace(rows, lines=rows.lines[start : start + size + 1], texts=texts)


def without_title(rows: Rows) -> Rows:
    """Drop the lines above a table: lone cells, and a preamble that an empty line sets apart."""
    sample = [rows.row(i) for i in range(min(len(rows), 30))]
    widths = [used_width(row) for row in sample]
    usual = Counter(reversed(widths)).most_common(1)[0][0]
    numeric = [any(map(NUMBER.fullmatch, row)) for row in sample]
    comments = len(list(takewhile(lambda row: _COMMENT.match(row[0]), sample[:-1])))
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
