"""Test a distribution against the observed independences of a graph."""

from typing import NamedTuple

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.spec import Independence
from gdag.reasoner.checker import dependence
from gdag.reasoner.checker.observations import LEVEL, Observations
from gdag.reasoner.core.nodes import singletons
from gdag.reasoner.entropy.markov import Triple, generators, observed_independences

MAX_FAILURES = 10


class Failure(NamedTuple):
    """An independence of the graph that the distribution breaks. A sample's has a p-value."""

    statement: Independence
    p: float | None = None


class Membership(NamedTuple):
    """`in_i` is None if no independence fails by more than rounding or sampling allows.

    `p` is a sample's least p-value, corrected for the number of tests.
    """

    in_i: bool | None = None
    failed: tuple[Failure, ...] = ()
    p: float | None = None


def membership(dag: GDAG, data: Observations, deadline: Deadline) -> Membership:
    """Return whether a table is in I, and the simplest independences that it breaks."""
    wholes = generators(observed_independences(dag, deadline))
    parts = {(min(x, y), max(x, y), z) for x, ys, z in wholes for y in (ys, *singletons(ys))}
    family = sorted(parts, key=lambda triple: (sum(triple).bit_count(), triple))
    if not family or (not data.sample and all(dependence.holds(data, s) for s in family)):
        return Membership(True)
    tests = dependence.cell_tests(data, family)
    chances = {statement: dependence.chance(data, statement, tests) for statement in family}
    broken = [statement for statement, p in chances.items() if p <= LEVEL]
    # A statement about a set is news only if it holds of each member.
    broken = [s for s in broken if (s[0] | s[1]).bit_count() == 2] or broken
    failed = tuple(
        Failure(_named(dag, statement), chances[statement] if data.sample else None)
        for statement in broken[:MAX_FAILURES]
    )
    least = min(chances.values()) if data.sample else None
    return Membership(False if failed else None, failed, least)


def _named(dag: GDAG, triple: Triple) -> Independence:
    x, y, given = (dag.named(one.bit_length() - 1 for one in singletons(s)) for s in triple)
    return Independence(y, x, given) if len(y) < len(x) else Independence(x, y, given)
