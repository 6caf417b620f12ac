"""Read dagitty's older text: a block of nodes, an empty line, and a block of edges.

A node's line has its name, its flags (E, O, A, U, or a number for none) and perhaps `@x,y`. A line
of the second block has a node and its children, or is a row of an adjacency matrix. Names are
percent-encoded, and an arrow each way stands for `<->`.
"""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from gdag.dsl.builder import Builder
from gdag.dsl.diagram import Attributes
from gdag.dsl.names import spell
from gdag.dsl.source import Source
from gdag.dsl.spec import Spec
from gdag.errors import InputError, Place, suggestion

_FLAGS = {"E": "exposure", "O": "outcome", "A": "adjusted", "U": "latent"}
_FLAG = re.compile(r"[EOAU0-9,]+")
_POSITION = re.compile(r"@-?[0-9.]+,-?[0-9.]+")
_BLANK = re.compile(r"\n[ \t]*+\n")
_MAX_WORDS = 10

_Node = tuple[str, str, str | None]
"""A name, its flags and its position."""


def recognised(source: Source, start: int) -> bool:
    """Return whether a text has this form. Raise if it could be an edge list just as well."""
    blank = _BLANK.search(source.text, start)
    first = source.text[start : blank.start()] if blank else source.text[start:]
    nodes = []
    for line in first.strip().split("\n"):
        if (node := _node(line)) is None:
            return False
        nodes.append(node)
    names, flags = {name for name, _, _ in nodes}, {flag for _, flag, _ in nodes}
    if any(position for _, _, position in nodes):
        return True
    rows = [line.split() for line in source.text[start + len(first) :].strip().split("\n")]
    if not 1 < len(nodes) == len(names) or max(map(len, rows)) < 2:
        return False
    listed = names | {word for name in names for word in name.split()}
    used = {unquote(word) for row in rows for word in row if word[0] != "@"}
    roles = bool(flags & _FLAGS.keys())
    if not all(map(_may_be_an_edge, [*map(str.split, first.split("\n")), *rows])):
        return used <= listed or _is_matrix(rows, len(nodes)) or (roles and bool(used & listed))
    # So it is also an edge list with an empty row, whose first rows lead to E, O, A, U or numbers.
    if roles and min(map(len, names)) > 1:
        return bool(used & listed)
    if not used <= names or any(name.isdecimal() or " " in name for name in names):
        return False
    if not roles:
        return flags == {"1"}
    if {"E", "O"} <= flags and not names & flags:
        return True
    raise InputError(
        "this may be an edge list or dagitty's older form, in which E, O, A and U are roles; "
        "put the header from to above an edge list, or write the graph as dag { A -> B }",
        source.place(start),
    )


def _may_be_an_edge(row: list[str]) -> bool:
    return not row or (len(row) in (2, 3) and row[0] != row[1] and row[2:] in ([], ["1"]))


def _node(line: str) -> _Node | None:
    words = line.split()
    position = words.pop()[1:] if words[2:] and _POSITION.fullmatch(words[-1]) else None
    flags = words.pop() if words[1:] else ""
    if not words or (flags and not _FLAG.fullmatch(flags)):
        return None
    if re.search(r'->|<-|--|[\[\]{}";,=#]|_\|\|_|^(?:latent|expect|query) ', line.split(" @")[0]):
        return None
    return unquote(" ".join(words)), flags, position


def _is_matrix(rows: list[list[str]], size: int) -> bool:
    cells = [cell for row in rows for cell in row]
    return size > 2 and len(cells) == size * size and set(cells) <= {"0", "1"}


def read(source: Source, start: int) -> Spec:
    """Parse a text that is `recognised`."""
    graph = Builder(source.name, lambda line: Place(source.name, line))
    top = source.place(start).line or 1
    lines = enumerate(source.lines[top - 1 :], top)
    for number, line in lines:
        if (node := _node(line)) is None:
            break
        name, flags, position = node
        found = {role: None for flag, role in _FLAGS.items() if flag in flags}
        graph.mark(name, found | {"pos": position} if position else found, number)
    names, rest = list(graph.nodes), [(number, line.split()) for number, line in lines]
    arrows: dict[tuple[str, str], tuple[int, Attributes]] = {}
    if _is_matrix([words for _, words in rest], len(names)):
        cells = ((number, cell) for number, words in rest for cell in words)
        for i, (number, cell) in enumerate(cells):
            if cell == "1":
                graph.edge(names[i // len(names)], "->", names[i % len(names)], number)
        return Spec(graph.finish())
    for number, words in rest:
        listed = _names(words, graph, Place(source.name, number))
        parent, _ = next(listed, ("", {}))
        for child, attributes in listed:
            arrows[parent, child] = number, attributes
    for (a, b), (number, attributes) in arrows.items():
        graph.edge(a, "<->" if a != b and (b, a) in arrows else "->", b, number, attributes)
    return Spec(graph.finish())


def _names(words: list[str], graph: Builder, place: Place) -> Iterator[tuple[str, Attributes]]:
    """Yield the nodes of a line, each with any position after it. A name may be several words."""
    i = 0
    while i < len(words):
        for end in range(i + 1, i + 1 + _MAX_WORDS):
            if (name := unquote(" ".join(words[i:end]))) in graph.nodes:
                break
        else:
            word = unquote(words[i])
            hint = suggestion(word, graph.nodes)
            raise InputError(f"{spell(word)} is not among the nodes listed above{hint}", place)
        i = end
        if i < len(words) and _POSITION.fullmatch(words[i]):
            yield name, {"pos": words[i][1:]}
            i += 1
        else:
            yield name, {}
