"""Separation queries: users' node names in, facts for `asp/lib/separation.lp` out."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from gdag.dsl.dag import GDAG
from gdag.dsl.names import spell
from gdag.errors import InputError

Nodes = str | Iterable[str]
"""One node's name, or several."""

Query = Sequence[Nodes]
"""`(x, y)`, `(x, y, given)` or `(x, y, given, deleted)`."""

_ROLES = ("on the left", "on the right", "given", "deleted")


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
    if isinstance(query, str) or not 2 <= len(query) <= 4:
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
