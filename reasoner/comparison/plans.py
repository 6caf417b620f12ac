"""Prove that G simulates H, by a plan that `asp/comparison/plan.lp` finds.

On a large graph only the nodes near a difference are left to the search. The others are drawn
in the routine way, as H itself would draw them.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple, TypedDict

from gdag.asp.rules import program
from gdag.asp.solver import Solver
from gdag.deadline import Deadline
from gdag.dsl.facts import numbered_facts
from gdag.dsl.names import listed, spell
from gdag.reasoner.comparison.direction import (
    SMALLEST,
    Direction,
    DirectionAnswer,
    lacking,
    neighbourhood,
    other_facts,
)
from gdag.reasoner.display.blocks import Lines
from gdag.reasoner.structure.mdag import MDAG

MAX_FREE_STEPS = 60

_SHOWN = 40
_FEW_NODES = 5


class PlanStep(TypedDict, total=False):
    """`draw` in a `group`, or `forget`. A variable is a node, or a facet of H as its members."""

    draw: str | list[str]
    group: list[str]
    forget: list[str]


class SimulationPlan(TypedDict):
    kind: Literal["plan"]
    steps: list[PlanStep]


class Subgraph(TypedDict):
    """G has each arrow of H, and each facet of H lies in one of G's."""

    kind: Literal["subgraph"]


class Schedule(NamedTuple):
    """For each step, the variables that it may draw, and those that are routine before it.

    Variables are numbered as in `MDAG.dag`. `routine` has one more entry, for the end.
    """

    slots: list[list[int]]
    routine: list[list[int]]


def by_inclusion(direction: Direction) -> DirectionAnswer | None:
    """Prove it without a plan, if H lies inside G."""
    if lacking(direction.g, direction.h):
        return None
    why = (
        f"Every edge and every hidden common cause of {direction.h_name} is also in "
        f"{direction.g_name}, perhaps as part of a larger one."
    )
    return DirectionAnswer(True, Subgraph(kind="subgraph"), [why])


def by_plan_in_order(direction: Direction, deadline: Deadline) -> DirectionAnswer | None:
    """Look for a plan that draws the nodes in the order of H. This is quick even on many nodes."""
    near = _near(direction, _differing(direction))
    return _planned(direction, _in_order(direction.h, near), deadline)


def by_any_plan(direction: Direction, deadline: Deadline) -> DirectionAnswer | None:
    """Look for a plan in any order: on a small graph, or on the nodes where the graphs differ."""
    return _first_planned(direction, islice(_widening(direction), 1), deadline)


def by_wider_plan(direction: Direction, deadline: Deadline) -> DirectionAnswer | None:
    """Go on from `by_any_plan` to ever larger parts of the graphs."""
    return _first_planned(direction, islice(_widening(direction), 1, None), deadline)


def _first_planned(
    direction: Direction, schedules: Iterator[Schedule], deadline: Deadline
) -> DirectionAnswer | None:
    return next(filter(None, (_planned(direction, s, deadline) for s in schedules)), None)


def _widening(direction: Direction) -> Iterator[Schedule]:
    everything = set(range(len(direction.names)))
    nodes = everything if len(everything) <= _FEW_NODES else _differing(direction)
    while len((schedule := _in_any_order(direction.h, nodes)).slots) <= MAX_FREE_STEPS:
        yield schedule
        if (wider := _near(direction, nodes)) == nodes:
            return
        nodes = wider


def _differing(direction: Direction) -> set[int]:
    return {v for nodes in lacking(direction.g, direction.h) for v in nodes}


def _near(direction: Direction, nodes: set[int]) -> set[int]:
    return neighbourhood(direction.g, nodes) | neighbourhood(direction.h, nodes)


def _in_order(h: MDAG, searched: set[int]) -> Schedule:
    """Give each searched node a step, after one for each of its facets."""
    dag, schedule, met = h.dag, Schedule([], [[]]), set[int]()
    for v in filter(dag.observed.__contains__, dag.order):
        facets = [u for u in dag.parents[v] if u in dag.latent]
        if v in searched:
            schedule.slots.extend([x] for x in [*facets, v])
            schedule.routine.extend([] for _ in [*facets, v])
        else:
            schedule.routine[-1] += [*(f for f in facets if f not in met), v]
        met.update(facets)
    return schedule


def _in_any_order(h: MDAG, searched: set[int]) -> Schedule:
    """Allow n + 2m steps for these nodes, for those between them, and for their facets."""
    dag = h.dag
    below, above = set(searched), set(searched)
    for v in dag.order:
        if not below.isdisjoint(dag.parents[v]):
            below.add(v)
    for v in reversed(dag.order):
        if not above.isdisjoint(dag.children[v]):
            above.add(v)
    nodes = below & above
    facets = [f for f in dag.latent if not nodes.isdisjoint(dag.children[f])]
    needed_late = {f for f in dag.latent if below.issuperset(dag.children[f])}
    early = [x for x in dag.order if x not in below and x not in needed_late]
    placed = {*early, *nodes, *facets}
    late = [x for x in dag.order if x not in placed]
    steps = len(nodes) + 2 * len(facets)
    routine = [early, *([] for _ in range(steps - 1)), late]
    return Schedule([[*sorted(nodes), *facets]] * steps, routine)


def _planned(
    direction: Direction, schedule: Schedule, deadline: Deadline
) -> DirectionAnswer | None:
    dag = direction.h.dag
    facts = [f"slot({x},{t})." for t, variables in enumerate(schedule.slots) for x in variables]
    facts += [
        f"routine({x},{t})." for t, variables in enumerate(schedule.routine) for x in variables
    ]
    texts = program("comparison/plan"), numbered_facts(dag), other_facts(direction.g)
    solver = Solver(*texts, "".join(facts), options=SMALLEST, deadline=deadline)
    packed = solver.literal("packed") or 0
    if (atoms := solver.first([packed])) is None:
        return None
    unused = [
        (x, t) for t, xs in enumerate(schedule.slots) for x in xs if [x, t] not in atoms["draw"]
    ]
    literals = filter(None, [packed, *(solver.literal("draw", *slot) for slot in unused)])
    atoms = solver.first([-literal for literal in literals]) or atoms
    at: defaultdict[tuple[str, int], list[int]] = defaultdict(list)
    for predicate in ("forget", "draw", "group"):
        for x, t in sorted(atoms[predicate]):
            at[predicate, t].append(x)

    def members(x: int) -> list[str]:
        return list(dag.named([x] if x in dag.observed else dag.children[x]))

    def draw(x: int, group: Sequence[str]) -> PlanStep:
        return {"draw": dag.names[x] if x in dag.observed else members(x), "group": list(group)}

    steps: list[PlanStep] = []
    for t, routine in enumerate(schedule.routine):
        steps += [draw(x, members(x)) for x in routine]
        steps += [{"forget": members(f)} for f in at["forget", t]]
        steps += [draw(x, dag.named(at["group", t])) for x in at["draw", t]]
    return following(direction, steps)


def following(direction: Direction, steps: list[PlanStep]) -> DirectionAnswer:
    """Return the answer that a plan gives."""
    how = (
        f"Take any classical model of {direction.h_name}. The nodes of {direction.g_name} "
        "reproduce it in these steps. Nodes that draw a variable together use the randomness of "
        "their hidden common cause. They sample it as the model does, given the variables that "
        "they all know by then. A node's value becomes known to its children."
    )
    lines = list(_worded(steps[:_SHOWN]))
    if len(steps) > _SHOWN:
        lines.append("  … (--json gives the rest)")
    return DirectionAnswer(True, SimulationPlan(kind="plan", steps=steps), [how, Lines(lines)])


def _worded(steps: Sequence[PlanStep]) -> Iterator[str]:
    for number, step in enumerate(steps, 1):
        if "forget" in step:
            yield f"  {number}. All forget the hidden cause of {listed(step['forget'])}."
            continue
        x, group = step["draw"], step["group"]
        drawn = spell(x) if isinstance(x, str) else f"the hidden cause of {listed(x)}"
        yield f"  {number}. {listed(group)} {'draws' if len(group) == 1 else 'draw'} {drawn}."
