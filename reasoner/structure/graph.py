"""The graph that users hold, and the ways to get one."""

import os
from collections.abc import Iterable
from typing import Any, Self

from gdag.dsl.diagram import Diagram
from gdag.dsl.formats import read_spec
from gdag.dsl.spec import Spec
from gdag.dsl.writer import statements, write
from gdag.errors import InputError, suggestion
from gdag.files import StrPath, display_name, read_text
from gdag.models import model_names, model_path
from gdag.reasoner.display.blocks import Picture
from gdag.reasoner.structure.queries import Nodes, Query


class Graph(Diagram):
    """An immutable graph that answers separation queries."""

    def separated(self, x: Nodes, y: Nodes, given: Nodes = (), deleted: Nodes = ()) -> bool:
        """Return whether `given` d-separates `x` from `y`, once `deleted` is deleted."""
        return self.separated_many([(x, y, given, deleted)])[0]

    def separated_many(self, queries: Iterable[Query]) -> list[bool]:
        """Answer many `(x, y, given)` or `(x, y, given, deleted)` queries at once."""
        from gdag.reasoner.structure.separation import separated_many

        return separated_many(self, queries)

    @classmethod
    def from_networkx(cls, graph: Any, latent: Iterable[object] = ()) -> Self:
        """Return a graph of networkx. Nodes are latent if listed, or if an attribute says so.

        >>> import networkx
        >>> Graph.from_networkx(networkx.DiGraph([("U", "A"), ("U", "B")]), latent="U")
        gdag.parse('U [latent]; U -> A; U -> B')
        """
        from gdag.dsl.formats.networkx import from_networkx

        return cls.of(from_networkx(graph, latent))

    def to_networkx(self) -> Any:
        """Return a `DiGraph`, in which each `<->` edge has become a latent node.

        An undirected graph gives a `Graph`, and a pattern a `MultiDiGraph` whose edges have
        a `mark`. `from_networkx` undoes all three.
        """
        from gdag.dsl.formats.networkx import to_networkx

        return to_networkx(self)

    def to_dsl(self) -> str:
        """Return the graph as a spec."""
        return write(self)

    def one_line(self) -> str:
        """Return the graph as a spec on one line."""
        return "; ".join(statements(self))

    __str__ = to_dsl

    def __repr__(self) -> str:
        if len(self.nodes) + len(self.edges) > 100:
            return f"<Graph of {len(self.nodes)} nodes and {len(self.edges)} edges>"
        return f"gdag.parse({self.one_line()!r})"

    def _repr_html_(self) -> str:
        from gdag.reasoner.display.html import to_html

        return to_html([Picture(self)])


def parse(text: str, *, cycles: bool = False) -> Graph:
    """Return the graph that a text describes. A directed cycle is an error, unless `cycles`.

    >>> parse("X -> A <-> B <- Y").observed
    ('A', 'B', 'X', 'Y')
    """
    return _graph(read_spec(text, "<text>"), cycles)


def load(source: StrPath, *, cycles: bool = False) -> Graph:
    """Return the graph in a file, on standard input ("-"), or in a bundled model."""
    return _graph(load_spec(source), cycles)


def load_spec(source: StrPath) -> Spec:
    """Return a file or a bundled model whole, with its questions. A file has precedence."""
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a graph is loaded from a path or a name, not {type(source).__name__}")
    name = os.fspath(source)
    if name != "-" and (not os.path.exists(name) or os.path.isdir(name)):
        if path := model_path(name):
            return read_spec(read_text(path), name)
        if not os.path.exists(name):
            hint = suggestion(name, model_names()) or "; `gdag models` lists the models"
            if "->" in name or "--" in name:
                hint = "; pass a graph's text on standard input, as -, or to gdag.parse"
            raise InputError(f"there is no file or model called {name}{hint}")
    return read_spec(read_text(source), display_name(source))


def _graph(spec: Spec, cycles: bool) -> Graph:
    if not cycles:
        spec.graph.refuse_cycles()
    return Graph.of(spec.graph)
