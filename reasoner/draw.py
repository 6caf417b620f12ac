"""Draw a graph, or the picture that goes with an answer."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field

from gdag.deadline import DEFAULT_TIMEOUT, Deadline
from gdag.dsl.diagram import Diagram
from gdag.dsl.names import spell
from gdag.errors import InputError, LimitError, suggestion
from gdag.files import StrPath, write_file
from gdag.reasoner.core.result import Json, Result
from gdag.reasoner.display.blocks import Block, Highlight, Lines, Picture
from gdag.reasoner.display.picture.figure import figure
from gdag.reasoner.display.picture.ink import sheet
from gdag.reasoner.display.picture.raster import rendered
from gdag.reasoner.display.picture.svg import to_svg
from gdag.reasoner.display.picture.tikz import to_tex, to_tikz

FORMATS = ("svg", "png", "pdf", "tikz", "tex")

MAX_NODES, MAX_EDGES = 2_000, 5_000


@dataclass(frozen=True)
class Drawing(Result):
    """A picture's bytes, and the file that they were written to, if any."""

    format: str
    data: bytes = field(repr=False)
    path: str | None
    picture: Picture = field(repr=False)

    @property
    def text(self) -> str | None:
        """The SVG or the TikZ. PNG and PDF have no text."""
        return None if self.format in ("png", "pdf") else self.data.decode()

    def to_json(self) -> Json:
        content = {"path": self.path} if self.path else {"text": self.text}
        return {"format": self.format, **content}

    def blocks(self) -> Iterator[Block]:
        if self.path:
            yield Lines([f"wrote {self.path}"])
        else:
            yield Lines([self.text or f"{len(self.data):,} bytes of {self.format.upper()}"])

    def _repr_html_(self) -> str:
        from gdag.reasoner.display.html import to_html

        return self.data.decode() if self.format == "svg" else to_html([self.picture])


def draw(
    subject: Diagram | Result,
    path: StrPath | None = None,
    *,
    format: str | None = None,
    highlight: Highlight | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Drawing:
    """Draw a graph, or an answer's graph with its certificate or its open path highlighted.

    The format is that of the path's extension, or else SVG. "tikz" is a picture to put in a
    document, and "tex" is a whole document.

    >>> from gdag import load, separated
    >>> draw(separated(load("bell"), "B _||_ D | E"), "path.svg").format
    'svg'
    """
    deadline, picture = Deadline(timeout), _picture(subject, highlight)
    name = None if path is None else os.fspath(path)
    format = str(format or (os.path.splitext(name)[1][1:] if name else "svg")).lower()
    if format not in FORMATS:
        cause = f"cannot draw as {format}" if format else f"{name} has no extension"
        raise InputError(f"{cause}; the formats are {', '.join(FORMATS)}")
    graph = picture.graph
    if len(graph.nodes) > MAX_NODES or len(graph.edges) > MAX_EDGES:
        message = f"a picture has at most {MAX_NODES:,} nodes and {MAX_EDGES:,} edges"
        raise LimitError(message, graph.place())
    laid_out = figure(picture, deadline)
    if format in ("png", "pdf"):
        data = rendered(sheet(laid_out), format, deadline)
    elif format == "svg":
        data = to_svg(sheet(laid_out)).encode()
    else:
        data = (to_tikz if format == "tikz" else to_tex)(laid_out).encode()
    if name is not None:
        write_file(name, data)
    return Drawing(format, data, name, picture)


def _picture(subject: Diagram | Result, highlight: Highlight | None) -> Picture:
    blocks = subject.blocks() if isinstance(subject, Result) else ()
    picture = next((block for block in blocks if isinstance(block, Picture)), None)
    if isinstance(subject, Diagram):
        picture = Picture(subject)
    if picture is None:
        raise InputError(f"this {type(subject).__name__} has no graph to draw; use gdag.load")
    if highlight is None:
        return picture
    known = set(picture.graph.nodes)
    ends = (name for a, _, b in highlight.edges for name in (a, b))
    for name in (*highlight.nodes, *highlight.given, *highlight.deleted, *ends):
        if name not in known:
            raise InputError(f"the graph has no node {spell(name)}{suggestion(name, known)}")
    return Picture(picture.graph, highlight)
