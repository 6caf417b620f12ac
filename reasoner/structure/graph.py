"""The graph that users hold, and the ways to get one."""

import os
import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Protocol, Self

from gdag.dsl.diagram import Diagram
from gdag.dsl.formats import read_spec
from gdag.dsl.names import in_order, spell
from gdag.dsl.spec import Spec
from gdag.dsl.writer import statements, write
from gdag.errors import InputError, suggestion
from gdag.files import StrPath, display_name, read_text
from gdag.models import model_names, model_path
from gdag.reasoner.display.blocks import Picture
from gdag.reasoner.structure.queries import Nodes, Query, as_names

# A mistyped path must not pass for a graph, so "--" counts only where no file could be meant.
_WRITTEN_OUT = re.compile(r"->|<-|[;{\n]|\s(?:--|o-[o-])\s|\A\w+(?:--\w+)+\Z")


class Graph(Diagram):
    """An immutable graph that answers questions about its nodes."""

    def parents(self, nodes: Nodes) -> tuple[str, ...]:
        """Return the nodes with an arrow into one of these. `<->` gives no parent."""
        return self._relatives(nodes, self._parents, repeat=False)

    def children(self, nodes: Nodes) -> tuple[str, ...]:
        """Return the nodes with an arrow from one of these."""
        return self._relatives(nodes, self._children, repeat=False)

    def ancestors(self, nodes: Nodes) -> tuple[str, ...]:
        """Return the nodes from which one or more arrows lead to one of these.

        >>> parse("A -> B -> C <-> D").ancestors("C")
        ('A', 'B')
        """
        return self._relatives(nodes, self._parents, repeat=True)

    def descendants(self, nodes: Nodes) -> tuple[str, ...]:
        """Return the nodes to which one or more arrows lead from one of these."""
        return self._relatives(nodes, self._children, repeat=True)

    @cached_property
    def _parents(self) -> Mapping[str, list[str]]:
        return self._grouped((b, a) for a, mark, b in self.edges if mark == "->")

    @cached_property
    def _children(self) -> Mapping[str, list[str]]:
        return self._grouped((a, b) for a, mark, b in self.edges if mark == "->")

    def _grouped(self, steps: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {name: [] for name in self.nodes}
        for start, end in steps:
            groups[start].append(end)
        return groups

    def _relatives(
        self, nodes: Nodes, steps: Mapping[str, list[str]], repeat: bool
    ) -> tuple[str, ...]:
        pending, found = list(as_names(nodes)), set[str]()
        for name in pending:
            if not isinstance(name, str):
                raise InputError(f"a node's name is text, not {name!r}")
            if name not in steps:
                raise InputError(f"the graph has no node {spell(name)}{suggestion(name, steps)}")
            fresh = set(steps[name]) - found
            found |= fresh
            if repeat:
                pending += fresh
        return tuple(in_order(found))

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
    """Return the graph in a file, on standard input ("-"), in a bundled model, or written out."""
    return _graph(load_spec(source), cycles)


def load_spec(source: StrPath) -> Spec:
    """Return what `load` reads whole, with its questions. A file has precedence."""
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a graph is loaded from a path or a name, not {type(source).__name__}")
    name = os.fspath(source)
    if name != "-" and (not os.path.exists(name) or os.path.isdir(name)):
        if path := model_path(name):
            return read_spec(read_text(path), name)
        if isinstance(source, str) and _WRITTEN_OUT.search(name):
            return read_spec(name, "<text>")
        if not os.path.exists(name):
            hint = suggestion(name, model_names()) or "; `gdag models` lists the models"
            raise InputError(f"there is no file or model called {name}{hint}")
    return read_spec(read_text(source), display_name(source))


class HasGraph(Protocol):
    """An answer that stands for a graph, such as a projection, or a graph of networkx."""

    @property
    def graph(self) -> object: ...


GraphLike = Diagram | StrPath | HasGraph


def as_graph(graph: GraphLike, *, cycles: bool = False) -> Graph:
    """Return the graph that any public function was given.

    >>> as_graph("instrumental") == as_graph("latent U; Z -> X -> Y; U -> {X Y}")
    True
    """
    if isinstance(graph, str | os.PathLike):
        return load(graph, cycles=cycles)
    inner = getattr(graph, "graph", graph)
    if isinstance(inner, Diagram):
        return inner if isinstance(inner, Graph) else Graph.of(inner)
    if hasattr(graph, "is_multigraph"):
        return Graph.from_networkx(graph)
    raise InputError(
        "a graph is a gdag.Graph, a model's name, a path, the text of a spec, a graph of "
        f"networkx or a projection, not {type(graph).__name__}"
    )


def _graph(spec: Spec, cycles: bool) -> Graph:
    if not cycles:
        spec.graph.refuse_cycles()
    return Graph.of(spec.graph)
