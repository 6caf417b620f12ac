"""Parse a user's rules, and list what each statement derives and reads. Sandbox only."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from clingo import MessageCode, ast
from clingo.ast import AST, ASTType

from gdag.asp.rules import RuleFile
from gdag.reasoner.user_rules.rules import complaint


class Atom(NamedTuple):
    """One occurrence of a predicate. A classically negated one has "-" in its signature."""

    signature: str
    arguments: list[AST]
    node: AST


@dataclass
class RuleStatement:
    """A statement's atoms, and all the nodes of its tree by type."""

    node: AST
    derives: list[Atom] = field(default_factory=list)
    reads: list[Atom] = field(default_factory=list)
    parts: dict[ASTType, list[AST]] = field(default_factory=dict)


def parse(file: RuleFile, code: str) -> list[RuleStatement]:
    """Return the statements of what `plain_code` gave."""
    nodes: list[AST] = []
    messages: list[str] = []

    def log(_: MessageCode, message: str) -> None:
        messages.append(message)

    try:
        ast.parse_string(code, nodes.append, logger=log)
    except RuntimeError as error:
        messages.append(str(error))
    if messages:
        raise complaint(file, code, "\n".join(messages))
    # The parser opens every text with "#program base".
    return [_statement(node) for node in nodes[1:]]


def _statement(root: AST) -> RuleStatement:
    statement = RuleStatement(root)
    pending = [(root, False)]
    while pending:
        node, in_head = pending.pop()
        kind = node.ast_type
        statement.parts.setdefault(kind, []).append(node)
        if kind == ASTType.SymbolicAtom:
            (statement.derives if in_head else statement.reads).extend(_atoms(node.symbol))
        for key in reversed(node.child_keys):
            child = getattr(node, key)
            derived = (
                key == "head"
                or (kind == ASTType.External and key == "atom")
                or (in_head and not _only_tests(node, key))
            )
            children = [child] if isinstance(child, AST) else list(child or ())
            pending += [(each, derived) for each in reversed(children)]
    return statement


def _only_tests(node: AST, key: str) -> bool:
    if node.ast_type == ASTType.Literal:
        return bool(node.sign != ast.Sign.NoSign)
    return node.ast_type == ASTType.ConditionalLiteral and key == "condition"


def _atoms(term: AST, sign: str = "") -> Iterator[Atom]:
    if term.ast_type == ASTType.Pool:
        for each in term.arguments:
            yield from _atoms(each, sign)
    elif term.ast_type == ASTType.UnaryOperation:
        yield from _atoms(term.argument, "-")
    else:
        arguments = list(term.arguments)
        yield Atom(f"{sign}{term.name}/{len(arguments)}", arguments, term)
