"""Parse the gdag language.

>>> parse_spec("X -> A <-> B").graph.edges
(Edge(a='A', mark='<->', b='B'), Edge(a='X', mark='->', b='A'))
"""

import re
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from gdag.dsl.builder import Builder
from gdag.dsl.diagram import Attributes
from gdag.dsl.hints import check_bare_name, explain
from gdag.dsl.names import unquote
from gdag.dsl.source import Source
from gdag.dsl.spec import Claim, Excerpt, Independence, Question, Spec
from gdag.errors import InputError

# These take apart what the grammar's terminal LINES has matched already.
_WORD = r'([\w.]+|"[^"]*")'
_LINE = re.compile(rf"{_WORD}(?: *(->|<->|--) *{_WORD})?(?: *\[(.*)\])?", re.A)
_ATTRIBUTE = re.compile(r'(\w+)(?:="([^"]*)")?', re.A)


@cache
def _lark() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", start=["spec", "independence"], maybe_placeholders=False)


def parse_spec(text: str, source: str = "<text>") -> Spec:
    """Parse a whole file. Its graph may have cycles; `Diagram.dag` refuses them."""
    return read(Source(text, source))


def read(
    source: Source, start: int = 0, text: str | None = None, graph: Builder | None = None
) -> Spec:
    """Parse a source from the offset `start` on.

    If a part is in `graph` already, `text` is the source's with that part blanked out.
    """
    reader, text = _Reader(source, graph), text or source.text
    for statement in reader.tree(" " * start + text[start:] + "\n", "spec").children:
        getattr(reader, statement.data)(*statement.children)
    return Spec(reader.graph.finish(), tuple(reader.questions), reader.excerpt)


def parse_independence(text: str) -> Independence:
    """Parse a statement such as "X, W _||_ Y | Z"."""
    reader = _Reader(Source(text.strip(), "<query>"))
    return reader.independence(reader.tree(reader.source.text, "independence"))


def _offset(part: Any) -> int:
    """Return where a token, or a tree that holds one, starts."""
    while isinstance(part, Tree):
        part = part.children[0]
    return int(part.start_pos)


class _Reader:
    """Collects statements. Its methods are named after the grammar's rules."""

    def __init__(self, source: Source, graph: Builder | None = None) -> None:
        self.source = source
        self.graph = graph or Builder(source.name, source.place)
        self.questions: list[Question] = []
        self.excerpt: Excerpt | None = None

    def tree(self, text: str, start: str) -> Any:
        try:
            return _lark().parse(text, start=start)
        except UnexpectedInput as error:
            raise explain(error, self.source, start) from None

    def error(self, message: str, part: Any) -> InputError:
        return InputError(message, self.source.place(_offset(part)))

    def word(self, token: Token) -> str:
        if token.type == "STRING":
            return unquote(token)
        if not token.isascii():
            check_bare_name(token, self.source.place(_offset(token)))
        return str(token)

    def declare(self, end: Any, attributes: Attributes | None = None) -> list[str]:
        names = []
        for token in [end] if isinstance(end, Token) else end.children:
            names.append(self.word(token))
            self.graph.node(names[-1], _offset(token))
            if attributes:
                self.graph.mark(names[-1], attributes, _offset(token))
        return names

    def attribute_list(self, tree: Any, *, of_node: bool = True) -> Attributes:
        found: dict[str, str | None] = {}
        for key, *values in (attribute.children for attribute in tree.children):
            value = self.word(values[0]) if values else None
            latent = of_node and key == "u" and values == ["1"]  # As dagitty may write it.
            if found.setdefault("latent" if latent else self.word(key), value) != value:
                raise self.error(f"the attribute {key} is given two values", key)
        return found

    def header(self, token: Token) -> None:
        self.graph.declare_type(token[:-1].strip().lower())

    def lines(self, token: Token) -> None:
        graph, start = self.graph, _offset(token)
        for line in _LINE.finditer(token):
            a, mark, b, listed = line.groups()
            at = start + line.start()
            attributes: dict[str, str | None] = {}
            for pair in _ATTRIBUTE.finditer(listed) if listed else ():
                if attributes.setdefault(pair[1], pair[2]) != pair[2]:
                    message = f"the attribute {pair[1]} is given two values"
                    raise InputError(message, self.source.place(at))
            if mark:
                graph.edge(a.strip('"'), mark, b.strip('"'), at, attributes)
            elif a == "graph" and "bb" in attributes:
                self.settings(attributes, at)
            else:
                graph.mark(a.strip('"'), attributes, at)

    def plain(self, *parts: Any, attributes: Attributes | None = None) -> None:
        *links, last = parts
        groups = [
            self.declare(end, self.attribute_list(marks[0]) if marks else None)
            for end, *marks, _ in (link.children for link in links)
        ]
        groups.append(self.declare(last))
        for link, left, right in zip(links, groups, groups[1:], strict=False):
            arrow = link.children[-1]
            if not left or not right:
                raise self.error("one end of this edge is an empty group", arrow)
            self.graph.join(left, arrow.replace("@", "o"), right, _offset(link), attributes)

    def attributed(self, *parts: Any) -> None:
        *chain, attributes = parts
        if chain == ["graph"] and "bb" in (found := self.attribute_list(attributes)):
            self.settings(found, _offset(attributes))
        elif len(chain) == 1:
            self.declare(chain[0], self.attribute_list(attributes))
        else:
            self.plain(*chain, attributes=self.attribute_list(attributes, of_node=False))

    def latent(self, names: Any) -> None:
        self.declare(names, {"latent": None})

    def setting(self, key: Token, value: Token) -> None:
        self.graph.setting(self.word(key), self.word(value), _offset(key))

    def settings(self, attributes: Attributes, at: int) -> None:
        """Take dagitty's `graph [bb=…]`, which is no node."""
        for key, value in attributes.items():
            self.graph.setting(key, value, at)

    def distribution(self, block: Token) -> None:
        if self.excerpt:
            raise self.error("a spec holds only one distribution", block)
        head, _, body = block[:-1].partition("{")
        self.excerpt = Excerpt(body, self.source.place(_offset(block) + len(head) + 1))

    def independence(self, tree: Any) -> Independence:
        x, _, y, given, deleted = tree.children
        sets = (part.scan_values(lambda _: True) for part in (x, y, given, deleted))
        return Independence(*(tuple(map(self.word, tokens)) for tokens in sets))

    def question(self, tree: Any, expected: bool | None = None) -> None:
        subject: Independence | Claim
        if tree.data == "claim":
            word, *argument = tree.children
            subject = Claim(word.lower(), *map(self.word, argument))
        else:
            subject = self.independence(tree)
        self.questions.append(Question(subject, expected, self.source.place(_offset(tree))))

    def expectation(self, *parts: Any) -> None:
        self.question(parts[-1], expected=len(parts) == 1)
