"""Try each method on both directions of a comparison, and have each finding confirmed."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from gdag.asp.children import bounded
from gdag.deadline import Deadline, OutOfTime
from gdag.errors import Undecided
from gdag.reasoner.comparison.direction import Direction, DirectionAnswer
from gdag.reasoner.comparison.ordered import by_stored_order
from gdag.reasoner.comparison.plans import (
    by_any_plan,
    by_inclusion,
    by_plan_in_order,
    by_wider_plan,
)
from gdag.reasoner.comparison.result import Comparison
from gdag.reasoner.comparison.search import by_small_support
from gdag.reasoner.comparison.separations import (
    by_agreement,
    by_difference,
    by_separation,
    differences,
)
from gdag.reasoner.comparison.supports import by_stored_table
from gdag.reasoner.comparison.switch import by_local_switch, by_switch
from gdag.reasoner.comparison.verdicts import by_uninteresting, by_verdicts
from gdag.reasoner.core.confirm import confirm

T = TypeVar("T")
_Method = Callable[[Direction, Deadline], DirectionAnswer | None]

SIMULATION_METHODS: tuple[_Method, ...] = (
    by_plan_in_order,
    by_agreement,
    by_stored_table,
    by_uninteresting,
    by_any_plan,
    by_local_switch,
    by_separation,
    by_stored_order,
    by_wider_plan,
    by_switch,
    by_small_support,
    by_verdicts,
)
"""What is tried on a direction that no plain difference settles, with the quick methods first."""

# Each method has this part of the time at first. Those that run out then share what is left.
_FIRST_SHARE = 1 / 10
_CHECKING = 0.5
_OUT_OF_TIME = "The search ran out of time. A longer --timeout may help."
_TOO_LARGE = "Some methods were skipped, since the graphs are past their size limits."


def both_directions(blank: Comparison, forward: Direction, deadline: Deadline) -> Comparison:
    """Return a comparison with as much filled in as the methods and the time allow."""
    directions = (forward, forward.reversed())
    found: dict[int, DirectionAnswer] = {}

    def record(side: int, settled: DirectionAnswer | None) -> None:
        if settled:
            alone = replace(blank, directions=(None, settled) if side else (settled, None))
            confirm(alone.to_json(), Deadline(max(_CHECKING, deadline.remaining)))
            found[side] = settled

    def differ(seconds: float) -> None:
        nonlocal blank
        if [settled.simulates for settled in found.values()] != [True, True]:
            sides = _run(differences, forward, deadline.within(seconds))
            same_skeleton = not any(plain.pairs for plain in sides)
            same = not any(plain.statements for plain in sides)
            blank = replace(blank, same_skeleton=same_skeleton, same_independencies=same)
            for side in {0, 1}.difference(found):
                record(side, by_difference(directions[side], sides[side]))

    def simulate(method: _Method, side: int, seconds: float) -> None:
        if side not in found:
            record(side, _run(method, directions[side], deadline.within(seconds)))

    for side, direction in enumerate(directions):
        with suppress(Undecided):
            deadline.check()
            record(side, by_inclusion(direction))
    pending: list[Callable[[float], None]] = [differ]
    pending += [partial(simulate, method, side) for method in SIMULATION_METHODS for side in (0, 1)]
    seconds, skipped = deadline.remaining * _FIRST_SHARE, False
    while pending and deadline.remaining:
        turns, pending = pending, []
        for turn in turns:
            try:
                turn(seconds)
            except OutOfTime:
                pending.append(turn)
            except Undecided:
                skipped = True
        seconds = max(2 * seconds, deadline.remaining / max(1, len(pending)))

    result = replace(blank, directions=(found.get(0), found.get(1)))
    if result.equivalent:
        return replace(result, same_skeleton=True, same_independencies=True)
    if len(found) == 2 and result.same_skeleton is not None:
        return result
    return replace(result, note=_OUT_OF_TIME if pending else _TOO_LARGE if skipped else "")


def _run(method: Callable[[Direction, Deadline], T], direction: Direction, deadline: Deadline) -> T:
    deadline.check()
    size = len(direction.names) + len(direction.g.dag.edges) + len(direction.h.dag.edges)
    return bounded(method, direction, deadline=deadline, steps=size**3 / 2)
