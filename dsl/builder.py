"""Collect the nodes, edges and attributes that a reader meets, and make a diagram of them."""

from collections.abc import Callable, Collection, Iterable
from unicodedata import normalize

from gdag.dsl.diagram import (
    ANCESTRAL,
    MAX_EDGES,
    SYMMETRIC_MARKS,
    TYPE,
    Attributes,
    Diagram,
    Edge,
    check_size,
)
from gdag.dsl.names import check_name, spell
from gdag.dsl.roles import split_roles
from gdag.errors import InputError, LimitError, Place

MAX_ATTRIBUTES = 2 * MAX_EDGES

REVERSED = {"<-": "->", "<-o": "o->", "--o": "o--"}
"""The marks that `Builder.edge` takes beside a diagram's own, and their mirror images."""

_NOT_SETTINGS = frozenset({"latent", "latents", "hidden", "unobserved", "selected"})


class Builder:
    """A graph in the making.

    Each `at` is a position in the reader's own terms, such as an offset or a row.
    `locate` turns it into a place, and is called only for a message.
    """

    def __init__(self, source: str, locate: Callable[[int], Place]) -> None:
        self.nodes: dict[str, dict[str, str | None]] = {}
        self._source, self._locate = source, locate
        self._roles: dict[str, dict[str, bool]] = {"latent": {}, "selected": {}}
        self._edges: dict[tuple[str, str, str], int] = {}
        self._edge_attributes: dict[Edge, dict[str, str | None]] = {}
        self._settings: dict[str, str | None] = {}
        self._encodings: dict[str, str] = {}
        self._grouped_edges = self._attributes = 0
        self._type = ""

    def node(self, name: str, at: int) -> str:
        """Add a node, unless it is there. Return its name as it was first encoded."""
        if not name.isascii():  # An é is one character or two, depending on who typed it.
            name = self._encodings.setdefault(normalize("NFC", name), name)
        if name not in self.nodes:
            if not name.isprintable() or not name.strip():
                check_name(name, self._locate(at))
            self.nodes[name] = {}
            if not len(self.nodes) % 4096:
                check_size(len(self.nodes), 0, Place(self._source))
        return name

    def mark(self, name: str, attributes: Attributes, at: int) -> None:
        """Add a node with attributes, some of which may give it a role."""
        name = self.node(name, at)
        if not attributes:
            return
        roles, others = self._split(attributes, at)
        self.nodes[name] |= others
        for role, on in roles.items():
            if role not in self._roles:
                if on:
                    self.nodes[name][role] = None
            elif self._roles[role].setdefault(name, on) != on:
                message = f"{spell(name)} is declared both {role} and not {role}"
                raise InputError(message, self._locate(at))
        if roles and all(marked.get(name) for marked in self._roles.values()):
            raise InputError(f"{spell(name)} is both latent and selected", self._locate(at))

    def edge(
        self, a: str, mark: str, b: str, at: int, attributes: Attributes | None = None
    ) -> None:
        """Add an edge and its ends."""
        if a not in self.nodes or b not in self.nodes:
            a, b = self.node(a, at), self.node(b, at)
        edge = (b, REVERSED[mark], a) if mark in REVERSED else (a, mark, b)
        self._edges.setdefault(edge, at)
        if len(self._edges) > MAX_EDGES:
            check_size(0, len(self._edges), Place(self._source))
        if attributes:
            for role in self._split(attributes, at)[0]:
                raise InputError(
                    f"attributes after an edge belong to the edge, which cannot be {role}; "
                    f"mark the node in a statement of its own, as in U [{role}=true]",
                    self._locate(at),
                )
            self._edge_attributes.setdefault(Edge(*edge), {}).update(attributes)

    def join(
        self,
        left: Collection[str],
        mark: str,
        right: Collection[str],
        at: int,
        attributes: Attributes | None = None,
    ) -> None:
        """Add an edge from each node of one group to each node of another."""
        self._grouped_edges += len(left) * len(right)
        if self._grouped_edges > MAX_EDGES:
            check_size(0, self._grouped_edges, self._locate(at))
        for a in left:
            for b in right:
                self.edge(a, mark, b, at, attributes)

    def setting(self, key: str, value: str | None, at: int) -> None:
        """Add an attribute of the whole graph."""
        if key.lower() in _NOT_SETTINGS:
            raise InputError(
                f"{key} is not a setting; mark each node, as in U [latent=true] or "
                "S [selected=true]",
                self._locate(at),
            )
        self._settings[key] = value

    def declare_type(self, kind: str) -> None:
        """Note the word before dagitty's braces."""
        self._type = kind

    def finish(self) -> Diagram:
        """Return the graph, which must have a node."""
        if not self.nodes:
            raise InputError(
                "the graph has no nodes; write edges such as A -> B", Place(self._source)
            )
        # A circle mark says already that the graph is a PAG.
        if self._type in ANCESTRAL and not any("o" in mark for _, mark, _ in self._edges):
            self._settings[TYPE] = self._type
        return Diagram(
            self.nodes,
            self._edges,
            latent=_switched_on(self._roles["latent"].items()),
            selected=_switched_on(self._roles["selected"].items()),
            node_attributes=self.nodes,
            edge_attributes=self._edge_attributes,
            attributes=self._settings,
            source=self._source,
            place_of=self._place_of,
        )

    def _split(self, attributes: Attributes, at: int) -> tuple[dict[str, bool], Attributes]:
        # A group repeats its attributes for each member, so they can outgrow the file.
        self._attributes += len(attributes)
        if self._attributes > MAX_ATTRIBUTES:
            message = f"the graph is past the limit of {MAX_ATTRIBUTES:,} attributes"
            raise LimitError(message, self._locate(at))
        try:
            return split_roles(attributes)
        except InputError as error:
            raise InputError(str(error), self._locate(at)) from None

    def _place_of(self, edge: Edge) -> Place | None:
        at = self._edges.get(edge)
        if at is None and edge.mark in SYMMETRIC_MARKS:
            at = self._edges.get((edge.b, edge.mark, edge.a))
        return None if at is None else self._locate(at)


def _switched_on(switches: Iterable[tuple[str, bool]]) -> list[str]:
    return [name for name, on in switches if on]
