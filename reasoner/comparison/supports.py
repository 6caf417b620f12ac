"""Refute a simulation by a support that H produces and G does not (Fraser 2020)."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import Literal, TypedDict

from gdag.deadline import Deadline
from gdag.errors import Undecided
from gdag.reasoner.comparison.direction import (
    Direction,
    DirectionAnswer,
    distribution_table,
    parts,
    with_constants,
)
from gdag.reasoner.data.weights import Outcome
from gdag.reasoner.display.blocks import Block
from gdag.reasoner.supports.model import ResponseTables
from gdag.reasoner.supports.problem import OutcomeTable, Problem, WitnessTable
from gdag.reasoner.supports.result import conflict_blocks, model_blocks
from gdag.reasoner.supports.worlds import Conflict, conflict_of, decide


class SeparatingSupport(TypedDict):
    """A distribution on some nodes, its model in H, and outcomes of it that conflict in G."""

    kind: Literal["support"]
    distribution: WitnessTable
    model: ResponseTables
    conflict: OutcomeTable


def by_stored_table(direction: Direction, deadline: Deadline) -> DirectionAnswer | None:
    """Refute by a stored support on up to four nodes, while the others stay constant."""
    from gdag.reasoner.comparison.tables import NODES, separating

    stop: Undecided | None = None
    for part in parts(direction, NODES, deadline):
        for rows in separating(part.g, part.h):
            try:
                if found := by_support(part, rows, deadline.within(deadline.remaining / 2)):
                    return with_constants(direction, part, found)
            except Undecided as undecided:
                deadline.check()
                stop = undecided
    if stop:
        raise stop
    return None


def by_support(
    direction: Direction, rows: Sequence[Outcome], deadline: Deadline
) -> DirectionAnswer | None:
    """Refute by this support, if H produces it and G does not."""
    in_g, in_h = (Problem(graph.dag, graph, rows, deadline) for graph in (direction.g, direction.h))
    conflict = conflict_of(in_g, deadline)
    if conflict is None or isinstance(found := decide(in_h, deadline), Conflict):
        return None
    model = found.to_json(range(len(rows)))
    weights = _probabilities(model, direction.names, deadline)
    table = in_h.table(range(len(rows)))
    distribution = WitnessTable(**table, p=[str(weights[row]) for row in rows])
    argument: list[Block] = [
        f"This distribution has a classical model in {direction.h_name}:",
        distribution_table(distribution),
        "In the model, a hidden cause's values are equally likely, and so are a node's choices.",
        *model_blocks(model, direction.h_causes),
        f"It has none in {direction.g_name}, and nor has any distribution with the same outcomes.",
        *conflict_blocks(direction.g, rows, list(map(tuple, conflict["rows"]))),
    ]
    certificate = SeparatingSupport(
        kind="support", distribution=distribution, model=model, conflict=conflict
    )
    return DirectionAnswer(False, certificate, argument)


def _probabilities(
    model: ResponseTables, names: Sequence[str], deadline: Deadline
) -> dict[Outcome, Fraction]:
    """Run a model whose responses are listed with parents first, with all choices uniform."""
    tables = [{(*a, *b): c for a, b, c in response["table"]} for response in model["responses"]]
    runs = Counter[tuple[Outcome, int]]()
    for world in product(*map(range, model["sources"])):
        deadline.check()
        branches: list[tuple[dict[str, int | str], int]] = [({}, prod(model["sources"]))]
        for response, table in zip(model["responses"], tables, strict=True):
            seen, grown = [world[s] for s in response["sources"]], []
            for shown, odds in branches:
                values = table[*(shown[u] for u in response["parents"]), *seen]
                grown += [(shown | {response["node"]: a}, odds * len(values)) for a in values]
            branches = grown
        runs.update((tuple(shown[v] for v in names), odds) for shown, odds in branches)
    weights: dict[Outcome, Fraction] = {}
    for (outcome, odds), count in runs.items():
        weights[outcome] = weights.get(outcome, 0) + Fraction(count, odds)
    return weights
