"""Write a graph in the gdag language, so that parsing it gives an equal graph."""

from gdag.dsl.diagram import Attributes, Diagram
from gdag.dsl.names import quote, spell


def statements(graph: Diagram) -> list[str]:
    """Return the graph's statements: settings, nodes that need one, then edges."""
    joined = {name for a, _, b in graph.edges for name in (a, b)}
    found = [
        f"{spell(key)}={quote(value or '')}" for key, value in sorted(graph.attributes.items())
    ]
    for name in graph.nodes:
        roles = ["latent"] * (name in graph.latent) + ["selected"] * (name in graph.selected)
        attributes = _bracketed({**dict.fromkeys(roles), **graph.node_attributes.get(name, {})})
        if attributes or name not in joined:
            found.append(spell(name) + attributes)
    return found + [f"{e}{_bracketed(graph.edge_attributes.get(e, {}))}" for e in graph.edges]


def write(graph: Diagram) -> str:
    """Return the graph as a spec, one statement a line."""
    return "".join(f"{statement}\n" for statement in statements(graph))


def _bracketed(attributes: Attributes) -> str:
    items = [
        (key if key == "latent" else spell(key)) + ("" if value is None else f"={quote(value)}")
        for key, value in sorted(attributes.items(), key=lambda item: (bool(item[1]), item[0]))
    ]
    return f" [{','.join(items)}]" if items else ""
