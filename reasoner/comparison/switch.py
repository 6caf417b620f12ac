"""Refute a simulation by the switch distribution of `asp/criteria/switch.lp`."""

from typing import Literal, TypedDict

from gdag.asp.rules import program
from gdag.asp.solver import Solver
from gdag.deadline import Deadline
from gdag.dsl.facts import numbered_facts
from gdag.dsl.names import listed
from gdag.reasoner.comparison.direction import (
    SMALLEST,
    Direction,
    DirectionAnswer,
    other_facts,
    parts,
)
from gdag.reasoner.criteria.apply import SHOW_EVIDENCE, constants, named_evidence
from gdag.reasoner.criteria.kinds import switch

# Two modes and two pairs come first, since their distribution has only six outcomes.
_ATTEMPTS = ({"modes": 2, "pairs": 2}, {"modes": 2, "pairs": 99}, {"modes": 3, "pairs": 99})
_FEW_NODES = 4


class SwitchInH(TypedDict):
    """The distribution, and the nodes of H that read the mode, and the value in each mode."""

    kind: Literal["switch"]
    switch: switch.Switch
    mode_source: list[str]
    value_sources: list[list[str]]


def by_local_switch(direction: Direction, deadline: Deadline) -> DirectionAnswer | None:
    """Refute by a switch distribution on a few nodes, which H produces and G cannot."""
    tried = parts(direction, _FEW_NODES, deadline)
    return next(filter(None, (_switched(direction, part, deadline) for part in tried)), None)


def by_switch(direction: Direction, deadline: Deadline) -> DirectionAnswer | None:
    """Refute by a switch distribution on more nodes than `by_local_switch` tries."""
    return _switched(direction, direction, deadline) if len(direction.names) > _FEW_NODES else None


def _switched(direction: Direction, part: Direction, deadline: Deadline) -> DirectionAnswer | None:
    dag = direction.g.dag
    texts = program("comparison/switch"), numbered_facts(part.g.dag), other_facts(part.h)
    for attempt in _ATTEMPTS:
        options = [*SMALLEST, *constants(attempt)]
        atoms = Solver(*texts, SHOW_EVIDENCE, options=options, deadline=deadline).first()
        if atoms is None:
            continue
        evidence = named_evidence(part.names, atoms)
        body, mode = switch.certify(dag, evidence, deadline), evidence["mode_source"]
        values = [evidence["value_source", m] for m in range(attempt["modes"])]
        if all(nodes == values[0] for nodes in values):
            where = f"put x in {_source(values[0])}"
        else:
            each = "; ".join(f"for mode {m} in {_source(nodes)}" for m, nodes in enumerate(values))
            where = f"put an independent value {each}; and let x be the one that the mode selects"
        model = (
            f"In {direction.h_name}, put the mode in {_source(mode)}, and {where}. Each node "
            "reads what it shows there, or copies it from a parent."
        )
        why = f"In {direction.g_name} there is no such model. {switch.obstacle(body)}"
        certificate = SwitchInH(kind="switch", switch=body, mode_source=mode, value_sources=values)
        credit = "This argument is new in gdag and has not been peer reviewed."
        return DirectionAnswer(
            False, certificate, [*switch.distribution(body), model, f"{why} {credit}"]
        )
    return None


def _source(nodes: list[str]) -> str:
    return f"the {'noise' if len(nodes) == 1 else 'hidden cause'} of {listed(nodes)}"
