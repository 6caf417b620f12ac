"""Write dagitty's text. The parser of the language reads it."""

import re

from gdag.dsl.diagram import Diagram
from gdag.dsl.names import quote, spell
from gdag.dsl.writer import statements

_BARE = re.compile(r"(?!(?:graph|node|edge)$)\w+", re.A | re.I)
_CIRCLES = {"o->": "@->", "o-o": "@-@", "o--": "@--"}


def write(graph: Diagram) -> tuple[str, list[str]]:
    """Return the text. Nothing is lost."""
    marks = {edge.mark for edge in graph.edges}
    kind = "pag" if marks & _CIRCLES.keys() else "pdag" if "--" in marks else "dag"
    return "\n".join([f"{kind} {{", *statements(graph, _word, _CIRCLES), "}\n"]), []


def _word(name: str) -> str:
    return spell(name) if _BARE.fullmatch(name) else quote(name)
