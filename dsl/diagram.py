"""A graph as its author wrote it: named nodes, edges of any kind, and attributes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from types import MappingProxyType
from typing import Any, NamedTuple, Self

from gdag.dsl.dag import GDAG, topological_order
from gdag.dsl.latent import restricts_latent
from gdag.dsl.names import check_name, in_order, one_line, spell
from gdag.errors import InputError, LimitError, Place

MAX_NODES = 200_000
MAX_EDGES = 2_000_000

MARKS = ("->", "<->", "--", "o->", "o-o", "o--")
SYMMETRIC_MARKS = frozenset({"<->", "--", "o-o"})
_MARK_RANK = {mark: i for i, mark in enumerate(sorted(MARKS))}

TYPE = "type"
ANCESTRAL = ("mag", "pag")
"""The values of the graph's attribute `type` that make it stand for many DAGs."""


Attributes = Mapping[str, str | None]
"""Attributes by key. A flag such as `exposure` has the value None."""


class Edge(NamedTuple):
    """An edge as the language writes it: `Edge("A", "->", "B")`."""

    a: str
    mark: str
    b: str

    def __str__(self) -> str:
        return f"{spell(self.a)} {self.mark} {spell(self.b)}"


_as_edge = partial(tuple.__new__, Edge)


def check_size(nodes: int, edges: int, place: Place | None = None) -> None:
    """Refuse a graph that is past the size limits."""
    if nodes > MAX_NODES or edges > MAX_EDGES:
        raise LimitError(
            f"the graph is past the limit of {MAX_NODES:,} nodes and {MAX_EDGES:,} edges", place
        )


class Diagram:
    """An immutable graph: a DAG with latent nodes, an undirected graph or a pattern.

    Nodes and edges are sorted and distinct, and the ends of edges need not be listed among
    the nodes. An edge is `(a, mark, b)`, or `(a, b)` for an arrow. Equal diagrams have the same
    nodes, edges and attributes. `dag` gives the causal structure,
    or says why there is none. `source` names the file for messages, and
    `place_of` finds an edge in it.
    """

    nodes: tuple[str, ...]
    edges: tuple[Edge, ...]
    latent: frozenset[str]
    selected: frozenset[str]
    node_attributes: Mapping[str, Attributes]
    edge_attributes: Mapping[Edge, Attributes]
    attributes: Attributes
    source: str | None
    _place_of: Callable[[Edge], Place | None] | None

    def __init__(
        self,
        nodes: Iterable[str] = (),
        edges: Iterable[Sequence[str]] = (),
        *,
        latent: Iterable[str] = (),
        selected: Iterable[str] = (),
        node_attributes: Mapping[str, Attributes] | None = None,
        edge_attributes: Mapping[Edge, Attributes] | None = None,
        attributes: Attributes | None = None,
        source: str | None = None,
        place_of: Callable[[Edge], Place | None] | None = None,
    ) -> None:
        vars(self).update(source=source, _place_of=place_of)
        if isinstance(nodes, str) and not nodes.isalnum():
            raise InputError(f"nodes are a list of names, not the text {nodes!r}; use gdag.parse")
        try:
            written = [e if isinstance(e, tuple) and len(e) == 3 else _triple(e) for e in edges]
            ends = {*[e[0] for e in written], *[e[2] for e in written]}
            latent, selected = (
                frozenset([role] if isinstance(role, str) and role in ends else role)
                for role in (latent, selected)
            )
            names = {*nodes, *latent, *selected, *ends}
        except TypeError:
            message = 'nodes are a list of names, and edges a list such as [("A", "B")]'
            raise InputError(message) from None
        place = self.place()
        check_size(len(names), 0, place)
        for name in names:
            check_name(name, place)
        if both := latent & selected:
            raise InputError(f"{spell(min(both))} is both latent and selected", place)
        rank = {name: i for i, name in enumerate(in_order(names))}
        ranked = self._ranked(written, rank)
        check_size(0, len(ranked), place)
        on_edges: dict[Edge, dict[str, str | None]] = {}
        for edge, found in (edge_attributes or {}).items():
            flipped = edge[1] in SYMMETRIC_MARKS and rank[edge[2]] < rank[edge[0]]
            on_edges.setdefault(Edge(*(edge[::-1] if flipped else edge)), {}).update(found)
        vars(self).update(
            nodes=tuple(rank),
            edges=tuple(map(_as_edge, map(ranked.__getitem__, sorted(ranked)))),
            latent=latent,
            selected=selected,
            node_attributes=_frozen(node_attributes or {}),
            edge_attributes=_frozen(on_edges),
            attributes=_cleaned({key: value or "" for key, value in (attributes or {}).items()}),
        )

    def _ranked(
        self, edges: Iterable[tuple[str, str, str]], rank: Mapping[str, int]
    ) -> dict[int, tuple[str, str, str]]:
        """Return the distinct edges, each under an integer that sorts by its ends, then mark."""
        ranked, count = {}, len(rank)
        for a, mark, b in edges:
            if mark != "->":
                if mark not in MARKS:
                    message = f"{mark!r} is no kind of edge; use {', '.join(MARKS)}"
                    raise InputError(message, self.place())
                if a == b:
                    loop = Edge(a, mark, b)
                    raise InputError(f"the edge {loop} joins a node to itself", self.place(loop))
                if mark in SYMMETRIC_MARKS and rank[b] < rank[a]:
                    a, b = b, a
            ranked[(rank[a] * count + rank[b]) * 8 + _MARK_RANK[mark]] = a, mark, b
        return ranked

    @classmethod
    def of(cls, diagram: "Diagram") -> Self:
        """Return the same graph as an instance of this class."""
        copy = object.__new__(cls)
        vars(copy).update(vars(diagram))
        return copy

    @classmethod
    def from_dag(cls, dag: GDAG) -> Self:
        """Return the diagram that draws a causal structure, every latent node by name."""
        names = dag.names
        return cls(
            names,
            [(names[u], "->", names[v]) for u, v in dag.edges],
            latent=dag.named(dag.latent),
            selected=dag.named(dag.selected),
        )

    @cached_property
    def observed(self) -> tuple[str, ...]:
        """The nodes that are neither latent nor selected."""
        return tuple(v for v in self.nodes if v not in self.latent and v not in self.selected)

    def flagged(self, flag: str) -> tuple[str, ...]:
        """Return the nodes that have an attribute, such as `exposure`."""
        return tuple(v for v in self.nodes if flag in self.node_attributes.get(v, ()))

    def place(self, edge: Edge | None = None) -> Place | None:
        """Return where an edge was written, or else the graph's file."""
        found = self._place_of(edge) if edge and self._place_of else None
        return found or (Place(self.source) if self.source else None)

    @property
    def ancestral(self) -> str | None:
        """Whether the graph was declared a "mag" or a "pag"."""
        kind = (self.attributes.get(TYPE) or "").lower()
        return kind if kind in ANCESTRAL else None

    @cached_property
    def dag(self) -> GDAG:
        """The causal structure, with a latent node for each `<->` edge."""
        dag = self.separation_dag
        if kind := self.ancestral:
            raise InputError(
                f"this is a {kind.upper()}, whose arrows may hide common causes, and a DAG is "
                f"needed here: write dag for {kind} if it is one, or list the DAGs that fit it "
                "with `gdag structures`",
                self.place(),
            )
        hidden = [
            (spell(v), found) for v, found in self.node_attributes.items() if v in self.latent
        ]
        hidden += [(str(e), found) for e, found in self.edge_attributes.items() if e.mark == "<->"]
        for owner, found in hidden:
            if key := next((key for key in found if restricts_latent(key, found[key])), None):
                raise InputError(
                    f"{owner} has the attribute {key}, but latent nodes are classical and have "
                    "any number of values: delete it (`gdag gap` asks what quantum ones add)",
                    self.place(),
                )
        return dag

    @cached_property
    def separation_dag(self) -> GDAG:
        """A DAG with this graph's separations. Unlike `dag`, a MAG has one too."""
        for edge in self.edges:
            if edge.mark not in ("->", "<->"):
                kind = "an undirected graph or a pattern" if edge.mark == "--" else "a pattern"
                raise InputError(
                    f"the edge {edge} makes this {kind}, and a DAG is needed here: "
                    "use only -> and <->",
                    self.place(edge),
                )
        names = [*self.observed, *in_order(self.selected), *in_order(self.latent)]
        written = len(names)
        index = {name: i for i, name in enumerate(names)}
        arrows = [(index[a], index[b]) for a, mark, b in self.edges if mark == "->"]
        for a, mark, b in self.edges:
            if mark == "<->":
                name = f"{a}<->{b}"
                while name in index:
                    name += "'"
                index[name] = len(names)
                arrows += [(len(names), index[a]), (len(names), index[b])]
                names.append(name)
        if len(topological_order(len(names), arrows)) < len(names):
            self.refuse_cycles()
        return GDAG(tuple(names), tuple(arrows), len(self.observed), len(self.selected), written)

    def refuse_cycles(self) -> None:
        """Raise an error that shows a directed cycle, if there is one."""
        index = {name: i for i, name in enumerate(self.nodes)}
        arrows = [(index[a], index[b]) for a, mark, b in self.edges if mark == "->"]
        ordered = set(topological_order(len(index), arrows))
        # Every node that could not be ordered has a parent like itself: follow them back.
        parent = {v: u for u, v in arrows if u not in ordered}
        if not parent:
            return
        trail: dict[int, None] = {}
        v = min(parent)
        while v not in trail:
            trail[v] = None
            v = parent[v]
        cycle = [self.nodes[u] for u in reversed(list(trail)[list(trail).index(v) :])]
        edges = [Edge(cycle[i - 1], "->", name) for i, name in enumerate(cycle)]
        last = edges[0] if len(edges) > 50 else max(edges, key=self._position)
        start = edges.index(last)
        words = [spell(name) for name in [*cycle[start:], *cycle[: start + 1]]]
        shown = words if len(words) <= 50 else [*words[:10], "…", *words[-10:]]
        raise InputError(f"the edge {last} closes a cycle: {' -> '.join(shown)}", self.place(last))

    def _position(self, edge: Edge) -> tuple[int, int, Edge]:
        place = self.place(edge) or Place("")
        return place.line or 0, place.column or 0, edge

    def to_json(self) -> dict[str, Any]:
        """Return the nodes and edges as certificates hold them."""
        found: dict[str, Any] = {
            "observed": list(self.observed),
            "latent": list(in_order(self.latent)),
            "edges": [[a, b] for a, mark, b in self.edges if mark == "->"],
        }
        for key, kind in (("bidirected", "<->"), ("undirected", "--")):
            if pairs := [[a, b] for a, mark, b in self.edges if mark == kind]:
                found[key] = pairs
        if circles := [list(edge) for edge in self.edges if "o" in edge.mark]:
            found["circled"] = circles
        if self.selected:
            found["selected"] = list(in_order(self.selected))
        return found

    def _state(self) -> dict[str, Any]:
        return {
            "nodes": self.nodes,
            "edges": self.edges,
            "latent": self.latent,
            "selected": self.selected,
            "node_attributes": {v: dict(found) for v, found in self.node_attributes.items()},
            "edge_attributes": {e: dict(found) for e, found in self.edge_attributes.items()},
            "attributes": dict(self.attributes),
        }

    def __getstate__(self) -> dict[str, Any]:
        return self._state() | {"source": self.source}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(vars(Diagram(**state)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Diagram) and self._state() == other._state()

    def __hash__(self) -> int:
        return hash((self.nodes, self.edges, self.latent))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a graph is immutable; build a new one")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)


def _triple(edge: Sequence[str]) -> tuple[str, str, str]:
    match edge:
        case (a, b):
            return a, "->", b
        case (a, mark, b):
            return a, mark, b
    raise InputError(f'an edge is a pair such as ("A", "B"), or ("A", "<->", "B"), not {edge!r}')


def _frozen(table: Mapping[Any, Attributes]) -> Mapping[Any, Attributes]:
    return MappingProxyType({owner: _cleaned(found) for owner, found in table.items() if found})


def _cleaned(attributes: Attributes) -> Attributes:
    # Every format can hold what is on one line.
    return MappingProxyType({one_line(k): v and one_line(v) for k, v in attributes.items()})
