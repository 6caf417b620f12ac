"""Parse the gdag language, which includes dagitty's.

>>> parse_spec("X -> A <-> B").graph.edges
(Edge(a='A', mark='<->', b='B'), Edge(a='X', mark='->', b='A'))
"""

import re
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from gdag.dsl.diagram import SYMMETRIC_MARKS, Diagram, Edge, check_size
from gdag.dsl.hints import check_bare_name, explain
from gdag.dsl.names import check_name, spell, unquote
from gdag.dsl.roles import split_roles
from gdag.dsl.spec import Claim, Excerpt, Independence, Question, Spec
from gdag.errors import InputError, Place

_REVERSED = {"<-": "->", "<-o": "o->", "--o": "o--"}
_HEADER = re.compile(r"^[^\S\n]*(?:dag|pdag|mag|pag)\s*\{", re.I | re.M)
_STATEMENT = re.compile(
    r"^[^#\n]*?(?:->|<-|\s--\s|o-o|\[|_\|\|_|\b(?:latent|expect)\s)", re.I | re.M
)


@cache
def _lark() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", start=["spec", "independence"], maybe_placeholders=False)


def parse_spec(text: str, source: str = "<text>") -> Spec:
    """Parse a whole file. Its graph may have cycles; `Diagram.dag` refuses them."""
    reader = _Reader(text, source)
    for statement in reader.tree("spec").children:
        getattr(reader, statement.data)(*statement.children)
    return reader.finish()


def parse_independence(text: str) -> Independence:
    """Parse a statement such as "X, W _||_ Y | Z"."""
    reader = _Reader(text.strip(), "<query>")
    return reader.independence(reader.tree("independence"))


class _Reader:
    """Collects statements. Its methods are named after the grammar's rules."""

    def __init__(self, text: str, source: str) -> None:
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.lines = self.text.split("\n")
        self.source = source
        self.nodes: dict[str, dict[str, str | None]] = {}
        self.roles: dict[str, dict[str, bool]] = {"latent": {}, "selected": {}}
        self.edges: dict[Edge, tuple[int, int]] = {}
        self.edge_attributes: dict[Edge, dict[str, str | None]] = {}
        self.settings: dict[str, str | None] = {}
        self.questions: list[Question] = []
        self.excerpt: Excerpt | None = None

    def tree(self, start: str) -> Any:
        text = self.text
        if start == "spec":
            # A title or a web address above `dag {` is not part of the graph.
            header = _HEADER.search(text)
            if header and not _STATEMENT.search(text, 0, header.start()):
                text = "\n" * text.count("\n", 0, header.start()) + text[header.start() :]
            text += "\n"
        try:
            return _lark().parse(text, start=start)
        except UnexpectedInput as error:
            message, line, column = explain(error, self.lines, start)
            raise InputError(message, self.at(line, column)) from None

    def at(self, line: int, column: int) -> Place:
        return Place(self.source, line, column, self.lines[line - 1])

    def place(self, token: Token) -> Place:
        return self.at(token.line or 1, token.column or 1)

    def place_of(self, edge: Edge) -> Place | None:
        found = self.edges.get(edge)
        if not found and edge.mark in SYMMETRIC_MARKS:
            found = self.edges.get(Edge(edge.b, edge.mark, edge.a))
        return self.at(*found) if found else None

    def word(self, token: Token) -> str:
        if token.type == "STRING":
            return unquote(token)
        if not token.isascii():
            check_bare_name(token, self.place(token))
        return str(token)

    def declare(self, end: Any) -> list[str]:
        names = []
        for token in [end] if isinstance(end, Token) else end.children:
            name = self.word(token)
            if name not in self.nodes:
                check_name(name, self.place(token))
                self.nodes[name] = {}
            names.append(name)
        return names

    def attribute_list(self, tree: Any) -> tuple[dict[str, str | None], Place | None]:
        pairs = [attribute.children for attribute in tree.children]
        found = {self.word(p[0]): self.word(p[1]) if p[1:] else None for p in pairs}
        return found, self.place(pairs[0][0]) if pairs else None

    def mark_nodes(self, names: list[str], found: dict[str, str | None], at: Place | None) -> None:
        roles, others = split_roles(found, at)
        for name in names:
            self.nodes[name] |= others
            for role, on in roles.items():
                if role in self.roles and self.roles[role].setdefault(name, on) != on:
                    raise InputError(f"{spell(name)} is declared both {role} and not {role}", at)
                if on and role not in self.roles:
                    self.nodes[name][role] = None

    def plain(self, *parts: Any) -> list[Edge]:
        *links, last = parts
        ends = [link.children[0] for link in links] + [last]
        groups = [self.declare(end) for end in ends]
        edges: list[Edge] = []
        for i, link in enumerate(links):
            *_, arrow = link.children
            if len(link.children) == 3:
                self.mark_nodes(groups[i], *self.attribute_list(link.children[1]))
            left, right, mark = groups[i], groups[i + 1], arrow.replace("@", "o")
            if not left or not right:
                raise InputError("one end of this edge is an empty group", self.place(arrow))
            if mark in _REVERSED:
                left, right, mark = right, left, _REVERSED[mark]
            if len(left) * len(right) > 1:
                size = len(self.edges) + len(edges) + len(left) * len(right)
                check_size(len(self.nodes), size, self.place(arrow))
            first = ends[i] if isinstance(ends[i], Token) else ends[i].children[0]
            for edge in (Edge(a, mark, b) for a in left for b in right):
                self.edges.setdefault(edge, (first.line, first.column))
                edges.append(edge)
        return edges

    def attributed(self, *parts: Any) -> None:
        *chain, attributes = parts
        found, place = self.attribute_list(attributes)
        if len(chain) == 1:
            self.mark_nodes(self.declare(chain[0]), found, place)
            return
        for role in split_roles(found, place)[0]:
            raise InputError(
                f"attributes after an edge belong to the edge, which cannot be {role}; "
                f"mark the node in a statement of its own, as in U [{role}]",
                place,
            )
        for edge in self.plain(*chain):
            self.edge_attributes.setdefault(edge, {}).update(found)

    def latent(self, names: Any) -> None:
        place = self.place(names.children[0]) if names.children else None
        self.mark_nodes(self.declare(names), {"latent": None}, place)

    def setting(self, key: Token, value: Token) -> None:
        if self.word(key).lower() in ("latent", "latents", "hidden", "unobserved", "selected"):
            raise InputError(
                f"{key} is not a setting; write latent U, V or S [selected]", self.place(key)
            )
        self.settings[self.word(key)] = self.word(value)

    def distribution(self, block: Token) -> None:
        if self.excerpt:
            raise InputError("a spec holds only one distribution", self.place(block))
        head, _, body = block[:-1].partition("{")
        line = (block.line or 1) + head.count("\n")
        before = len(head.rpartition("\n")[2]) + (1 if "\n" in head else block.column or 1)
        self.excerpt = Excerpt(body, self.at(line, before + 1))

    def independence(self, tree: Any) -> Independence:
        x, _, y, given, deleted = tree.children
        sets = (part.scan_values(lambda _: True) for part in (x, y, given, deleted))
        return Independence(*(tuple(map(self.word, tokens)) for tokens in sets))

    def question(self, tree: Tree[Token], expected: bool | None = None) -> None:
        tokens: list[Token] = list(tree.scan_values(lambda _: True))
        subject: Independence | Claim
        if tree.data == "claim":
            subject = Claim(tokens[0].lower(), *map(self.word, tokens[1:]))
        else:
            subject = self.independence(tree)
        self.questions.append(Question(subject, expected, self.place(tokens[0])))

    def expectation(self, *parts: Any) -> None:
        self.question(parts[-1], expected=len(parts) == 1)

    def finish(self) -> Spec:
        if not self.nodes:
            raise InputError(
                "the graph has no nodes; write edges such as A -> B", Place(self.source)
            )
        graph = Diagram(
            self.nodes,
            self.edges,
            latent=[name for name, on in self.roles["latent"].items() if on],
            selected=[name for name, on in self.roles["selected"].items() if on],
            node_attributes=self.nodes,
            edge_attributes=self.edge_attributes,
            attributes=self.settings,
            source=self.source,
            place_of=self.place_of,
        )
        return Spec(graph, tuple(self.questions), self.excerpt)
