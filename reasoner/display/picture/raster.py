"""Write a sheet as PNG or PDF, by having Graphviz render it as a graph's background."""

from html import escape

from gdag.deadline import Deadline
from gdag.dsl.names import quote
from gdag.reasoner.display.picture import graphviz
from gdag.reasoner.display.picture.ink import FONTS, Path, Sheet, Text

_DPI = 288
_MAX_PIXELS, _MAX_SIDE = 40e6, 30_000


def rendered(sheet: Sheet, output: str, deadline: Deadline) -> bytes:
    """Return the file's bytes."""
    width, height = sheet.size.real, sheet.size.imag
    zoom = min((_MAX_PIXELS / (width * height)) ** 0.5, _MAX_SIDE / max(width, height))
    dpi = min(_DPI, 72 * zoom) if output == "png" else 72
    paths = " ".join(_path(mark) for mark in sheet.marks if isinstance(mark, Path))
    # Graphviz reads at most 16 kB of one string.
    background = " + ".join(f'"{paths[i : i + 8000]}"' for i in range(0, len(paths) + 1, 8000))
    lines = [
        f"dpi={dpi:f}; pad=0; margin=0; notranslate=true; _background={background}",
        'node [shape=none, fixedsize=shape, width=0.01, height=0.01, margin=0, label=""]',
        f'low [pos="0,0"]; high [pos="{width:f},{height:f}"]',
        *(f"{i} [{_text(mark)}]" for i, mark in enumerate(sheet.marks) if isinstance(mark, Text)),
    ]
    return graphviz.run("\n".join(["graph {", *lines, "}"]), "nop2", output, deadline)


def _text(mark: Text) -> str:
    """Return the attributes of a node that shows only a line of text."""
    middle = f"{mark.point.real:.2f},{mark.point.imag + 0.33 * mark.size:.2f}"
    font = f"{','.join(FONTS)},{' Italic' if mark.italic else ''}"
    if any(script for _, script in mark.line):
        spans = ((escape(text).replace("\\", "\\\\"), script) for text, script in mark.line)
        label = f"<{''.join(f'<{s}>{text}</{s}>' if s else text for text, s in spans)}>"
    else:
        label = quote("".join(text for text, _ in mark.line).replace("&", "&amp;"))
    return (
        f'label={label}, pos="{middle}", '
        f'fontname="{font}", fontsize={mark.size}, fontcolor="{mark.colour}"'
    )


def _path(mark: Path) -> str:
    """Return the operations of Graphviz's xdot language that draw a path."""
    kind, points, pen = mark
    style = _counted(f"{'dashed' if pen.dashed else 'solid'},setlinewidth({pen.width})")
    setup = f"S {style} c {_counted(pen.colour)} C {_counted(pen.fill)}"
    pairs = [f"{point.real:.2f} {point.imag:.2f}" for point in points]
    if kind == "circle":
        radius = abs(points[1] - points[0])
        return f"{setup} E {pairs[0]} {radius:.2f} {radius:.2f}"
    return f"{setup} {'P' if kind == 'polygon' else 'B'} {len(pairs)} {' '.join(pairs)}"


def _counted(text: str) -> str:
    return f"{len(text)} -{text}"
