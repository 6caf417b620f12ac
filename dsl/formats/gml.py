"""Read GML, as DoWhy, networkx and igraph write it."""

import re
import textwrap

import networkx as nx

from gdag.dsl.formats.networkx import from_file
from gdag.dsl.source import Source
from gdag.dsl.spec import Spec
from gdag.errors import InputError, Place


def read(source: Source, start: int) -> Spec:
    """Parse one graph. A node is named by its label, or else by its name or its id."""
    text = "\n" * source.text.count("\n", 0, start) + source.text[start:]
    try:
        graph = nx.parse_gml(text, label="id")
    # networkx lets a file of the wrong shape fail wherever it is first used.
    except (nx.NetworkXError, AttributeError, LookupError, TypeError, ValueError) as error:
        cause, place = str(error).partition("\n")[0], Place(source.name)
        if where := re.search(r" at \((\d+), \d+\)$", cause):
            cause, place = cause[: where.start()], Place(source.name, int(where[1]))
        raise InputError(f"this GML is faulty: {textwrap.shorten(cause, 200)}", place) from None
    except RecursionError:
        raise InputError("this GML is nested too deeply", Place(source.name)) from None
    return from_file(graph, source.name, labelled=True)
