"""clingo's terms as Python values, text and JSON, in the user's node names."""

from typing import Any, NamedTuple, TypeAlias

from clingo import Symbol, SymbolType

from gdag.dsl.names import in_order, natural, quote, spell

_MAX_DEPTH = 100


class Term(NamedTuple):
    """An atom such as `adjust("Z")`, or a constant. A plain tuple has the name ""."""

    name: str
    arguments: tuple["ShownValue", ...] = ()


ShownValue: TypeAlias = str | int | frozenset[str] | Term
"""A node or other string, a number, a set of the library `subsets`, or a term."""


def value_of(symbol: Symbol, depth: int = 0) -> ShownValue:
    """Convert one symbol. Raise `RecursionError` if it is too deep to print."""
    if depth > _MAX_DEPTH:
        raise RecursionError
    kind = symbol.type
    if kind == SymbolType.String:
        return symbol.string
    if kind == SymbolType.Number:
        return symbol.number
    if kind != SymbolType.Function:
        return Term(str(symbol))
    name, arguments = symbol.name, tuple(value_of(a, depth + 1) for a in symbol.arguments)
    if name == "__set":
        match arguments:
            case (str(node), frozenset(rest)):
                return rest | {node}
        return frozenset()
    return Term(f"-{name}" if symbol.negative else name, arguments)


def sort_key(value: ShownValue) -> tuple[Any, ...]:
    """Return a key that orders values of any kinds, with X2 before X10."""
    if isinstance(value, Term):
        return 3, value.name, [sort_key(argument) for argument in value.arguments]
    if isinstance(value, frozenset):
        return 2, len(value), sorted(map(natural, value))
    return (0, value) if isinstance(value, int) else (1, natural(value))


def to_text(value: ShownValue) -> str:
    """Return a value with each name spelt as in a graph."""
    if isinstance(value, Term):
        inside = ", ".join(map(to_text, value.arguments))
        return f"{value.name}({inside})" if inside or not value.name else value.name
    if isinstance(value, frozenset):
        return "{" + ", ".join(map(spell, in_order(value))) + "}"
    if isinstance(value, int):
        return str(value)
    # A node that is called 1 must not look like the number.
    return quote(value) if value.isdigit() else spell(value)


def to_json(value: ShownValue) -> Any:
    """Return a string, a number, a list for a tuple, or an object for a set or a term."""
    if isinstance(value, Term):
        arguments = [to_json(argument) for argument in value.arguments]
        return {"name": value.name, "arguments": arguments} if value.name else arguments
    return {"set": list(in_order(value))} if isinstance(value, frozenset) else value
