"""Read the graph in what a command printed with `--json`."""

import json
from typing import Any

from gdag.dsl.builder import REVERSED, Builder
from gdag.dsl.diagram import MARKS
from gdag.dsl.source import Source
from gdag.dsl.spec import Spec
from gdag.errors import InputError, Place

_NODE_KEYS = ("nodes", "observed", "latent", "selected")
_EDGE_KEYS = {"edges": "->", "bidirected": "<->", "undirected": "--", "circled": "o-o"}


def read(source: Source, start: int) -> Spec:
    """Parse an answer's "graph", a projection, a pattern, or undirected "nodes" and "edges"."""
    place = Place(source.name)
    try:
        data = json.loads(source.text[start:])
    except json.JSONDecodeError as error:
        message = f"this is not JSON ({error.msg.lower()})"
        raise InputError(message, source.place(start + error.pos)) from None
    except (RecursionError, ValueError):
        raise InputError("this JSON is too deep, or a number in it too long", place) from None
    if isinstance(data, dict) and (name := _foreign(data)):
        message = f"this is {name}, which is not read as a graph; save it as GraphML, GML or DOT"
        raise InputError(message, place)
    if isinstance(data, dict) and isinstance(data.get("graph"), dict) and "edges" in data["graph"]:
        data = data["graph"]
    if not isinstance(data, dict) or "edges" not in data:
        raise InputError('this JSON holds no graph: it has neither "graph" nor "edges"', place)
    graph = Builder(source.name, lambda _: place)
    for key in _NODE_KEYS:
        for name in _names(data.get(key, []), key, place):
            graph.mark(name, {} if key == "nodes" else {key: None}, 0)
    undirected = "nodes" in data and "observed" not in data and data.get("directed") is not True
    for key, mark in (_EDGE_KEYS | {"edges": "--" if undirected else "->"}).items():
        for edge in _lists(data, key, place):
            if len(edge) == 2 and key != "circled":
                graph.edge(edge[0], mark, edge[1], 0)
            elif len(edge) == 3 and edge[1] in (*MARKS, *REVERSED):
                graph.edge(edge[0], edge[1], edge[2], 0)
            else:
                raise InputError(f'each of "{key}" must be [a, b] or [a, mark, b]', place)
    facets = _lists(data, "facets", place)
    taken = {*graph.nodes, *(name for facet in facets for name in facet)}
    for number, facet in enumerate(facets, 1):
        name = f"U{number}"
        while name in taken:
            name += "_"
        graph.mark(name, {"latent": None}, 0)
        graph.join([name], "->", facet, 0)
    return Spec(graph.finish())


def _foreign(data: dict[str, Any]) -> str | None:
    if "edgesSet" in data:
        return "Tetrad's JSON"
    if "elements" in data:
        return "Cytoscape's JSON"
    nodes = data.get("nodes")
    if isinstance(nodes, list) and any(isinstance(node, dict) for node in nodes):
        return "the node-link JSON of networkx or D3"
    return None


def _lists(data: dict[str, Any], key: str, place: Place) -> list[list[str]]:
    if not isinstance(items := data.get(key, []), list):
        raise InputError(f'"{key}" must be a list', place)
    return [_names(item, key, place) for item in items]


def _names(value: Any, key: str, place: Place) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(name, str) for name in value):
        raise InputError(f'"{key}" must list names, each in quotes', place)
    return value
