"""Refute a district with several sources by a polynomial inequality, from copies of them."""

from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING

from gdag.errors import Inexact, TooLarge
from gdag.reasoner.check.method import Finding, Method, Task, gave_up
from gdag.reasoner.check.probabilities import finding

if TYPE_CHECKING:
    from gdag.reasoner.linear.districts import District

# For each turn: the most bits of a strategy, and the most rows.
_TURNS = ((16, 600), (21, 1_200), (27, 2_500), (40, 6_000))


def search(task: Task) -> Iterator[Finding | None]:
    """Try ever larger inflations."""
    from gdag.reasoner.linear.levels import levels

    # The rows of each level that was built, or None once it has been tried.
    rows: dict[object, int | None] = {}
    # The small gains of the last turns would be lost in the margins of an inexact table.
    for most_bits, most_rows in _TURNS if task.table.kind == "exact" else _TURNS[:2]:
        for district in task.districts.unsettled():
            for bits, copies in levels(district.network, district.nodes):
                key = district, *copies.values()
                small = bits <= most_bits or max(copies.values()) == 1
                if not small or (known := rows.get(key, 0)) is None or known > most_rows:
                    continue
                task.report(f"an inflation with {', '.join(map(str, key[1:]))} copies")
                rows[key] = None
                try:
                    rows[key] = yield from _try(district, copies, most_rows)
                except (TooLarge, Inexact) as stop:
                    if max(copies.values()) == 1:
                        yield gave_up(stop)
        yield None


def _try(
    district: "District", copies: dict[int, int], most_rows: int
) -> Generator[Finding, None, int | None]:
    """Yield an inequality of one level, or return its number of rows if they are too many."""
    from gdag.reasoner.linear.certificates import inequality_json
    from gdag.reasoner.linear.polishing import best_inequality, in_marginals
    from gdag.reasoner.linear.relaxation import Relaxation

    relaxation = Relaxation(district.parts, copies)
    if relaxation.scenario.rows > most_rows:
        return relaxation.scenario.rows
    direction, separates = relaxation.separate()
    if direction is None or not (separates or relaxation.factors.exact):
        return None
    if found := best_inequality(relaxation, direction, relaxation.refutes):
        yield finding(inequality_json(*in_marginals(relaxation, found)))
    return None


METHOD = Method("inflation", (False,), search)
