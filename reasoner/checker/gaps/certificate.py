"""Check that a strategy is quantum, and that no classical model gives its table.

The nodes that a certificate leaves out are constant. A classical model would then give one for
the part on the listed nodes, with all its edges and facets, so the check runs on that part.
"""

import marshal
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from gdag.reasoner.checker.causal import CausalGraph
from gdag.reasoner.checker.gaps.born import runs
from gdag.reasoner.checker.gaps.closure import THEOREMS, require_condition
from gdag.reasoner.checker.gaps.strategy import Protocol, Values, read_protocol
from gdag.reasoner.checker.gaps.tables import ProvedTable, proved_table
from gdag.reasoner.checker.reading import Invalid, field, fraction, require
from gdag.reasoner.checker.witness import Witness

_MAX_COPIES = 1_000
_REMEMBERED = 20_000
_SHORT = 10_000

# In a census, one certificate on one part serves thousands of graphs.
_confirmed: dict[tuple[object, ...], Witness] = {}


def require_gap(graph: CausalGraph, certificate: Mapping[str, Any]) -> tuple[int, Witness]:
    """Return the listed nodes and their distribution, for one copy, or raise `Invalid`.

    A node's values number its outputs, in the order in which its cases first give them.
    """
    kept = graph.nodes(list(field(certificate, "nodes", dict)))
    part = graph if kept == graph.observed else graph.part(kept)
    try:
        # Equal bytes mean equal values of equal types.
        text = marshal.dumps(dict(certificate), 2)
    except ValueError:
        raise Invalid("the certificate is not plain JSON") from None
    key = text, *part.names[: part.n_observed], *part.arrows_into, *part.facets
    if (table := _confirmed.get(key)) is None:
        table = _require_gap(part, certificate)
        if len(_confirmed) >= _REMEMBERED:
            _confirmed.clear()
        if len(text) <= _SHORT:
            _confirmed[key] = table
    return kept, table


def _require_gap(part: CausalGraph, certificate: Mapping[str, Any]) -> Witness:
    theorem = field(certificate, "theorem", str)
    require(theorem in THEOREMS, f"there is no theorem called {theorem!r}")
    protocol, proved = read_protocol(part, certificate), proved_table(theorem)

    shows = [party.shows for party in protocol.parties]
    shown = {variable for variables in shows for variable in variables}
    require(shown.issuperset(proved.variables), "no node shows one of the theorem's variables")
    heralds = shown.difference(proved.variables)
    observed = _require_table(part, protocol, proved, heralds)
    require_condition(part, certificate, shows, heralds)

    stated = fraction(certificate.get("score")), fraction(certificate.get("bound"))
    require(stated == (proved.score, proved.bound), "the score or the bound is misstated")
    require(proved.score > proved.bound, "the score does not pass the classical bound")
    copies = field(certificate, "copies", int)
    if theorem == "repeated":
        require(0 < copies <= _MAX_COPIES, f"there must be 1 to {_MAX_COPIES:,} copies")
        # This is n (1 - h(3/10)) > log 27, with both sides as powers of 2^10.
        enough = (2**10 * 3**3 * 7**7) ** copies > 27**10 * 10 ** (10 * copies)
        require(enough, f"{copies} copies are too few")
    else:
        require(copies == 1, "this theorem is about one copy")
    return observed


def _require_table(
    graph: CausalGraph, protocol: Protocol, proved: ProvedTable, heralds: set[str]
) -> Witness:
    require("x" in protocol.laws, "there must be a token x")
    token = list(protocol.laws).index("x")
    numbers: list[dict[Values, int]] = []
    for party in protocol.parties:
        listed = dict.fromkeys(output for case in party.cases.values() for output, _ in case)
        numbers.append({output: number for number, output in enumerate(listed)})

    observed: Witness = {}
    successes: dict[Values, Fraction] = {}
    for tokens, outputs, chance in runs(graph, protocol):
        values: dict[str, int | str] = {}
        for party, output in zip(protocol.parties, outputs, strict=True):
            for variable, value in zip(party.shows, output, strict=True):
                if values.setdefault(variable, value) != value:
                    raise Invalid(f"two nodes disagree on {variable}")
        require(values["x"] == tokens[token], "the shown x must be the token x")
        _add(observed, tuple(map(dict.__getitem__, numbers, outputs)), chance)
        if all(values[herald] == 0 for herald in heralds):
            _add(successes, tuple([values[v] for v in proved.variables]), chance)

    require(successes, "the heralds never succeed together")
    if heralds:
        total = Fraction(0)
        for chance in successes.values():
            graph.deadline.check()
            total += chance
        require(len(successes) == len(proved.rows), "the table is not the theorem's")
        successes = {row: chance / total for row, chance in successes.items()}
    require(successes == proved.rows, "the table is not the theorem's")
    require(protocol.laws["x"] == proved.law_of_x, "the heralds bias x")
    return observed


def _add(table: dict[Values, Fraction], row: Values, chance: Fraction) -> None:
    table[row] = table[row] + chance if row in table else chance
