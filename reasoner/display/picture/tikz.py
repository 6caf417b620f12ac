"""Write a figure as TikZ, with named nodes and styles, so that an author can adjust it."""

from collections.abc import Sequence

from gdag.reasoner.display.picture.figure import Figure, Spot, Stroke
from gdag.reasoner.display.picture.ink import PENS
from gdag.reasoner.display.picture.labels import Line
from gdag.reasoner.display.picture.tex import escaped

_UNIT = 0.75
"""TeX's points to one of ours: a document's letters are smaller than a screen's."""

# A small installation of TeX lacks the class that crops the page.
_CLASS = (
    r"\IfFileExists{standalone.cls}{\documentclass[tikz,border=4pt]{standalone}}"
    r"{\documentclass{article}\usepackage{tikz}\pagestyle{empty}}"
)
_LIBRARIES = r"\usetikzlibrary{arrows.meta,shapes.geometric}"
_ROLES = {"triangle": "observed", "circle": "latent", "square": "selected"}
_SHAPES = {
    "triangle": "regular polygon, regular polygon sides=3",
    "circle": "circle",
    "square": "regular polygon, regular polygon sides=4",
}
_TIPS = {"-": "", "<": "Stealth", ">": "Stealth", "o": "{Circle[open]}"}
_MATHEMATICS = {"": "%s", "sub": "_{%s}", "sup": "^{%s}"}
_SCRIPTS = {"": "%s", "sub": r"\textsubscript{%s}", "sup": r"\textsuperscript{%s}"}


def to_tikz(figure: Figure) -> str:
    """Return a `tikzpicture`, for a document that loads TikZ."""
    return f"{_LIBRARIES}% Put this line in the preamble too.\n{_picture(figure)}"


def to_tex(figure: Figure) -> str:
    """Return a document that holds only the picture."""
    head = f"{_CLASS}\n{_LIBRARIES}\n\\begin{{document}}\n"
    return f"{head}{_picture(figure)}\\end{{document}}\n"


def _picture(figure: Figure) -> str:
    spots = figure.spots
    radii = {spot.node.shape: spot.node.radius for spot in spots}
    reach = max((max(abs(s.centre.real), abs(s.centre.imag)) for s in spots), default=0)
    unit = min(_UNIT, 7000 / (reach or 1))  # TeX has no length of more than 16,383 points.
    options = [
        f"x={unit:.4g}pt, y={unit:.4g}pt",
        r"name below/.style={below, align=center, inner sep=2.5pt, font=\footnotesize}",
        "link/.style={shorten <=1pt, shorten >=1pt}",
    ]
    for shape, radius in sorted(radii.items()):
        size = f"inner sep=0pt, minimum size={2 * _UNIT * radius:g}pt"
        options.append(f"{_ROLES[shape]}/.style={{draw, {_SHAPES[shape]}, {size}}}")
    for look in sorted({spot.look for spot in spots} - {"plain"}):
        pen = PENS[look]
        style = f"draw={_colour(pen.colour)}, fill={_colour(pen.fill)}"
        options.append(f"{look}/.style={{{style}{_line(pen.width, pen.dashed)}}}")
    for look in sorted({stroke.look for stroke in figure.strokes} - {"plain"}):
        pen = PENS[look]
        style = f"color={_colour(pen.colour)}{_line(pen.width, pen.dashed)}"
        options.append(f"{look} link/.style={{link, {style}}}")
    lines = [_node(v, spot) for v, spot in enumerate(spots)]
    lines += [_edge(stroke, spots) for stroke in figure.strokes]
    for label, centre in figure.notes:
        lines.append(rf"\node[note] at {_point(centre)} {{{label.tex or _text(label.spans)}}};")
    if figure.notes:
        options.append(r"note/.style={inner sep=0pt, font=\scriptsize, text=black!75}")
    head = "\\begin{tikzpicture}[\n  " + ",\n  ".join(options) + "]\n"
    return head + "".join(f"  {line}\n" for line in lines) + "\\end{tikzpicture}\n"


def _colour(code: str) -> str:
    red, green, blue = bytes.fromhex(code[1:])
    return f"{{rgb,255:red,{red};green,{green};blue,{blue}}}"


def _line(width: float, dashed: bool) -> str:
    return (", thick" if width > 1 else "") + (", densely dashed" if dashed else "")


def _node(v: int, spot: Spot) -> str:
    node, centre, look = spot
    style = _ROLES[node.shape] + (f", {look}" if look != "plain" else "")
    shape = rf"\node[{style}] (n{v}) at {_point(centre)} {{}};"
    if node.lines:
        name = node.label.tex or r"\\".join(map(_text, node.lines))
        return rf"{shape} \node[name below] at (n{v}.south) {{{name}}};"
    spans = node.label.spans
    name = node.label.tex or _text(spans)
    if not node.label.tex and all(text.isascii() and text.isalnum() for text, _ in spans):
        name = f"${''.join(_MATHEMATICS[script] % _italic(text) for text, script in spans)}$"
    if sum(len(text) for text, _ in spans) > 1:
        name = rf"\small {name}"
    return rf"{shape} \node at (n{v}) {{{name}}};"


def _italic(word: str) -> str:
    return word if len(word) == 1 or word.isdigit() else rf"\mathit{{{word}}}"


def _edge(stroke: Stroke, spots: Sequence[Spot]) -> str:
    (u, mark, v), curve, look = stroke
    style = "link" if look == "plain" else f"{look} link"
    start = rf"\draw[{style}, {_TIPS[mark[0]]}-{_TIPS[mark[-1]]}]"
    a, b = spots[u].centre, spots[v].centre
    straight = a != b and all(abs(((point - a) / (b - a)).imag) < 1e-3 for point in curve)
    points = [_point(point) for point in curve]
    # An edge that starts at a shape names it. One that starts below a name cannot.
    for end, w in ((0, u), (-1, v)):
        node, step = spots[w].node, curve[end] - spots[w].centre
        if not node.lines or (straight and abs(step) < node.radius + 3):
            points[end] = f"(n{w})"
    if straight:
        return f"{start} {points[0]} -- {points[-1]};"
    pieces = zip(points[1::3], points[2::3], points[3::3], strict=True)
    return (
        f"{start} {points[0]}{''.join(f' .. controls {p} and {q} .. {r}' for p, q, r in pieces)};"
    )


def _point(point: complex) -> str:
    return f"({point.real:.1f},{point.imag:.1f})"


def _text(line: Line) -> str:
    return "".join(_SCRIPTS[script] % escaped(text) for text, script in line)
