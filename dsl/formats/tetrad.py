"""Read and write the text of Tetrad and causal-learn.

Its node list puts a latent node in parentheses, and a selected one in brackets.
"""

import re

from gdag.dsl.builder import Builder
from gdag.dsl.diagram import Diagram
from gdag.dsl.formats.names import renamed, some
from gdag.dsl.names import spell
from gdag.dsl.source import Source
from gdag.dsl.spec import Spec
from gdag.errors import InputError, suggestion

_LINE = re.compile(r"\S.*")
_TITLE = re.compile(
    r"(?:graph (nodes|edges)|graph [a-z ]*attributes|[a-z ]*triples[^:]*+)\s*+:", re.I
)
_NUMBER = re.compile(r"[0-9]++\.\s++")
_NO_EDGE = "..."  # A bootstrap lists the pairs that most of its samples did not join.
_MARK = re.compile(r"(?<=\s)(?:[-<o]-[->o]|\.\.\.)(?=\s)")
# What Tetrad knows of an edge may follow it: dd, pl and the like, or bootstrap frequencies.
_NOTES = re.compile(r"\s(?:(?:dd|pd|nl|pl)(?:\s|$)|\[)")
_UNSAFE = re.compile(r"[\s;,]|^[(\[#]|^//|^```|^[-<o]-[->o]$|^\.\.\.$")
_ROLES = {"()": "latent", "[]": "selected"}
_SHORT = {"-->": "->", "<--": "<-", "---": "--"}
_LONG = {short: long for long, short in _SHORT.items()}


def read(source: Source, start: int) -> Spec:
    """Parse a node list and an edge list, or the edges alone."""
    graph = Builder(source.name, source.place)
    section: str | None = "edges"
    listed = False
    for found in _LINE.finditer(source.text, start):
        line, at = found[0].rstrip(), found.start()
        if ":" in line and (title := _TITLE.match(line)):
            section, line = title[1] and title[1].lower(), line[title.end() :].strip()
            if section == "nodes" and graph.nodes:
                raise InputError("a second graph starts here; a file holds one", source.place(at))
            listed |= section == "nodes"
        if not line or line.startswith(("#", "//")):
            continue
        if section == "edges":
            _read_edge(line, at, graph, listed, source)
        elif _MARK.search(line):
            raise InputError("this edge is not under Graph Edges:", source.place(at))
        elif section == "nodes":
            for cell in line.split(";" if ";" in line else "," if "," in line else None):
                if cell := cell.strip():
                    _read_node(cell, at, graph)
    return Spec(graph.finish())


def _read_node(cell: str, at: int, graph: Builder) -> str:
    role = _ROLES.get(cell[0] + cell[-1])
    name = cell[1:-1] if role else cell
    graph.mark(name, {role: None} if role else {}, at)
    return name


def _read_edge(line: str, at: int, graph: Builder, listed: bool, source: Source) -> None:
    number = _NUMBER.match(line)
    mark = _MARK.search(line)
    if mark is None or (number and number.end() == mark.start() and not listed):
        message = "expected an edge such as 1. A --> B, with -->, <->, ---, o-> or o-o"
        raise InputError(message, source.place(at))
    first = number.end() if number and number.end() < mark.start() else 0
    ends = [line[first : mark.start()].strip(), line[mark.end() :].strip()]
    if ends[1] not in graph.nodes:
        ends[1] = _NOTES.split(ends[1], maxsplit=1)[0].strip()
    for i, name in enumerate(ends):
        if name in graph.nodes:
            continue
        if listed and not (name[0] + name[-1] in _ROLES and name[1:-1] in graph.nodes):
            hint = suggestion(name, graph.nodes)
            raise InputError(f"{spell(name)} is not under Graph Nodes:{hint}", source.place(at))
        if not listed and re.search(r"[\s;,]", name):
            message = f"{spell(name)} is not one name; write one edge to a line"
            raise InputError(message, source.place(at))
        ends[i] = _read_node(name, at, graph)
    if mark[0] != _NO_EDGE:
        graph.edge(ends[0], _SHORT.get(mark[0], mark[0]), ends[1], at)


def write(graph: Diagram) -> tuple[str, list[str]]:
    """Return the text, and what it leaves out or changes."""
    names, changes = renamed(graph.nodes, _UNSAFE, "_")
    shown = dict(names)
    shown |= {name: f"({names[name]})" for name in graph.latent}
    shown |= {name: f"[{names[name]}]" for name in graph.selected}
    lines = ["Graph Nodes:", ";".join(shown.values()), "", "Graph Edges:"]
    for number, (a, mark, b) in enumerate(graph.edges, 1):
        lines.append(f"{number}. {names[a]} {_LONG.get(mark, mark)} {names[b]}")
    tables = [graph.attributes, *graph.node_attributes.values(), *graph.edge_attributes.values()]
    losses = []
    if keys := sorted({key for table in tables for key in table}):
        losses.append(f"Tetrad's text has no attributes, so these are left out: {some(keys)}")
    if changes:
        losses.append(f"Tetrad's text cannot hold some of the names: {some(changes)}")
    return "\n".join([*lines, ""]), losses
