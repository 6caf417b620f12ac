"""dagitty's grammar, with comments and names in any script besides.

    graph:     "strict"? TYPE name? "{" statement* "}"
    statement: name "=" name | end (MARK end)* attributes?
    end:       name | "{" statement* "}"

White space and semicolons mean nothing. What may be a slip, such as `lung-cancer`, is refused.
"""

import re
from collections.abc import Callable

from gdag.dsl.builder import Builder
from gdag.dsl.formats.tokens import MAX_DEPTH, Tokens
from gdag.dsl.roles import dagitty_roles
from gdag.dsl.source import Source

_MARKS = {
    mark: mark.replace("@", "o")
    for mark in ("@->", "<-@", "->", "--@", "--", "<->", "<-", "@-@", "@--")
}
_STRING = r'"(?>(?:[^"\\\n]++|\\\\\n++|\\\n++|\\.)*)"'
_TOKEN = rf"[\w.]++|{'|'.join(_MARKS)}|{_STRING}|(?<![\w.])-[\w.]++|\S"
_NAME = re.compile(r'-?[\w.]|".', re.S)
_ESCAPE = re.compile(r'\\(\\)\n+|\\\n+|\\(["\\])')
_KEYWORDS = frozenset(
    {"latent", "latents", "hidden", "unobserved", "query", "expect", "distribution"}
)
_OF_DOT = frozenset({"dir", "arrowhead", "arrowtail", "style", "node", "edge", "subgraph"})


def tokens(source: Source, start: int, end: int) -> Tokens:
    """Return the tokens of a part of a source."""
    return Tokens(source, start, _TOKEN, r";|(?:#|//)[^\n]*+", end)


def read_graph(tokens: Tokens, graph: Builder, at: Callable[[int], int]) -> None:
    """Read a header and its braces. `at` turns a token's number into the builder's position."""
    if tokens.current.lower() == "strict":
        tokens.take()
    kind = tokens.take().lower()
    reader = _Reader(tokens, graph, at, like_dot=kind.endswith("graph"))
    if tokens.current != "{":
        reader.word()
    reader.group(1)
    if tokens.current:
        raise tokens.wanted("the end of the graph")
    graph.declare_type(kind)


def read_statements(tokens: Tokens, graph: Builder) -> None:
    """Read statements without braces, where two names in a row may be one with a space."""
    reader = _Reader(tokens, graph, lambda index: index, like_dot=False)
    while tokens.current:
        if tokens.index and not reader.separated() and tokens.previous not in ("]", "}"):
            raise tokens.wanted("the end of the statement")
        reader.statement(0)


class _Reader:
    def __init__(
        self, tokens: Tokens, graph: Builder, at: Callable[[int], int], *, like_dot: bool
    ) -> None:
        self.tokens, self.graph, self.at, self.like_dot = tokens, graph, at, like_dot

    def separated(self) -> bool:
        """Return whether a line ends, or a semicolon stands, before the current token."""
        return any(sign in self.tokens.skipped() for sign in "\n;")

    def group(self, depth: int) -> list[str]:
        """Read a pair of braces, and return every node that they mention."""
        tokens, opening = self.tokens, self.tokens.index
        if depth > MAX_DEPTH:
            raise tokens.error(f"groups are nested more than {MAX_DEPTH} deep", opening)
        tokens.expect("{")
        members: list[str] = []
        while tokens.current != "}":
            if not tokens.current:
                raise tokens.error("this { is never closed; add }", opening)
            members += self.statement(depth)
        tokens.take()
        return list(dict.fromkeys(members))

    def statement(self, depth: int) -> list[str]:
        tokens, index, token = self.tokens, self.tokens.index, self.tokens.current
        if token == "{":
            left = self.group(depth + 1)
        else:
            name = self.word()
            if tokens.current == "=":
                tokens.take()
                self.graph.setting(name, self.word("a value"), self.at(index))
                return []
            if token == "graph" and tokens.current == "[":
                for key, value in self.attributes().items():
                    self.graph.setting(key, value, self.at(index))
                return []
            left = [self.node(name, token, index)]
        if tokens.current in _MARKS:
            return self.chain(left, index, depth)
        if token == "{":
            if not depth and index:
                raise tokens.error("this group is in no edge", index)
        elif tokens.current == "[":
            self.graph.mark(left[0], dagitty_roles(self.attributes()), self.at(index))
        elif token.lower() in _KEYWORDS and tokens.current != "}" and not self.separated():
            message = f"if {token} is a node, put it in quotes; if not, end each statement with ;"
            raise tokens.error(message, index)
        return left

    def chain(self, left: list[str], index: int, depth: int) -> list[str]:
        tokens, links, members = self.tokens, [], list(left)
        while tokens.current in _MARKS:
            broken = not depth and self.separated()
            arrow, mark = tokens.index, _MARKS[tokens.take()]
            if broken or (not depth and self.separated()):
                raise tokens.error("the edge lacks a node on this line", arrow)
            token = tokens.current
            if token == "{":
                right = self.group(depth + 1)
            else:
                right = [self.node(self.word(), token, arrow + 1)]
            if not left or not right:
                raise tokens.error("one end of this edge is an empty group", arrow)
            links.append((left, mark, right, self.at(index)))
            members += right
            left, index = right, arrow + 1
        attributes = self.attributes() if tokens.current == "[" else None
        for left, mark, right, at in links:
            if len(left) == len(right) == 1:
                self.graph.edge(left[0], mark, right[0], at, attributes)
            else:
                self.graph.join(left, mark, right, at, attributes)
        return members

    def node(self, name: str, token: str, index: int) -> str:
        if token == "graph":
            raise self.tokens.error("graph is a keyword; as a name it needs quotes", index)
        if self.like_dot:
            self.refuse_dot(token, index)
        return name if name in self.graph.nodes else self.graph.node(name, self.at(index))

    def refuse_dot(self, token: str, index: int) -> None:
        if token in _OF_DOT:
            raise self.tokens.error(
                f"{token} belongs to DOT, but the edges <->, <- and @-> to dagitty; in DOT, write "
                "A -> B [dir=both] or A -> B [dir=back]",
                index,
            )

    def attributes(self) -> dict[str, str | None]:
        tokens = self.tokens
        found: dict[str, str | None] = {}
        tokens.expect("[")
        while not tokens.skip("]"):
            index, key = tokens.index, self.word("an attribute or ]")
            if self.like_dot:
                self.refuse_dot(key, index)
            value = self.word("a value") if tokens.skip("=") else None
            if found.setdefault(key, value) != value:
                raise tokens.error(f"the attribute {key} is given two values", index)
            tokens.skip(",")
        return found

    def word(self, what: str = "a name") -> str:
        tokens = self.tokens
        if tokens.current[:1].isalnum():
            return tokens.take()
        if not _NAME.match(tokens.current):
            if tokens.current == '"':
                raise tokens.error('the quoted name is never closed; add "', tokens.index)
            raise tokens.wanted(f"{what} (in quotes, if it has more than letters, digits, _ and .)")
        if tokens.current[0] != '"':
            return tokens.take()
        parts = [tokens.take()]
        while tokens.skip("+"):
            if tokens.current[:1] != '"' or not tokens.current[1:]:
                raise tokens.wanted("a quoted string after +")
            parts.append(tokens.take())
        return "".join([_ESCAPE.sub(r"\1\2", p[1:-1]) if "\\" in p else p[1:-1] for p in parts])
