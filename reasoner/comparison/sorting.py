"""Split many graphs by the stored supports that they produce, with each split confirmed.

A graph produces a support if it holds a graph that was shown to, and fails if it lies inside one
that was shown to fail. So a few certificates for extreme graphs serve all the others.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from gdag.deadline import Deadline
from gdag.errors import Undecided
from gdag.reasoner.comparison import tables
from gdag.reasoner.comparison.tables import ORDERS, features
from gdag.reasoner.core.confirm import confirm
from gdag.reasoner.enumeration.inclusion import is_inside
from gdag.reasoner.structure.graph import Graph
from gdag.reasoner.structure.mdag import MDAG
from gdag.reasoner.supports.problem import Problem
from gdag.reasoner.supports.result import Feasibility, SupportCertificate
from gdag.reasoner.supports.worlds import Conflict, decide

_PER_SUPPORT = 120.0


def alike(graphs: Sequence[MDAG], deadline: Deadline) -> list[list[MDAG]]:
    """Group the graphs that should produce the same tables. Nothing here is confirmed."""
    groups: defaultdict[bytes, list[MDAG]] = defaultdict(list)
    for graph in graphs:
        deadline.check()
        groups[np.packbits(tables.produced(graph)).tobytes()].append(graph)
    return list(groups.values())


def sorted_by_tables(graphs: Mapping[int, MDAG], deadline: Deadline) -> Iterator[list[int]]:
    """Yield lists of keys. The graphs of different lists are proved not to be equivalent."""
    produces = {i: tables.produced(graph).ravel() for i, graph in graphs.items()}
    shown, pending = _Shown(deadline), [list(graphs)]
    while pending:
        block = pending.pop()
        rows, members = np.array([produces[i] for i in block]), [graphs[i] for i in block]
        for column in np.flatnonzero(rows.any(axis=0) & ~rows.all(axis=0)).tolist():
            if shown.all(members, rows[:, column].tolist(), *divmod(column, len(ORDERS))):
                pending.append([i for i in block if produces[i][column]])
                pending.append([i for i in block if not produces[i][column]])
                break
        else:
            yield block


class _Shown:
    """The `features` of the graphs that have a checked model of each table, or a conflict."""

    def __init__(self, deadline: Deadline) -> None:
        self.deadline = deadline
        self._known: defaultdict[tuple[int, bool], list[int]] = defaultdict(list)

    def all(self, graphs: Sequence[MDAG], expected: Sequence[bool], table: int, order: int) -> bool:
        """Return whether each graph is confirmed to produce a table, or not to, as expected."""
        cases = [
            (features(graph, ORDERS[order]), produces)
            for graph, produces in zip(graphs, expected, strict=True)
        ]
        cases.sort(key=lambda case: case[0].bit_count() if case[1] else -case[0].bit_count())
        return all(self._confirmed(present, table, produces) for present, produces in cases)

    def _confirmed(self, present: int, table: int, produces: bool) -> bool:
        known = self._known[table, produces]
        if any(
            is_inside(other, present) if produces else is_inside(present, other) for other in known
        ):
            return True
        for tried in dict.fromkeys([tables.extreme(present, table), present]):
            if self._decided(tables.with_features(tried), table) is produces:
                known.append(tried)
                return True
        return False

    def _decided(self, graph: MDAG, table: int) -> bool | None:
        rows, deadline = tables.stored_tables()[table], self.deadline.within(_PER_SUPPORT)
        try:
            problem = Problem(graph.dag, graph, rows, deadline)
            found = decide(problem, deadline)
            certificate: SupportCertificate
            if isinstance(found, Conflict):
                certificate = {"conflict": problem.table(found.seeds.values()), "minimal": False}
            else:
                certificate = {"model": found.to_json(range(len(rows)))}
            feasible = "model" in certificate
            answer = Feasibility(Graph.from_dag(graph.dag), tuple(rows), feasible, certificate)
            confirm(answer.to_json(), deadline)
        except Undecided:
            self.deadline.check()
            return None
        return feasible
