"""Separation queries: users' node names in, facts for `asp/lib/separation.lp` out."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence, Sized
from contextlib import suppress
from functools import reduce
from itertools import chain, combinations, zip_longest
from operator import or_
from typing import Any, NamedTuple

from gdag.dsl.dag import GDAG
from gdag.dsl.names import spell
from gdag.errors import InputError

Nodes = str | Iterable[str]
"""One node's name, or several."""

Query = Sequence[Nodes]
"""`(x, y)`, `(x, y, given)` or `(x, y, given, deleted)`."""

_ROLES = ("on the left", "on the right", "given", "deleted")
_PLAIN = {set, frozenset, list, tuple, str}


class NumberedQuery(NamedTuple):
    """A query on disjoint sets of numbered nodes."""

    x: Collection[int]
    y: Collection[int]
    given: Collection[int] = ()
    deleted: Collection[int] = ()

    def facts(self, number: int) -> str:
        """Return the query as facts, under the name `number`."""
        parts = zip(("source", "target", "given", "deleted"), self, strict=True)
        return "".join([f"{role}({number},{v})." for role, nodes in parts for v in nodes])


def as_names(nodes: Nodes) -> Iterable[str]:
    """Return the names, whether there is one or several."""
    return [nodes] if isinstance(nodes, str) or not hasattr(nodes, "__iter__") else nodes  # type: ignore[list-item]


def numbered(dag: GDAG, query: Query) -> NumberedQuery:
    """Check a user's query and number its nodes."""
    if isinstance(query, str) or not isinstance(query, Sized) or not 2 <= len(query) <= 4:
        raise InputError(f"a query is (x, y, given) or (x, y, given, deleted), not {query!r}")
    role_of: dict[int, str] = {}
    sets = []
    for role, names in zip(_ROLES, query, strict=False):
        nodes = {dag.number(name) for name in as_names(names)}
        for v in nodes:
            if role_of.setdefault(v, role) != role:
                name = spell(dag.names[v])
                raise InputError(f"{name} is both {role_of[v]} and {role}; the sets must not meet")
            if v in dag.selected and role != "given":
                name = spell(dag.names[v])
                raise InputError(f"{name} is selected, so it is always given and cannot be {role}")
        sets.append(nodes)
    if not sets[0] or not sets[1]:
        raise InputError("a query needs at least one node on each side")
    return NumberedQuery(*sets)


def as_columns(queries: Sequence[Sequence[Any]]) -> list[dict[Any, int]]:
    """Return, for each role and node, the queries that give it that role: bit i for query i."""
    bits, columns = [1 << i for i in range(len(queries))], list[dict[Any, int]]()
    for role in zip_longest(*queries, fillvalue=()):
        column = defaultdict[Any, int](int)
        for bit, nodes in zip(bits, role, strict=True):
            for node in (nodes,) if type(nodes) is str else nodes:
                column[node] |= bit
        columns.append(column)
    return columns


def numbered_columns(dag: GDAG, queries: Sequence[Query]) -> list[dict[int, int]]:
    """Check and number users' queries all at once, and return them as `as_columns` does."""
    with suppress(TypeError, KeyError):
        if _are_plain(queries):
            index = dag.index
            columns = [{index[name]: bits for name, bits in c.items()} for c in as_columns(queries)]
            if _are_sound(dag, columns, len(queries)):
                return columns
    # Taking them one by one reads any kind of collection, and names the first fault.
    return as_columns([numbered(dag, query) for query in queries])


def _are_plain(queries: Sequence[Query]) -> bool:
    return (
        set(map(type, queries)) <= {tuple, list}
        and set(map(len, queries)) <= {2, 3, 4}
        and set(map(type, chain.from_iterable(queries))) <= _PLAIN
    )


def _are_sound(dag: GDAG, columns: Sequence[dict[int, int]], count: int) -> bool:
    """Return whether `numbered` would accept every query."""
    sides, deleted = columns[:2], columns[3:]
    return (
        all(reduce(or_, side.values(), 0) == (1 << count) - 1 for side in sides)
        and not any(a[v] & b[v] for a, b in combinations(columns, 2) for v in a.keys() & b.keys())
        and not any(v in column for v in dag.selected for column in (*sides, *deleted))
    )
