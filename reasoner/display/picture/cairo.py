"""Write a sheet as PNG or PDF, as the background of an empty graph that Graphviz renders."""

from gdag.deadline import Deadline
from gdag.reasoner.display.picture import graphviz
from gdag.reasoner.display.picture.ink import Path, Sheet, Text

_DPI = 288
_MAX_PIXELS, _MAX_SIDE = 40e6, 30_000


def rendered(sheet: Sheet, output: str, deadline: Deadline) -> bytes:
    """Return the file's bytes."""
    width, height = sheet.size.real, sheet.size.imag
    zoom = min((_MAX_PIXELS / (width * height)) ** 0.5, _MAX_SIDE / max(width, height))
    dpi = min(_DPI, 72 * zoom) if output == "png" else 72
    marks = " ".join(_text(m) if isinstance(m, Text) else _path(m) for m in sheet.marks)
    # Graphviz reads at most 16 kB of one string, and no escape but that of the quote.
    marks = marks.replace("\\", "\\\\")
    pieces = (marks[i : i + 3000].replace('"', '\\"') for i in range(0, len(marks) + 1, 3000))
    background = " + ".join(f'"{piece}"' for piece in pieces)
    corners = f'a [pos="0,0"]; b [pos="{width:f},{height:f}"]'
    dot = (
        f"graph {{ dpi={dpi:f}; pad=0; margin=0; notranslate=true; _background={background}; "
        f'node [style=invis, shape=point, width=0, label=""]; {corners} }}'
    )
    return graphviz.run(dot, "nop2", output, deadline)


def _text(mark: Text) -> str:
    font = _counted("Times-Italic" if mark.italic else "Times-Roman")
    place = f"{mark.point.real:.2f} {mark.point.imag:.2f} 0 0"
    return f"F {mark.size} {font} c {_counted(mark.colour)} T {place} {_counted(mark.text)}"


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
    return f"{len(text.encode())} -{text}"
