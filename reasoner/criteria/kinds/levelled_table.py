"""The levelled-table certificate: rows of very unequal probability, and a graph that lacks them."""

from collections.abc import Iterator
from itertools import combinations
from typing import NotRequired, TypedDict

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.names import in_order, listed, spell
from gdag.reasoner.criteria.evidence import Evidence, WitnessTable, witness_table
from gdag.reasoner.criteria.kind import Kind, SearchOptions
from gdag.reasoner.display.blocks import Block, Highlight, Lines, Table
from gdag.reasoner.structure.projection import mdag
from gdag.reasoner.supports.ordered import find_ordered_support

# The digits of the probabilities double with each row.
_MOST_WRITTEN = 10
# The rows that are searched for, by the seconds that are left. Fewer than five seldom say more
# than a plain support does.
_ROWS = {0: 5, 200: 6, 3_000: 7}


class Levels(TypedDict):
    """A graph on some nodes, and levels of rows on them. A string is a marked entry."""

    nodes: list[str]
    edges: list[list[str]]
    facets: list[list[str]]
    levels: list[list[list[int | str]]]
    witness: NotRequired[WitnessTable]


def certify(dag: GDAG, evidence: Evidence, deadline: Deadline) -> Levels:
    items = sorted(evidence, key=lambda key: key[:3])
    node = {str(key[1]): evidence[key][0] for key in items if key[0] == "column"}
    edges, facets = (
        [[node[digit] for digit in str(key[1])] for key in items if key[0] == name]
        for name in ("edge", "facet")
    )
    levels: dict[int, list[list[int | str]]] = {}
    for _, level, _, *entries in (key for key in items if key[0] == "row"):
        levels.setdefault(level, []).append(entries)
    body = Levels(nodes=list(node.values()), edges=edges, facets=facets, levels=[*levels.values()])
    return _with_witness(dag, body)


def search(dag: GDAG, deadline: Deadline, options: SearchOptions) -> Levels | None:
    rows = options.outcomes or max(
        n for seconds, n in _ROWS.items() if seconds <= deadline.remaining
    )
    if rows < _ROWS[0] or (found := find_ordered_support(dag, rows, deadline)) is None:
        return None
    graph = mdag(dag)
    edges, facets = (
        [[dag.names[v] for v in nodes] for nodes in sets] for sets in (graph.arrows, graph.facets)
    )
    levels: list[list[list[int | str]]] = [[list(row)] for row in found]
    body = Levels(nodes=list(graph.names), edges=edges, facets=facets, levels=levels)
    return _with_witness(dag, body)


def _with_witness(dag: GDAG, body: Levels) -> Levels:
    """Add the exact distribution, if the table is an ordered support of few enough rows."""
    # A user's table may be misshapen, and then the checker says how.
    widths = {len(row) for rows in body["levels"] for row in rows}
    count = len(body["levels"])
    if widths == {len(body["nodes"])} and _is_ordered(body) and count <= _MOST_WRITTEN:
        rows = [dict(zip(body["nodes"], map(int, row), strict=True)) for (row,) in body["levels"]]
        base, powers = 4 * count ** _sources(body), [0, *(2**i for i in range(count - 1))]
        body["witness"] = witness_table(dag, rows, [base ** (powers[-1] - p) for p in powers])
    return body


def _is_ordered(body: Levels) -> bool:
    return all(len(rows) == 1 and str not in map(type, rows[0]) for rows in body["levels"])


def _sources(body: Levels) -> int:
    return len(body["facets"]) + len(set(body["nodes"]).difference(*body["facets"]))


def explain(body: Levels) -> Iterator[Block]:
    nodes = in_order(body["nodes"])
    columns = [body["nodes"].index(name) for name in nodes]
    rows = [(level, row) for level, some in enumerate(body["levels"]) for row in some]
    mixtures = len(rows) ** _sources(body)
    marked = any(isinstance(x, str) for _, row in rows for x in row)
    yield (
        f"Let {listed(nodes)} show the rows below, each far rarer than the one before, and hold "
        "any other observed node constant. That obeys the graph's independences."
    )
    header = list(map(spell, nodes))
    shown = [[_entry(row[c], level) for c in columns] for level, row in rows]
    if not _is_ordered(body):
        yield Table(["level", *header], [[rows[i][0], *row] for i, row in enumerate(shown)])
        yield from _recipe(len(rows), _sources(body), marked)
    else:
        weights = ["1", "ε", *(f"ε^{2**i}" for i in range(1, len(rows) - 1))]
        yield Table([*header, "weight"], [[*r, w] for r, w in zip(shown, weights, strict=True)])
        yield f"Take ε = 1/{4 * mixtures:,}, and divide the weights by their sum."
    yield (
        "In a classical model the hidden causes are independent, so values that they take behind "
        "different rows also occur together, about as often as the product of those rows' "
        "probabilities. Mixing the values behind likely rows therefore cannot give a far rarer "
        "row, which would then be too likely."
    )
    further = " and to the limits on how a rare row can arise" if marked else ""
    yield (
        f"A complete search shows that the {mixtures:,} mixtures cannot all be given rows that "
        f"keep to this{further}, with each node a function of its own causes."
    )
    joined = [{*group} for group in (*body["edges"], *body["facets"])]
    adjacent = all(any({*pair} <= group for group in joined) for pair in combinations(nodes, 2))
    if adjacent and body.get("criterion") == "ordered-support":
        yield "To spare the search next time, list the table in a file for --rules:"
        yield Lines(f"listed(1, {as_items(body)}).".splitlines())


def as_items(body: Levels) -> str:
    """Return the table and its graph as `listed.lp` reads them."""
    number = {name: str(c + 1) for c, name in enumerate(body["nodes"])}
    graph = [
        f"{item}({'; '.join(''.join(number[v] for v in nodes) for nodes in sets)});"
        for item, sets in (("edge", body["edges"]), ("facet", body["facets"]))
        if sets
    ]
    rows = [
        f"{level},{place}, {','.join(map(str, row))}"
        for level, some in enumerate(body["levels"])
        for place, row in enumerate(some)
    ]
    lines = ["; ".join(rows[i : i + 5]) for i in range(0, len(rows), 5)]
    return "(" + " ".join(graph) + "\n    row(" + ";\n        ".join(lines) + "))"


def _entry(x: int | str, level: int) -> int | str:
    return f"{x}, X{level}" if isinstance(x, str) else x


def _recipe(rows: int, m: int, marked: bool) -> Iterator[Block]:
    lines = [
        "  D = 2 / (the product, over the rows of earlier levels but 0, of one outcome's chance)",
        f"  ε = 1 / ({20 * rows ** (m + 1):,} D)",
        f"  the rows get μ, με, με^2, …, where μ = ε^({m}(n + 2)); call the last p",
    ]
    if marked:
        yield (
            "An entry with an X shows its letter together with a random number. The nodes of one "
            "outcome all show the same number, and each level draws from numbers of its own."
        )
        lines.append(f"  X is uniform on (p ε^{m + 1})^-{m} numbers")
    yield "Level 0 gets the probability that is left. For each later level, of n rows, in turn:"
    yield Lines(lines)


def highlight(body: Levels) -> Highlight:
    return Highlight(in_order(body["nodes"]))


KIND = Kind("interesting", explain, highlight, certify, search, extreme=True)
