"""Read GraphML, as networkx, igraph, Gephi and yEd write it."""

import re
import textwrap
import warnings
from xml.etree.ElementTree import ParseError

import networkx as nx

from gdag.dsl.formats.networkx import from_file
from gdag.dsl.source import Source
from gdag.dsl.spec import Spec
from gdag.errors import InputError, Place

_GRAPH = re.compile(r"<(?:\w++:)?graph[\s>/]")
_NUMBERED = re.compile(r"n?[0-9]+")


def read(source: Source, start: int) -> Spec:
    """Parse one graph. A node is named by its id, unless the ids only number the nodes."""
    text, place = source.text, Place(source.name)
    if (entity := text.find("<!ENTITY")) >= 0:
        raise InputError("XML entities are not expanded; write them out", source.place(entity))
    # networkx would read the first graph alone.
    if (first := _GRAPH.search(text)) and (second := _GRAPH.search(text, first.end())):
        message = "a second graph starts here; a file holds one, with no nested groups"
        raise InputError(message, source.place(second.start()))
    try:
        with warnings.catch_warnings(action="ignore"):
            graph = nx.parse_graphml(text[start:])
    except ParseError as error:
        line = error.position[0] + text.count("\n", 0, start)
        cause = str(error).partition(":")[0]
        raise InputError(f"this is not XML ({cause})", Place(source.name, line)) from None
    except (nx.NetworkXError, AttributeError, LookupError, TypeError, ValueError) as error:
        cause = textwrap.shorten(str(error), 200)
        raise InputError(f"this GraphML is faulty: {cause}", place) from None
    if "None" in graph and '"None"' not in text:
        raise InputError("a node lacks its id, or an edge its source or its target", place)
    for kind, items in (("node", graph.nodes.values()), ("edge", graph.edges.values())):
        defaults = graph.graph.pop(f"{kind}_default", {})
        for data in items if isinstance(defaults, dict) and defaults else ():
            data.update(defaults | data)
    return from_file(graph, source.name, labelled=all(map(_NUMBERED.fullmatch, graph)))
