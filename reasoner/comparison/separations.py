"""Refute a simulation by nodes that G keeps apart and H does not."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, NotRequired, TypedDict

from gdag.asp.rules import program
from gdag.asp.solver import Solver, derive
from gdag.deadline import Deadline
from gdag.dsl.names import listed
from gdag.reasoner.comparison.direction import SMALLEST, Direction, DirectionAnswer
from gdag.reasoner.comparison.parities import Parities, ParityModel, along_open_walk
from gdag.reasoner.supports.problem import WitnessTable


class BrokenSeparation(TypedDict):
    """G separates x from y once some nodes are deleted, and a model of H makes them dependent."""

    kind: Literal["separation"]
    x: str
    y: str
    given: list[str]
    deleted: list[str]
    model: ParityModel
    distribution: NotRequired[WitnessTable]


class SharedBit(TypedDict):
    """H makes these nodes equal to one coin, and no source of G reaches them all."""

    kind: Literal["agreement"]
    nodes: list[str]
    model: ParityModel
    distribution: NotRequired[WitnessTable]


class Differences(NamedTuple):
    """Pairs that only H joins, and statements `(x, y, given)` that only G implies."""

    pairs: list[tuple[int, int]]
    statements: list[tuple[int, int, list[int]]]


def differences(direction: Direction, deadline: Deadline) -> tuple[Differences, Differences]:
    """Return what quickly tells against this direction, and against its reverse.

    If the graphs have different independences then one of the two has a statement.
    """
    atoms = derive(program("comparison/independences"), direction.side_by_side(), deadline=deadline)
    n, found = len(direction.names), (Differences([], []), Differences([], []))
    for x, y in sorted(atoms["only_here"]):
        found[x < n].pairs.append((x % n, y % n))
    given: dict[tuple[int, int], list[int]] = {(x, y): [] for x, y in sorted(atoms["differs"])}
    for x, y, z in sorted(atoms["separator"]):
        given[x, y].append(z % n)
    for x, y in sorted(given, key=lambda pair: len(given[pair])):
        found[x >= n].statements.append((x % n, y % n, given[x, y]))
    return found


def by_difference(direction: Direction, found: Differences) -> DirectionAnswer | None:
    """Refute by one of the differences, if there is one."""
    if found.statements:
        return _broken(direction, *found.statements[0], ())
    return _agreeing(direction, found.pairs[0]) if found.pairs else None


def by_separation(direction: Direction, deadline: Deadline) -> DirectionAnswer | None:
    """Refute by any d-separation or e-separation that only G has."""
    texts = program("comparison/separation"), direction.side_by_side()
    atoms = Solver(*texts, options=SMALLEST, deadline=deadline).first()
    if atoms is None:
        return None
    (x, y), given, deleted = (sorted(v for (v,) in atoms[key]) for key in ("end", "held", "gone"))
    return _broken(direction, x, y, given, deleted)


def by_agreement(direction: Direction, deadline: Deadline) -> DirectionAnswer | None:
    """Refute by nodes that only H can correlate perfectly."""
    texts = program("comparison/agreement"), direction.side_by_side()
    atoms = Solver(*texts, options=SMALLEST, deadline=deadline).first()
    if atoms is None:
        return None
    return _agreeing(direction, sorted(v - len(direction.names) for (v,) in atoms["agrees"]))


def _agreeing(direction: Direction, nodes: Sequence[int]) -> DirectionAnswer:
    inside = set(nodes)
    parent = {v: u for u, v in direction.h.arrows if u in inside and v in inside}
    parities = Parities(
        direction.names, [sorted(inside - parent.keys())], [(u, v) for v, u in parent.items()]
    )
    named = [direction.names[v] for v in nodes]
    certificate = SharedBit(kind="agreement", nodes=named, model=parities.model())
    if table := parities.distribution():
        certificate["distribution"] = table
    why = (
        f"So {listed(named)} agree on a random bit. In {direction.g_name} they cannot: once the "
        "constant nodes are deleted, no node or hidden cause is an ancestor of them all."
    )
    return DirectionAnswer(False, certificate, [*parities.blocks(direction.h_name), why])


def _broken(
    direction: Direction, x: int, y: int, given: Sequence[int], deleted: Sequence[int]
) -> DirectionAnswer:
    names = direction.names
    parities = along_open_walk(direction.h, x, y, set(given), set(deleted))
    held, gone = [names[v] for v in given], [names[v] for v in deleted]
    certificate = BrokenSeparation(
        kind="separation", x=names[x], y=names[y], given=held, deleted=gone, model=parities.model()
    )
    if table := parities.distribution():
        certificate["distribution"] = table
    condition = f" given {listed(held)}" if held else ""
    proviso = f"with {listed(gone)} held constant, " if gone else ""
    why = (
        f"So {listed([names[x], names[y]])} are dependent{condition}. In {direction.g_name} they "
        f"cannot be: {proviso}they are d-separated{condition}."
    )
    return DirectionAnswer(False, certificate, [*parities.blocks(direction.h_name), why])
