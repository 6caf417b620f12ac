"""Read the structure of a Bayesian network in the Bayesian Interchange Format."""

from gdag.dsl.builder import Builder
from gdag.dsl.formats.tokens import COMMENT, STRING, Tokens
from gdag.dsl.names import spell, unquote
from gdag.dsl.source import Source
from gdag.dsl.spec import Spec
from gdag.errors import suggestion

# The states and the probabilities are in braces, so a whole block is one token.
_BLOCK = rf'\{{(?>(?:[^{{}}"/]++|{STRING}|{COMMENT}|/(?!\*)|\{{[^{{}}]*+\}})*)\}}'
_TOKEN = rf'(?!/\*)[^\s{{}}(),;|"]++|[(),;|]|{STRING}|{_BLOCK}'


def read(source: Source, start: int) -> Spec:
    """Parse the variables, and the parents in the heading of each table."""
    tokens = Tokens(source, start, _TOKEN)
    graph = Builder(source.name, tokens.place)
    variables: dict[str, int] = {}
    families: dict[str, tuple[list[str], int]] = {}
    while tokens.current:
        at, keyword = tokens.index, tokens.current.lower()
        if keyword not in ("network", "variable", "probability"):
            raise tokens.wanted("network, variable or probability")
        tokens.take()
        if keyword == "variable":
            variables[_name(tokens)] = at
        elif keyword == "probability":
            child, *parents = _family(tokens)
            if families.setdefault(child, (parents, at))[1] != at:
                raise tokens.error(f"{spell(child)} has a second table here", at)
        while keyword == "network" and tokens.current[:1] not in ("{", ""):
            tokens.take()
        if not tokens.current.startswith("{"):
            raise tokens.wanted("{")
        tokens.take()
        tokens.skip(";")
    for child, (parents, at) in families.items():
        for name in (child, *parents):
            if name not in variables:
                hint = suggestion(name, variables)
                raise tokens.error(f"there is no variable {spell(name)}{hint}", at)
        graph.node(child, at)
        graph.join(parents, "->", [child], at)
    for name, at in variables.items():
        if name not in families:
            raise tokens.error(f"{spell(name)} has no table, so its parents are unknown", at)
    return Spec(graph.finish(), unread=("the states and the probabilities",))


def _family(tokens: Tokens) -> list[str]:
    """Read `( child | parent, parent )`. Version 0.15 has neither the bar nor commas."""
    tokens.expect("(")
    names = [_name(tokens)]
    tokens.skip("|")
    while not tokens.skip(")"):
        names.append(_name(tokens))
        tokens.skip(",")
    return names


def _name(tokens: Tokens) -> str:
    if tokens.current[:1] in "{(),;|":
        raise tokens.wanted("a variable's name")
    token = tokens.take()
    return unquote(token) if token[0] == '"' else token
