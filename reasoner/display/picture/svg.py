"""Write a sheet as SVG, which can stand alone or inside HTML."""

from html import escape

from gdag.reasoner.display.picture.ink import FONTS, WHITE, Path, Sheet, Text
from gdag.reasoner.display.picture.labels import SCRIPT_SIZE

_DROPS = {"": 0.0, "sub": 0.25, "sup": -0.38}


def to_svg(sheet: Sheet) -> str:
    """Return the picture. Its names are text, which can be searched and edited."""
    width, height = sheet.size.real, sheet.size.imag
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width:.0f}pt" '
            f'height="{height:.0f}pt" viewBox="0 0 {width:.1f} {height:.1f}" '
            f'font-family="{", ".join(FONTS)}" text-anchor="middle" stroke-linejoin="round">',
            f'<rect width="{width:.1f}" height="{height:.1f}" fill="{WHITE}"/>',
            *(_text(m, height) if isinstance(m, Text) else _path(m, height) for m in sheet.marks),
            "</svg>\n",
        ]
    )


def _text(mark: Text, height: float) -> str:
    slant = ' font-style="italic"' if mark.italic else ""
    content, level = "", 0.0
    for text, script in mark.line:
        drop = _DROPS[script] * mark.size
        size = mark.size * SCRIPT_SIZE if script else mark.size
        span = f'<tspan dy="{drop - level:.1f}" font-size="{size:.1f}">{escape(text)}</tspan>'
        content, level = content + (span if drop != level else escape(text)), drop
    return (
        f'<text x="{mark.point.real:.1f}" y="{height - mark.point.imag:.1f}" '
        f'font-size="{mark.size}"{slant} fill="{mark.colour}">{content}</text>'
    )


def _path(mark: Path, height: float) -> str:
    kind, points, pen = mark
    first, *rest = (f"{point.real:.1f},{height - point.imag:.1f}" for point in points)
    if kind == "circle":
        x, y = first.split(",")
        shape = f'circle cx="{x}" cy="{y}" r="{abs(points[1] - points[0]):.1f}" fill="{pen.fill}"'
    elif kind == "polygon":
        shape = f'polygon points="{first} {" ".join(rest)}" fill="{pen.fill}"'
    else:
        shape = f'path d="M{first} C{" ".join(rest)}" fill="none"'
    dashes = ' stroke-dasharray="4 2.5"' if pen.dashed else ""
    return f'<{shape} stroke="{pen.colour}" stroke-width="{pen.width:g}"{dashes}/>'
