"""Lay out answers as HTML: a fragment for a notebook, or a page that needs no other file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path
from typing import Protocol

from gdag.deadline import Deadline, OutOfTime
from gdag.dsl.writer import statements
from gdag.errors import GdagError
from gdag.reasoner.display.blocks import Block, Heading, Lines, Picture, Table
from gdag.reasoner.display.picture.figure import Figure, figure
from gdag.reasoner.display.picture.ink import sheet
from gdag.reasoner.display.picture.svg import to_svg

NOTEBOOK_ROWS = 200
"""A notebook shows this many lines of a listing or a table. A report shows them all."""

PICTURE_NODES, PICTURE_EDGES = 100, 250
"""A larger graph is shown as the start of its spec."""

_PICTURE_SECONDS = 5
_SPEC_LINES = 40
_COMMAND = re.compile(r"`(gdag [a-z -]+)`")
_LEGEND = {
    "triangle": "triangles: observed",
    "circle": "circles: latent",
    "square": "squares: selected",
    "marked": "orange: what the answer is about",
    "given": "shaded: given",
    "deleted": "dashed grey: deleted",
    "added": "dashed orange: not an edge of the graph",
}


class Shown(Protocol):
    """Whatever describes itself as blocks, as every result does."""

    def blocks(self) -> Iterable[Block]: ...


def to_html(blocks: Iterable[Block]) -> str:
    """Return a fragment that takes its style from the page round it.

    >>> to_html([Heading("A < B")])
    '<div class="..."><h3>A &lt; B</h3></div>'
    """
    body = "".join(_html(block, NOTEBOOK_ROWS) for block in blocks)
    # Jupyter would typeset whatever stands between two dollar signs.
    return f'<div class="gdag tex2jax_ignore mathjax_ignore">{body}</div>'


def report(results: Iterable[Shown], title: str = "gdag report") -> str:
    """Return one page that shows the results, with no script and no link to another file."""
    answers = [list(result.blocks()) for result in results]
    style = Path(__file__).with_name("report.css").read_text(encoding="utf-8")
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escape(title)}</title>\n<style>\n{style}</style>\n</head>\n<body>",
            f"<h1>{escape(title)}</h1>",
            *_contents(answers),
            *(line for i, blocks in enumerate(answers, 1) for line in _section(i, blocks)),
            "</body>\n</html>\n",
        ]
    )


def _contents(answers: Sequence[Sequence[Block]]) -> Iterator[str]:
    if len(answers) > 1:
        yield "<nav><ol>"
        for number, blocks in enumerate(answers, 1):
            heading = next((b.text for b in blocks if isinstance(b, Heading)), "answer")
            yield f'<li><a href="#answer-{number}">{escape(heading)}</a></li>'
        yield "</ol></nav>"


def _section(number: int, blocks: Sequence[Block]) -> Iterator[str]:
    yield f'<section id="answer-{number}">'
    for i, block in enumerate(blocks):
        opens = i == 0 and isinstance(block, Heading)
        yield _html(block, None, level=2 if opens else 3)
    if picture := next((block for block in blocks if isinstance(block, Picture)), None):
        spec = _listing(statements(picture.graph), None)
        yield f"<details><summary>The graph as text</summary>{spec}</details>"
    yield "</section>"


def _html(block: Block, limit: int | None, level: int = 3) -> str:
    match block:
        case Heading(text):
            return f"<h{level}>{escape(text)}</h{level}>"
        case Lines(lines):
            return _listing(lines, limit)
        case Table(header, rows):
            body = "".join(_row("td", row) for row in rows[:limit])
            table = f"<table><thead>{_row('th', header)}</thead><tbody>{body}</tbody></table>"
            return table + _left_out(len(rows), limit, "rows")
        case Picture():
            return _figure(block)
        case _:
            text = _COMMAND.sub(r"<code>\1</code>", escape(block))
            return f"<p>{text}</p>"


def _row(tag: str, cells: Sequence[object]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>"


def _listing(lines: Sequence[str], limit: int | None) -> str:
    text = escape("\n".join(lines[:limit]))
    return f"<pre>{text}</pre>{_left_out(len(lines), limit, 'lines')}"


def _left_out(count: int, limit: int | None, unit: str) -> str:
    if limit is None or count <= limit:
        return ""
    return f"<p><small>… and {count - limit:,} more {unit}</small></p>"


def _figure(picture: Picture) -> str:
    graph = picture.graph
    nodes, edges = len(graph.nodes), len(graph.edges)
    hint = f"{nodes:,} nodes and {edges:,} edges are too many to show here; gdag.draw draws more"
    if nodes <= PICTURE_NODES and edges <= PICTURE_EDGES:
        try:
            laid_out = figure(picture, Deadline(_PICTURE_SECONDS))
        except OutOfTime:
            hint = "the picture takes too long to show here; gdag.draw gives it more time"
        except GdagError as error:
            hint = str(error)
        else:
            svg = to_svg(sheet(laid_out)).replace(">", ' style="max-width:100%;height:auto">', 1)
            return f"<figure>{svg}{_caption(laid_out)}</figure>"
    return f"{_listing(statements(graph), _SPEC_LINES)}<p><small>{escape(hint)}</small></p>"


def _caption(laid_out: Figure) -> str:
    """Explain the marks of a highlighted picture."""
    shown = {spot.look for spot in laid_out.spots} | {edge.look for edge in laid_out.strokes}
    if shown <= {"plain", "exposure", "outcome"}:
        return ""
    shapes = {spot.node.shape for spot in laid_out.spots}
    notes = [note for key, note in _LEGEND.items() if key in shown or key in shapes]
    return f"<figcaption>{'; '.join(notes).capitalize()}.</figcaption>"
