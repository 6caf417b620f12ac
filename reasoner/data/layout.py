"""Decide which columns of a table are variables, and which one weighs its rows.

Every command reads tables through `interpret`. A column that the user names is a variable.
Among the rest, `head.Head` looks for the weights.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from gdag.dsl.names import listed, spell
from gdag.dsl.tables import RawTable, Source, matching, read_batches
from gdag.errors import InputError, suggestion
from gdag.reasoner.data.head import HEAD, Head
from gdag.reasoner.structure.queries import Nodes, as_names


@dataclass(frozen=True)
class Roles:
    """What the user said about the columns. Without `variables`, each column is one.

    `hidden` variables may be absent. With `discrete`, every variable holds categories.
    """

    variables: Collection[str] | None = None
    hidden: Collection[str] = ()
    ignore: Nodes = ()
    categorical: Nodes = ()
    numeric: Nodes = ()
    counts: str | None = None
    discrete: bool = False


class Layout(NamedTuple):
    """The name of each column that is a variable, and the column of weights if there is one.

    `kinds` holds "categorical" or "numeric" where the user said so, and `named` each column
    that the user called a variable. `first` is the first of the `batches`.
    """

    variables: dict[str, str]
    kinds: dict[str, str]
    named: set[str]
    weight: str | None
    probabilities: bool
    first: RawTable
    batches: Iterator[RawTable]


def interpret(source: Source, roles: Roles) -> Layout:
    """Read the start of a table, and return what its columns are."""
    batches = read_batches(source, [*(roles.variables or ()), *roles.hidden])
    head = [next(batches)]
    while sum(map(len, head)) < HEAD and (batch := next(batches, None)) is not None:
        head.append(batch)
    first, kinds = head[0], _kinds(head[0], roles)
    ignored = {_header(name, first) for name in as_names(roles.ignore)}
    variables = _variables(first, roles, ignored)
    named = set(kinds) if roles.variables is None else {*kinds, *variables}
    if roles.counts is None:
        free = [name for name in first.names if name not in named and name not in ignored]
        weight, probabilities = Head(head, variables, kinds, roles.discrete).weight(free)
    else:
        weight, probabilities = _header(roles.counts, first), False
        if weight in named:
            raise InputError(f"{spell(weight)} cannot both be a variable and count the rows")
    variables = {column: name for column, name in variables.items() if column != weight}
    if not variables:
        raise InputError("the table needs a column for each variable", first.place())
    return Layout(variables, kinds, named, weight, probabilities, first, chain(head, batches))


def _header(name: str, table: RawTable, taken: Collection[str] = ()) -> str:
    """Return the column that a user named, in any letter case that leaves no doubt."""
    name = str(name)
    if (header := matching(name, table.columns)) is None or (header != name and header in taken):
        others = [other for other in table.names if other not in taken]
        hint = suggestion(name, others) or f"; it has {listed(table.names[:20])}"
        raise InputError(f"the table has no column {spell(name)}{hint}", table.place())
    return header


def _variables(table: RawTable, roles: Roles, ignored: Collection[str]) -> dict[str, str]:
    if roles.variables is None:
        return {name: name for name in table.names if name not in ignored}
    found = {name: name for name in (*roles.variables, *roles.hidden) if name in table.columns}
    for name in roles.variables:
        found[_header(name, table, found)] = name
    if both := [
        column for column in found if column in ignored and found[column] in roles.variables
    ]:
        raise InputError(f"{spell(both[0])} is needed, so it cannot be ignored", table.place())
    return {name: found[name] for name in table.names if name in found and name not in ignored}


def _kinds(table: RawTable, roles: Roles) -> dict[str, str]:
    kinds = {_header(name, table): "categorical" for name in as_names(roles.categorical)}
    for name in as_names(roles.numeric):
        if kinds.setdefault(_header(name, table), "numeric") != "numeric":
            raise InputError(f"{spell(name)} is declared both categorical and numeric")
    return kinds
