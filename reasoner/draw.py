"""Draw a graph, or the picture that goes with an answer."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from gdag.deadline import DEFAULT_TIMEOUT, Deadline, OutOfTime
from gdag.dsl.names import spell
from gdag.errors import InputError, LimitError, suggestion
from gdag.files import StrPath, protect, write_file
from gdag.reasoner.core.result import Json, Result
from gdag.reasoner.display.blocks import Block, Highlight, Lines, Picture
from gdag.reasoner.display.picture.figure import Figure, figure
from gdag.reasoner.display.picture.ink import sheet
from gdag.reasoner.display.picture.raster import rendered
from gdag.reasoner.display.picture.svg import to_svg
from gdag.reasoner.display.picture.tikz import to_tex, to_tikz
from gdag.reasoner.structure.graph import GraphLike, as_graph

_SIGNATURES = {
    "svg": rb"(?:\s*<[?!][^>]*>)*\s*<svg",
    "png": rb"\x89PNG",
    "pdf": rb"%PDF",
    "tikz": rb"\s*\\(?:usetikzlibrary|begin\{tikzpicture)",
    "tex": rb".*\\documentclass.*\{standalone\}",
}
FORMATS = tuple(_SIGNATURES)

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
    subject: GraphLike | Result,
    path: StrPath | None = None,
    *,
    format: str | None = None,
    highlight: Highlight | None = None,
    latex: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
) -> Drawing:
    """Draw a graph, or an answer's graph with its certificate or its open path highlighted.

    The format is that of the path's extension, or else SVG. "tikz" is a picture to put in a
    document, and "tex" is a whole document. With `latex`, what stands between dollar signs in a
    node's `label` is mathematics.

    >>> from gdag import separated
    >>> draw(separated("bell", "X _||_ B | A"), "path.svg").format
    'svg'
    """
    deadline, picture = Deadline(timeout), _picture(subject, highlight)
    name = None if path is None else os.fspath(path)
    format = str(format or (os.path.splitext(name)[1][1:] if name else "svg")).lower()
    if format not in FORMATS:
        cause = f"cannot draw as {format}" if format else f"{name} has no extension"
        raise InputError(f"{cause}; the formats are {', '.join(FORMATS)}")
    graph = picture.graph
    if name is not None:
        # A .tex file is more often a paper than a picture.
        named = format != "tex" and name.lower().endswith(f".{format}")
        signature = re.compile(_SIGNATURES[format])
        inputs = [graph.source] if graph.source else []
        protect(
            name,
            f"a picture in {format.upper()}",
            lambda old: named or signature.match(old),
            inputs,
        )
    if len(graph.nodes) > MAX_NODES or len(graph.edges) > MAX_EDGES:
        message = f"a picture has at most {MAX_NODES:,} nodes and {MAX_EDGES:,} edges"
        raise LimitError(message, graph.place())
    try:
        data = _written(figure(picture, deadline, latex), format, deadline)
    except OutOfTime:
        raise LimitError("the picture was not ready in time; give it a longer timeout") from None
    if name is not None:
        write_file(name, data)
    return Drawing(format, data, name, picture)


def _written(laid_out: Figure, format: str, deadline: Deadline) -> bytes:
    if format in ("tikz", "tex"):
        return (to_tikz if format == "tikz" else to_tex)(laid_out).encode()
    labels = [spot.node.label for spot in laid_out.spots] + [note.label for note in laid_out.notes]
    for label in labels:
        if label.unknown:
            message = f"only LaTeX can set {label.unknown[0]} in the label {label.tex}"
            raise InputError(f"{message}; draw as .tex or .tikz")
    if format == "svg":
        return to_svg(sheet(laid_out)).encode()
    return rendered(sheet(laid_out), format, deadline)


def _picture(subject: GraphLike | Result, highlight: Highlight | None) -> Picture:
    blocks = subject.blocks() if isinstance(subject, Result) else ()
    picture = next((block for block in blocks if isinstance(block, Picture)), None)
    if picture is None:
        if isinstance(subject, Result) and not hasattr(subject, "graph"):
            raise InputError(f"this {type(subject).__name__} has no graph to draw")
        picture = Picture(as_graph(subject, cycles=True))
    if highlight is None:
        return picture
    known = set(picture.graph.nodes)
    ends = (name for a, _, b in highlight.edges for name in (a, b))
    for name in (*highlight.nodes, *highlight.given, *highlight.deleted, *highlight.notes, *ends):
        if name not in known:
            raise InputError(f"the graph has no node {spell(name)}{suggestion(name, known)}")
    return Picture(picture.graph, highlight)
