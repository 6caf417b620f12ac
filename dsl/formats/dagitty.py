"""Read and write dagitty's text, alone or as part of a spec.

The language and dagitty's grammar overlap, and neither holds the other. In dagitty's, white space
separates statements, and groups nest. The language has `latent U`, queries and `o->`. So dagitty's
braces are read by its grammar, and failing that by the language's; other text the other way round.
"""

import re
from collections.abc import Callable, Container
from contextlib import suppress
from functools import partial

from gdag.dsl.builder import Builder
from gdag.dsl.diagram import TYPE, Attributes, Diagram, Edge
from gdag.dsl.formats import dagitty_grammar
from gdag.dsl.formats.names import renamed, some
from gdag.dsl.positions import position
from gdag.dsl.roles import SHORT_ROLES
from gdag.dsl.source import Source
from gdag.dsl.spec import Spec
from gdag.dsl.writer import statements
from gdag.errors import InputError

_QUOTED = r'"(?>(?:[^"\\\n]++|\\\\\n|\\(?s:.))*)"'
_HEADER = (
    r"(?:^|(?<=[;}\]]))[ \t]*+(?P<header>(?:strict[ \t]++)?(?:p?dag|[mp]ag|(?:di)?graph)"
    rf"(?:[ \t]++(?:[\w.]++|{_QUOTED}))?\s*+\{{)"
)
_BRACES = re.compile(rf"{_QUOTED}|(?:#|//).*|{_HEADER}|[{{}}]", re.I | re.M)
_O = re.compile(r"o(?<![\w.]o)(?![\w.])")
_CIRCLE = re.compile(r'(?<=[\w."}\]])[ \t]++o-[->]|[<-]-o(?=[ \t]++[\w."{])')
_SPACED_CIRCLE = re.compile(r'[\w."}\]][ \t]++(?:o-[->]|[<-]-o)[ \t]++[\w."{]')

_BARE = re.compile(r"(?!(?:edge|latents?|hidden|unobserved|query|expect|o)$)\w+", re.A | re.I)
_CIRCLES = {"o->": "@->", "o-o": "@-@", "o--": "@--"}
# dagitty's keywords, and what its tables of nodes inherit from JavaScript.
_RESERVED = re.compile(r"^(?:graph|node|constructor|toString|valueOf|hasOwnProperty|__proto__)$")


def read(source: Source, start: int) -> Spec:
    """Parse a spec, which may hold one graph in dagitty's braces."""
    language = partial(_language, source, start)
    block = _block(source, start)
    if block is None:
        try:
            return language()
        except InputError:
            with suppress(InputError):
                return _without_braces(source, start)
            raise
    braced = partial(_with_braces, source, start, block)
    # In `a o-> b`, dagitty sees a node called o, and the language a circle mark.
    text = source.text[block]
    if _O.search(text):
        text = re.sub(_QUOTED, "q", text)
        if _SPACED_CIRCLE.search(text):
            return language()
        if len(_CIRCLE.findall(text)) == len(_O.findall(text)) > 0:
            return _first(language, braced)
    return _first(braced, language)


def _first(*readers: Callable[[], Spec]) -> Spec:
    """Return the first reading that succeeds, or raise the error of the one that got furthest."""
    errors = []
    for reader in readers:
        try:
            return reader()
        except InputError as error:
            errors.append(error)

    def reach(error: InputError) -> tuple[float, int]:
        place = error.place
        return (place.line, place.column or 0) if place and place.line else (float("inf"), 0)

    raise max(reversed(errors), key=reach)


def _block(source: Source, start: int) -> slice | None:
    """Return where dagitty's header and braces are, and refuse a second pair."""
    text = " " * start + source.text[start:]
    if "{" not in text:
        return None
    if text.count("{") == text.count("}") == 1 and text.rstrip().endswith("}"):
        found = _BRACES.match(text)  # The usual file need not be searched.
        if found and found["header"]:
            return slice(found.start("header"), len(text))
    begin, end, depth = None, None, 0
    for found in _BRACES.finditer(text):
        if found["header"] and not depth:
            if begin is not None:
                message = "a second graph starts here; a file holds one, so save each on its own"
                raise InputError(message, source.place(found.start("header")))
            begin = found.start("header")
        if found["header"] or found[0] == "{":
            depth += 1
        elif found[0] == "}" and depth:
            depth -= 1
            if begin is not None and end is None and not depth:
                end = found.end()
    return None if begin is None else slice(begin, end or len(source.text))


def _language(source: Source, start: int) -> Spec:
    from gdag.dsl import parser

    return parser.read(source, start)


def _with_braces(source: Source, start: int, block: slice) -> Spec:
    tokens = dagitty_grammar.tokens(source, block.start, block.stop)
    text = source.text
    if not text[start : block.start].strip() and not text[block.stop :].strip("; \t\n"):
        graph = Builder(source.name, tokens.place)
        dagitty_grammar.read_graph(tokens, graph, lambda index: index)
        return Spec(graph.finish())
    from gdag.dsl import parser

    graph = Builder(source.name, source.place)
    dagitty_grammar.read_graph(tokens, graph, tokens.offset)
    rest = text[: block.start] + ";".ljust(block.stop - block.start) + text[block.stop :]
    return parser.read(source, start, rest, graph)


def _without_braces(source: Source, start: int) -> Spec:
    tokens = dagitty_grammar.tokens(source, start, len(source.text))
    graph = Builder(source.name, tokens.place)
    dagitty_grammar.read_statements(tokens, graph)
    return Spec(graph.finish())


def write(graph: Diagram) -> tuple[str, list[str]]:
    """Return the text, and what dagitty would refuse or read otherwise."""
    names, changes = renamed(graph.nodes, _RESERVED, r"\g<0>_")
    lost: set[str] = set()

    def kept(attributes: Attributes, reserved: Container[str]) -> dict[str, str | None]:
        dropped = {key for key in attributes if key in reserved}
        if "pos" in attributes and position(attributes) is None:
            dropped.add("pos")
        lost.update(dropped)
        return {key: value for key, value in attributes.items() if key not in dropped}

    marks, settings = {edge.mark for edge in graph.edges}, dict(graph.attributes)
    kind = "pag" if marks & _CIRCLES.keys() else "pdag" if "--" in marks else "dag"
    if graph.ancestral and kind != "pag":
        kind = graph.ancestral
        del settings[TYPE]
    box = re.fullmatch(r"(?:\s*-?[0-9.]+\s*,){3}\s*-?[0-9.]+\s*", settings.get("bb") or "")
    on_nodes = {v: kept(found, SHORT_ROLES) for v, found in graph.node_attributes.items()}
    on_edges = {edge: kept(found, ()) for edge, found in graph.edge_attributes.items()}
    settings = kept(settings, () if box else ["bb"])
    if changes or lost or settings != graph.attributes:
        graph = Diagram(
            names.values(),
            [(names[a], mark, names[b]) for a, mark, b in graph.edges],
            latent=[names[v] for v in graph.latent],
            selected=[names[v] for v in graph.selected],
            node_attributes={names[v]: found for v, found in on_nodes.items()},
            edge_attributes={
                Edge(names[a], m, names[b]): on_edges[Edge(a, m, b)] for a, m, b in on_edges
            },
            attributes=settings,
        )
    losses = []
    if changes:
        losses.append(f"dagitty reserves some of the names: {some(changes)}")
    if lost:
        keys = some(sorted(lost))
        losses.append(f"dagitty would misread these attributes, so they are left out: {keys}")
    lines = statements(graph, _word, _CIRCLES, _quote)
    return "\n".join([f"{kind} {{", *lines, "}\n"]), losses


def _word(name: str) -> str:
    return name if _BARE.fullmatch(name) else _quote(name)


def _quote(text: str) -> str:
    # dagitty has no escape for a backslash. A continued line keeps one apart from what follows.
    return '"' + re.sub(r'\\(?=[\\"]|$)', "\\\\\\\\\n", text).replace('"', '\\"') + '"'
