"""Write a figure as TikZ, with named nodes and styles, so that an author can adjust it."""

import unicodedata
from collections.abc import Sequence

from gdag.reasoner.display.picture.figure import Figure, Spot, Stroke
from gdag.reasoner.display.picture.ink import PENS

_UNIT = 0.75
"""TeX's points to one of ours: a document's letters are smaller than a screen's."""

_LIBRARIES = r"\usetikzlibrary{arrows.meta,shapes.geometric}"
_ROLES = {"triangle": "observed", "circle": "latent", "square": "selected"}
_SHAPES = {
    "triangle": "regular polygon, regular polygon sides=3",
    "circle": "circle",
    "square": "regular polygon, regular polygon sides=4",
}
_TIPS = {"-": "", "<": "Stealth", ">": "Stealth", "o": "{Circle[open]}"}
_ESCAPES = {
    **{character: "\\" + character for character in "#%&{}"},
    **{character: rf"\texttt{{\char{ord(character)}}}" for character in '"$\\^~'},
    "_": r"\_",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\texttt{\char18}",
    "-": "-{}",
    "'": "'{}",
    "[": "{[}",
    "]": "{]}",
}
_GREEK = "ΓΔΘΛΞΠΣΥΦΨΩαβγδεζηθικλμνξπρστυφχψω"
_LIKE_LATIN = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"


def to_tikz(figure: Figure) -> str:
    """Return a `tikzpicture`, for a document that loads TikZ."""
    return f"{_LIBRARIES}% Put this line in the preamble too.\n{_picture(figure)}"


def to_tex(figure: Figure) -> str:
    """Return a document that holds only the picture."""
    preamble = f"\\documentclass[tikz,border=4pt]{{standalone}}\n{_LIBRARIES}\n"
    return f"{preamble}\\begin{{document}}\n{_picture(figure)}\\end{{document}}\n"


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
    head = "\\begin{tikzpicture}[\n  " + ",\n  ".join(options) + "]\n"
    return head + "".join(f"  {line}\n" for line in lines) + "\\end{tikzpicture}\n"


def _colour(code: str) -> str:
    red, green, blue = bytes.fromhex(code[1:])
    return f"{{rgb,255:red,{red};green,{green};blue,{blue}}}"


def _line(width: float, dashed: bool) -> str:
    return ", thick" * (width > 1) + ", densely dashed" * dashed


def _node(v: int, spot: Spot) -> str:
    node, centre, look = spot
    style = _ROLES[node.shape] + (f", {look}" if look != "plain" else "")
    shape = rf"\node[{style}] (n{v}) at {_point(centre)} {{}};"
    if node.lines:
        name = r"\\".join(map(_escaped, node.lines))
        return rf"{shape} \node[name below] at (n{v}.south) {{{name}}};"
    name = _escaped(node.name)
    if node.name.isascii() and node.name.isalnum():
        name = f"${name}$" if len(name) == 1 else rf"\small$\mathit{{{name}}}$"
    return rf"{shape} \node at (n{v}) {{{name}}};"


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


def _escaped(text: str) -> str:
    return "".join(map(_character, text))


def _character(character: str) -> str:
    if character in _GREEK:
        _, case, _, letter = unicodedata.name(character).lower().replace("md", "mbd").split()
        return f"$\\{letter.title() if case == 'capital' else letter}$"
    if character in _SUBSCRIPTS:
        return f"$_{_SUBSCRIPTS.index(character)}$"
    return _ESCAPES.get(character) or _LIKE_LATIN.get(character, character)
