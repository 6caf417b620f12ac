"""Read a model string of bnlearn, such as `[A][B|A][C|A:B]`."""

import re

from gdag.dsl.builder import Builder
from gdag.dsl.names import spell
from gdag.dsl.source import Source
from gdag.dsl.spec import Spec
from gdag.errors import InputError, suggestion

_FAMILY = re.compile(r'\[([^\[\]|:]++)(?:\|([^\[\]|]++))?\]|([^\s"])')


def read(source: Source, start: int) -> Spec:
    """Parse the brackets, each of which has a node and its parents."""
    graph, families = Builder(source.name, source.place), []
    for found in _FAMILY.finditer(source.text, start):
        at = found.start()
        if found[3]:
            raise InputError("expected [node] or [node|parent:parent]", source.place(at))
        if (child := found[1].strip()) in graph.nodes:
            message = f"{spell(child)} has a second bracket here; a file holds one graph"
            raise InputError(message, source.place(at))
        graph.node(child, at)
        families.append((child, found[2].split(":") if found[2] else [], at))
    for child, parents, at in families:
        for parent in map(str.strip, parents):
            if parent not in graph.nodes:
                hint = suggestion(parent, graph.nodes)
                raise InputError(f"{spell(parent)} has no bracket{hint}", source.place(at))
            graph.edge(parent, "->", child, at)
    return Spec(graph.finish())
