"""Convert to and from networkx."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import networkx as nx

from gdag.dsl.builder import REVERSED, Builder
from gdag.dsl.diagram import MARKS, Attributes, Diagram, Edge
from gdag.dsl.names import one_line, spell
from gdag.dsl.spec import Spec
from gdag.dsl.writer import node_attributes
from gdag.errors import InputError, Place, suggestion


def to_networkx(graph: Diagram) -> Any:
    """Return the graph in the class of networkx whose algorithms give the right answers."""
    marks = {edge.mark for edge in graph.edges}
    causal, undirected = marks <= {"->", "<->"}, marks == {"--"}
    result: Any = nx.DiGraph() if causal else nx.Graph() if undirected else nx.MultiDiGraph()
    result.graph.update(graph.attributes)
    result.add_nodes_from((name, _data(node_attributes(graph, name))) for name in graph.nodes)
    for edge in graph.edges:
        a, mark, b = edge
        data = _data(graph.edge_attributes.get(edge, {}))
        if causal and mark == "<->":
            name = f"{a}<->{b}"
            while name in result:
                name += "'"
            result.add_nodes_from([(name, data | {"latent": True, "bidirected": True})])
            result.add_edges_from([(name, a), (name, b)])
        else:
            result.add_edges_from([(a, b, data if causal or undirected else data | {"mark": mark})])
    return result


def _data(attributes: Attributes) -> dict[str, Any]:
    return {key: True if value is None else value for key, value in attributes.items()}


def from_networkx(graph: Any, latent: Iterable[object] = (), source: str = "<networkx>") -> Diagram:
    """Return the diagram of any graph of networkx. Each node is named by its `str`."""
    if not isinstance(graph, nx.Graph):
        raise InputError(f"expected a graph of networkx, not {type(graph).__name__}")
    names = _names(graph)
    builder = Builder(source, lambda _: Place(source))
    folded = set()
    for node, data in graph.nodes(data=True):
        if data.get("bidirected") == 1 and _joins_two(graph, node):
            folded.add(node)
            a, b = graph[node]
            rest = {
                key: value for key, value in data.items() if key not in ("latent", "bidirected")
            }
            builder.edge(names[a], "<->", names[b], 0, _attributes(rest))
        else:
            builder.mark(names[node], _attributes(data), 0)
    # pgmpy's networks list their latent nodes in `latents`.
    listed = [latent] if isinstance(latent, str) else latent
    for name in map(str, [*listed, *getattr(graph, "latents", ())]):
        if name not in builder.nodes:
            hint = suggestion(name, builder.nodes)
            raise InputError(f"the graph has no node {spell(name)}{hint}")
        builder.mark(name, {"latent": None}, 0)
    usual = "->" if graph.is_directed() else "--"
    for u, v, data in graph.edges(data=True):
        if u not in folded:
            mark = data.get("mark", usual)
            if mark not in (*MARKS, *REVERSED):
                edge = Edge(names[u], usual, names[v])
                raise InputError(f"the mark of {edge} is {mark!r}; use {', '.join(MARKS)}")
            rest = {key: value for key, value in data.items() if key != "mark"}
            builder.edge(names[u], mark, names[v], 0, _attributes(rest))
    for key, value in _attributes(graph.graph).items():
        builder.setting(key, value, 0)
    return builder.finish()


def from_file(graph: Any, source: str, *, labelled: bool) -> Spec:
    """Return what networkx read from a file. If `labelled`, labels name the nodes."""
    tables = [graph.graph, *graph.nodes.values(), *graph.edges.values()]
    for data in tables:
        for key in [key for key, value in data.items() if isinstance(value, dict)]:
            del data[key]  # How an editor draws it.
    for key in ("label", "name") if labelled else ():
        names = {v: one_line(str(data.get(key, v))) for v, data in graph.nodes(data=True)}
        if any(key in data for data in graph.nodes.values()):
            if len(set(names.values())) < len(names):
                break
            graph = nx.relabel_nodes(graph, names)
            for data in graph.nodes.values():
                data.pop(key, None)
            break
    try:
        return Spec(from_networkx(graph, source=source))
    except InputError as error:
        raise error if error.place else InputError(str(error), Place(source)) from None


def _names(graph: Any) -> dict[object, str]:
    nodes: dict[str, object] = {}
    for node in graph:
        if (other := nodes.setdefault(str(node), node)) is not node:
            raise InputError(f"the nodes {other!r} and {node!r} would have the same name")
    return {node: name for name, node in nodes.items()}


def _joins_two(graph: Any, node: object) -> bool:
    return bool(graph.is_directed() and len(graph[node]) == 2 and not graph.pred[node])


def _attributes(data: Mapping[Any, Any]) -> Attributes:
    found: dict[str, str | None] = {}
    for key, value in data.items():
        if key == "pos" and _is_point(value):
            found["pos"] = f"{float(value[0]):g},{-float(value[1]):g}"
        elif value is not None:
            found[str(key)] = None if value is True else str(value)
    return found


def _is_point(value: Any) -> bool:
    sequence = isinstance(value, tuple | list) or getattr(value, "ndim", 0) == 1
    return sequence and len(value) == 2 and all(isinstance(number, Real) for number in value)
