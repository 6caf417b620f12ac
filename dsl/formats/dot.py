"""Read and write Graphviz's DOT.

An edge's marks come from `dir`, `arrowhead` and `arrowtail`. A node is latent only if an
attribute says so, as DoWhy's `observed="no"` does, and never for its shape or its style.
"""

import re
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from gdag.dsl.builder import Builder
from gdag.dsl.diagram import MAX_EDGES, Attributes, Diagram, check_size
from gdag.dsl.formats.tokens import COMMENT, MAX_DEPTH, STRING, Tokens
from gdag.dsl.names import one_line, quote, unquote
from gdag.dsl.positions import upside_down
from gdag.dsl.roles import names_role
from gdag.dsl.source import Source
from gdag.dsl.spec import Spec
from gdag.dsl.writer import node_attributes
from gdag.errors import LimitError

_MAX_MEMBERSHIPS = 10_000_000

_NAME = r"(?>(?:[\w.]++|[^\x00-\x7f\s“”‘’–—−←→↔])+)"
_HTML = r"<(?!-)(?>(?:[^<>]++|<[^<>]*+>)*)>"
_TOKEN = rf"{_NAME}|->|--|[;,=:+\[\]{{}}]|{STRING}|{_HTML}|(?<![\w.])-[\d.][\w.]*+"
_SIGNS = frozenset({"", "->", "--", *";,=:+[]{}"})
_KEYWORDS = frozenset({"node", "edge", "graph", "digraph", "subgraph", "strict"})
_BARE = re.compile(r"[A-Za-z_][A-Za-z0-9_]*|[0-9]+")

_ARROW_KEYS = ("dir", "arrowhead", "arrowtail")
_ARROWED = {
    "forward": (False, True),
    "back": (True, False),
    "both": (True, True),
    "none": (False, False),
}
_ARROWS = {
    "->": "",
    "<->": "dir=both",
    "--": "dir=none",
    "o->": "dir=both, arrowtail=odot",
    "o-o": "dir=both, arrowtail=odot, arrowhead=odot",
    "o--": "dir=back, arrowtail=odot",
}

_Pairs = dict[str, str | None]


@dataclass
class _Scope:
    """A graph or a subgraph, with those of its defaults that are more than style."""

    depth: int = 0
    node: _Pairs = field(default_factory=dict)
    edge: _Pairs = field(default_factory=dict)
    members: dict[str, None] = field(default_factory=dict)
    subgraphs: dict[str, "_Scope"] = field(default_factory=dict)


class _Edges(NamedTuple):
    """An edge from each node of one group to each node of another."""

    left: list[str]
    operator: str
    right: list[str]
    at: int
    defaults: _Pairs
    own: _Pairs


def read(source: Source, start: int) -> Spec:
    """Parse one graph."""
    return Spec(_Reader(source, start).graph())


class _Reader:
    """Follows DOT's grammar. A later label may rename a node, so it builds only at the end."""

    def __init__(self, source: Source, start: int) -> None:
        self.tokens = Tokens(source, start, _TOKEN, rf"{COMMENT}|#[^\n]*+")
        self.builder = Builder(source.name, self.tokens.place)
        self.nodes: dict[str, _Pairs] = {}
        self.declared: dict[str, int] = {}
        self.memberships = self.merged = 0
        self.edges: list[_Edges] = []
        self.strict = False
        self.single: dict[tuple[str, str, str | None], _Edges] = {}

    def graph(self) -> Diagram:
        tokens = self.tokens
        if tokens.current.lower() == "strict":
            self.strict = bool(tokens.take())
        if tokens.current.lower() not in ("graph", "digraph"):
            raise tokens.wanted("digraph or graph")
        tokens.take()
        if tokens.current != "{":
            self.word()
        self.body(_Scope())
        tokens.skip(";")
        if tokens.current:
            raise tokens.error("text follows the graph; a file holds one graph", tokens.index)
        names = _labelled(self.nodes)
        for node, found in self.nodes.items():
            if node in names:
                del found["label"]
            kept = {k: v for k, v in found.items() if v != "" or not names_role(k)}
            self.builder.mark(names.get(node, node), upside_down(kept), self.declared[node])
        for left, mark, right, at, defaults, found in (*self.edges, *self.single.values()):
            if found or defaults:
                mark = self.mark(mark, defaults, found, at)
                found = {key: value for key, value in found.items() if key not in _ARROW_KEYS}
            if names:
                left, right = ([names.get(v, v) for v in group] for group in (left, right))
            self.builder.join(left, mark, right, at, found and upside_down(found))
        return self.builder.finish()

    def body(self, scope: _Scope) -> None:
        tokens, opening = self.tokens, self.tokens.index
        tokens.expect("{")
        while (token := tokens.current) != "}":
            if token == ";":
                tokens.take()
            elif not token:
                raise tokens.error("this { is never closed; add }", opening)
            elif token.lower() in ("node", "edge", "graph"):
                self.defaults(scope)
            else:
                self.statement(scope)
        tokens.take()

    def defaults(self, scope: _Scope) -> None:
        at, kind = self.tokens.index, self.tokens.take().lower()
        if self.tokens.current != "[":
            raise self.tokens.error(f"{kind} is a keyword; as a name it needs quotes", at)
        for key, value in self.attributes().items():
            if kind == "node" and names_role(key):
                scope.node[key] = value
            elif kind == "edge" and key in (*_ARROW_KEYS, "style"):
                scope.edge = scope.edge | {key: value}  # Earlier edges keep the old ones.
            elif kind == "graph" and not scope.depth:
                self.builder.setting(key, value, at)

    def statement(self, scope: _Scope) -> None:
        tokens, at = self.tokens, self.tokens.index
        if nested := self.opens_subgraph():
            left = self.subgraph(scope)
        else:
            first = self.word()
            if tokens.current == "=":
                tokens.take()
                value = self.word()
                if not scope.depth:
                    self.builder.setting(first, value, at)
                return
            left = self.node_list(first, at, scope)
        links = []
        while tokens.current in ("->", "--"):
            operator, start = tokens.take(), tokens.index
            if self.opens_subgraph():
                right = self.subgraph(scope)
            else:
                right = self.node_list(self.word(), start, scope)
            links.append((left, operator, right, at))
            left, at = right, start
        found = self.attributes() if tokens.current == "[" else {}
        if not links and found:
            if nested:
                raise tokens.error("DOT ignores attributes after a group; mark each node", at)
            for node in left:
                self.nodes[node] |= found
                self.declared[node] = at
        for link in links:
            if self.strict or "key" in found:
                self.merge(_Edges(*link, scope.edge, found))
            else:
                self.edges.append(_Edges(*link, scope.edge, found))

    def merge(self, edges: _Edges) -> None:
        """Add edges of which Graphviz keeps one for each pair: in a strict graph, or with a key."""
        self.merged += len(edges.left) * len(edges.right)
        if self.merged > MAX_EDGES:
            check_size(0, self.merged, self.tokens.place(edges.at))
        key = None if self.strict else edges.own["key"]
        for a, b in product(edges.left, edges.right):
            reverse = edges.operator == "--" and (b, a, key) in self.single
            pair = (b, a, key) if reverse else (a, b, key)
            if earlier := self.single.get(pair):
                self.single[pair] = earlier._replace(own=earlier.own | edges.own, at=edges.at)
            else:
                self.single[pair] = _Edges([a], edges.operator, [b], *edges[3:])

    def mark(self, operator: str, defaults: _Pairs, own: _Pairs, at: int) -> str:
        """Return the mark of the edge that Graphviz would draw."""
        found = defaults | own
        if "invis" in (found.get("style") or ""):
            raise self.tokens.error(
                "this edge is invisible, so it may serve only the layout; "
                "delete the edge or its style",
                at,
            )
        direction, head, tail = ((found.get(key) or "").lower() for key in _ARROW_KEYS)
        if not direction:
            direction = "forward" if operator == "->" else "none"
            # Older versions of Tetrad write their marks without dir=both.
            if tail == "odot":
                direction = "both"
            elif own.get("arrowtail") and tail != "none":
                raise self.tokens.error("DOT ignores arrowtail without dir; add dir=both", at)
        if direction not in _ARROWED:
            raise self.tokens.error(f"dir is one of {', '.join(_ARROWED)}, not {direction!r}", at)
        at_tail, at_head = _ARROWED[direction]
        mark = f"{_end(tail, '<') if at_tail else '-'}-{_end(head, '>') if at_head else '-'}"
        return {"-->": "->", "<--": "<-", "---": "--"}.get(mark, mark)

    def opens_subgraph(self) -> bool:
        return self.tokens.current.lower() in ("{", "subgraph")

    def subgraph(self, outer: _Scope) -> list[str]:
        tokens = self.tokens
        if outer.depth == MAX_DEPTH:
            raise tokens.error(f"subgraphs are nested more than {MAX_DEPTH} deep", tokens.index)
        scope = _Scope(outer.depth + 1, dict(outer.node), dict(outer.edge))
        if tokens.current != "{" and tokens.take() and tokens.current != "{":
            scope = outer.subgraphs.setdefault(self.word(), scope)
        self.body(scope)
        self.memberships += len(scope.members)
        if self.memberships > _MAX_MEMBERSHIPS:
            message = f"the subgraphs list more than {_MAX_MEMBERSHIPS:,} nodes in all"
            raise LimitError(message, tokens.place(tokens.index))
        outer.members |= scope.members
        return list(scope.members)

    def node_list(self, name: str, at: int, scope: _Scope) -> list[str]:
        tokens, names = self.tokens, []
        while True:
            names.append(name)
            if name not in self.nodes:
                self.nodes[name], self.declared[name] = dict(scope.node), at
            if scope.depth:
                scope.members[name] = None
            while tokens.current == ":":  # A port says only where an edge is drawn.
                tokens.take()
                self.word()
            if tokens.current != ",":
                return names
            tokens.take()
            at, name = tokens.index, self.word()

    def attributes(self) -> _Pairs:
        tokens = self.tokens
        found: _Pairs = {}
        while tokens.skip("["):
            while not tokens.skip("]"):
                key = self.word("an attribute or ]")
                flag = not tokens.skip("=") or tokens.skip("<>")
                key = key.lower() if key.lower() in _ARROW_KEYS else key
                found[key] = None if flag else self.word("a value")
                if tokens.current in (",", ";"):
                    tokens.take()
        return found

    def word(self, what: str = "a name") -> str:
        tokens = self.tokens
        if tokens.current in _SIGNS:
            raise tokens.wanted(what)
        token = tokens.take()
        if token[0] == "<":
            return _plain(token[1:-1])
        if token[0] != '"':
            return token
        parts = [token]
        while tokens.skip("+"):
            if tokens.current[:1] != '"':
                raise tokens.wanted("a quoted string after +")
            parts.append(tokens.take())
        return "".join([unquote(part.replace("\\\n", "")) for part in parts])


def _end(shape: str, arrowhead: str) -> str:
    return {"none": "-", "odot": "o"}.get(shape, arrowhead)


def _plain(markup: str) -> str:
    from html import unescape

    return unescape(re.sub(r"<[^<>]*+>", "", re.sub(r"(?i)<br\b[^<>]*+>", " ", markup)))


def _labelled(nodes: dict[str, _Pairs]) -> dict[str, str]:
    """Return the names that labels give to numbered nodes, unless two would be the same."""
    names = {}
    for node, found in nodes.items():
        if node.isdecimal() and (label := found.get("label")):
            words = one_line(
                re.sub(r"\\[nlr](?![a-z]*\$)", " ", label.replace("\\N", node))
            ).split()
            names[node] = " ".join(words) or node
    return names if len({names.get(node, node) for node in nodes}) == len(nodes) else {}


def write(graph: Diagram) -> tuple[str, list[str]]:
    """Return the text, and what it leaves out."""
    undirected = {edge.mark for edge in graph.edges} == {"--"}
    spelt = {name: _word(name) for name in graph.nodes}
    lines = [f"{_word(key)}={quote(value or '')}" for key, value in graph.attributes.items()]
    lost: set[str] = set()
    groups: dict[bool, list[str]] = {False: [], True: []}
    for name in graph.nodes:
        found = dict(node_attributes(graph, name))
        if name.isdecimal() and "label" in found:
            lost.add("label")
            del found["label"]
        groups[name in graph.latent].append(spelt[name] + _bracketed("", found))
    lines += ["node [shape=triangle]", *groups[False]]
    lines += ["node [shape=circle]", *groups[True]] if groups[True] else []
    for edge in graph.edges:
        a, mark, b = edge
        line = f"{spelt[a]} {'--' if undirected else '->'} {spelt[b]}"
        arrows = "" if undirected else _ARROWS[mark]
        found = dict(graph.edge_attributes.get(edge, ()))
        for key in list(found):
            if key.lower() in _ARROW_KEYS or (key == "style" and "invis" in (found[key] or "")):
                lost.add(key)
                del found[key]
        lines.append(line + _bracketed(arrows, found) if arrows or found else line)
    text = f"{'graph' if undirected else 'digraph'} {{\n  " + ";\n  ".join(lines) + ";\n}\n"
    loss = "these attributes would change the graph in DOT, so they are left out: "
    return text, [loss + ", ".join(sorted(lost))] if lost else []


def _word(name: str) -> str:
    return name if _BARE.fullmatch(name) and name.lower() not in _KEYWORDS else quote(name)


def _bracketed(arrows: str, attributes: Attributes) -> str:
    items = [arrows] if arrows else []
    for key, value in sorted(upside_down(attributes).items()):
        if key == "latent":
            items.append('observed="no"')
        elif value is None:  # DOT has no flags, and an empty HTML string stands in for one.
            items.append(f"{_word(key)}={'true' if names_role(key) else '<>'}")
        else:
            items.append(f"{_word(key)}={quote(value)}")
    return f" [{', '.join(items)}]" if items else ""
