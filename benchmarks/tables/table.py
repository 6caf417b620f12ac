"""Levelled tables on pairwise adjacent nodes, as the searches here handle them."""

from collections.abc import Iterator, Sequence
from itertools import combinations, groupby
from pathlib import Path
from string import ascii_lowercase
from typing import Any, NamedTuple, cast

from gdag.asp.rules import program
from gdag.asp.solver import Solver, derive
from gdag.deadline import Deadline
from gdag.reasoner.criteria.apply import confirm
from gdag.reasoner.criteria.kind import Certificate
from gdag.reasoner.criteria.kinds.levelled_table import Levels
from gdag.reasoner.structure.mdag import MDAG
from gdag.reasoner.supports.ordered import Atom, Labellings, sources_of, unlabelled

Row = tuple[int | str, ...]


class Table(NamedTuple):
    """Rows, and the level of each. A letter is a marked entry."""

    rows: tuple[Row, ...]
    levels: tuple[int, ...]

    @property
    def marked(self) -> tuple[int, ...]:
        return tuple(i for i, row in enumerate(self.rows) if str in map(type, row))

    def symbols(self) -> dict[int, list[Any]]:
        """Return what the nodes show in each symbol: a number, or a letter, a level and a star."""
        count = len(self.rows)
        return {
            i + count * star: [
                (x, self.levels[i], star) if isinstance(x, str) else x for x in self.rows[i]
            ]
            for star, rows in enumerate((range(count), self.marked))
            for i in rows
        }

    def is_valid(self) -> bool:
        shown = {tuple(entries) for entries in self.symbols().values()}
        distinct = len(shown) == len(self.rows) + len(self.marked)
        return distinct and self.levels.count(0) == 1 and 0 not in self.marked

    def bars(self, graph: MDAG) -> frozenset[Atom]:
        """Return the atoms of `labelling.lp` that these entries do not allow."""
        nodes = range(len(graph.names))
        parents = [{u for u, child in graph.arrows if child == v} for v in nodes]
        barred: list[Atom] = []
        for (a, x), (b, y) in combinations(self.symbols().items(), 2):
            agree = {v for v in nodes if x[v] == y[v] and (isinstance(x[v], int) or not x[v][2])}
            barred += [("confuses", v, a, b) for v in nodes if x[v] != y[v] and parents[v] <= agree]
        for i in self.marked:
            marks = {v for v in nodes if isinstance(self.rows[i][v], str)}
            roots = {v for v in marks if not parents[v] & marks}
            barred += [
                ("relies", s, i) for s, fed in enumerate(sources_of(graph)) if roots - {*fed}
            ]
        return frozenset(barred)

    def by_level(self) -> list[list[Row]]:
        groups = groupby(zip(self.levels, self.rows, strict=True), key=lambda pair: pair[0])
        return [[row for _, row in group] for _, group in groups]

    def body(self, graph: MDAG) -> Levels:
        names = graph.names
        return {
            "nodes": list(names),
            "edges": [[names[u], names[v]] for u, v in graph.arrows],
            "facets": [[names[v] for v in facet] for facet in graph.facets],
            "levels": [[list(row) for row in rows] for rows in self.by_level()],
        }

    def confirm(self, graph: MDAG) -> None:
        """Have the checker confirm that the table shows the graph to be interesting."""
        labels = {"kind": "levelled-table", "criterion": "levelled-table"}
        confirm(graph.dag, cast(Certificate, {**labels, **self.body(graph)}), "interesting")


def known_tables() -> Iterator[tuple[MDAG, Table]]:
    """Yield the built-in list."""
    atoms = derive(program("known_tables"), "#show known_table/2.")["known_table"]
    for _, group in groupby(sorted(atoms, key=lambda atom: atom[0]), key=lambda atom: atom[0]):
        items = [item for _, item in group]
        edges, facets = (
            [[int(digit) - 1 for digit in str(item[1])] for item in items if item[0] == name]
            for name in ("edge", "facet")
        )
        rows = sorted((item for item in items if item[0] == "row"), key=lambda item: item[1:3])
        table = Table(tuple(tuple(row[3:]) for row in rows), tuple(row[1] for row in rows))
        yield MDAG.of("ABCDE", edges, facets), table


def find_marked(
    graph: MDAG, levels: Sequence[int], marked: Sequence[int], deadline: Deadline
) -> Table | None:
    """Return a table with these levels and marked rows that has no labelling, if one exists."""
    nodes, rows = range(len(graph.names)), range(len(levels))
    facts = [f"node({v})." for v in nodes] + [f"arrow({u},{v})." for u, v in graph.arrows]
    facts += [f"feeds({s},{v})." for s, fed in enumerate(sources_of(graph)) for v in fed]
    facts += [f"level({i},{levels[i]})." for i in rows] + [f"marked({i})." for i in marked]
    rules = Path(__file__).with_name("marked.lp").read_text(encoding="utf-8")
    options = ["--heuristic=Domain", f"--const=k={len(levels)}"]
    proposer = Solver(rules, *facts, options=options, deadline=deadline)
    if (found := unlabelled(proposer, Labellings(graph, levels, marked, deadline))) is None:
        return None

    def entry(v: int, j: int) -> int | str:
        first: int = next(i for i in rows if [v, i, j] in found["same"])
        return ascii_lowercase[first] if [v, j] in found["mark"] else first

    return Table(tuple(tuple(entry(v, j) for v in nodes) for j in rows), tuple(levels))
