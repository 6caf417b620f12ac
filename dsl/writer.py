"""Write a graph in the gdag language, so that parsing it gives an equal graph."""

from collections.abc import Callable, Mapping
from types import MappingProxyType

from gdag.dsl.diagram import Attributes, Diagram
from gdag.dsl.names import quote, spell
from gdag.dsl.spec import Claim, Spec

_PREFIXES = {True: "expect ", False: "expect not ", None: ""}


def statements(
    graph: Diagram,
    word: Callable[[str], str] = spell,
    marks: Mapping[str, str] = MappingProxyType({}),
    quoted: Callable[[str], str] = quote,
) -> list[str]:
    """Return the graph's statements: settings, nodes that need one, then edges.

    A dialect gives its own `marks`, and its own way to write a `word` and a `quoted` value.
    """
    spelt = {name: word(name) for name in graph.nodes}
    joined = {*[edge.a for edge in graph.edges], *[edge.b for edge in graph.edges]}
    found = [
        f"{word(key)}={quoted(value or '')}" for key, value in sorted(graph.attributes.items())
    ]
    for name in graph.nodes:
        if (attributes := node_attributes(graph, name)) or name not in joined:
            found.append(spelt[name] + _bracketed(attributes, word, quoted))
    for edge in graph.edges:
        a, mark, b = edge
        line = f"{spelt[a]} {marks.get(mark, mark)} {spelt[b]}"
        attributes = graph.edge_attributes.get(edge, {})
        found.append(line + _bracketed(attributes, word, quoted) if attributes else line)
    return found


def node_attributes(graph: Diagram, name: str) -> Attributes:
    """Return a node's attributes, with `latent` or `selected` among them as a flag."""
    attributes = graph.node_attributes.get(name, {})
    if name in graph.latent or name in graph.selected:
        return {"latent" if name in graph.latent else "selected": None, **attributes}
    return attributes


def write(graph: Diagram) -> str:
    """Return the graph as a spec, one statement a line."""
    return "\n".join([*statements(graph), ""])


def write_spec(spec: Spec) -> str:
    """Return the graph, its distribution and its questions."""
    lines = [f"distribution {{{spec.distribution.text}}}"] if spec.distribution else []
    for subject, expected, _ in spec.questions:
        asks = expected is None and isinstance(subject, Claim)
        lines.append(f"{'query ' if asks else _PREFIXES[expected]}{subject}")
    return write(spec.graph) + "".join(f"{line}\n" for line in lines)


def _bracketed(
    attributes: Attributes, word: Callable[[str], str], quoted: Callable[[str], str]
) -> str:
    flags = [key for key, value in attributes.items() if value is None]
    items = [key if key == "latent" else word(key) for key in sorted(flags)]
    items += [f"{word(k)}={quoted(v)}" for k, v in sorted(attributes.items()) if v is not None]
    return f" [{','.join(items)}]" if items else ""
