"""The certificates that refute a table in probabilities, in the user's names.

An *event* is a value of a factor. A *term* is a coefficient and some blocks, each of which is
the position of an event with the copy of each source. Every placement is written out, so the
checker needs to know of no symmetry.
"""

from bisect import bisect_left
from collections.abc import Callable
from fractions import Fraction
from math import floor
from typing import Any, TypedDict

import numpy as np

from gdag.dsl.values import Value
from gdag.reasoner.data.margins import LEVEL
from gdag.reasoner.entropy.comparisons import SidesJson
from gdag.reasoner.linear.branching import Branching, Tree
from gdag.reasoner.linear.factors import Factors, Reading
from gdag.reasoner.linear.network import Network
from gdag.reasoner.linear.polishing import visibility
from gdag.reasoner.linear.relaxation import Relaxation
from gdag.reasoner.linear.verma import Unequal
from gdag.reasoner.linear.writing import RowInequality, Writer, both_ways, divisor, write

TermJson = list[Any]
"""[coefficient, [[event, copies], ...]]"""

_NOISE_STEPS = 10_000


class EventJson(TypedDict):
    """Values of some nodes, given those of their parents and of any context."""

    outcome: dict[str, Value]
    given: dict[str, Value]


class BoundJson(TypedDict):
    """In every classical model, the `left` terms sum to at most `bound` plus the `right` ones."""

    sources: list[list[str]]
    events: list[EventJson]
    left: list[TermJson]
    right: list[TermJson]
    bound: int


class InequalityJson(BoundJson, SidesJson):
    """A bound as people read it, after division by `divisor`, and how the table fares in it."""

    divisor: int
    latex: str
    name: str | None
    legend: str
    likelihood: BoundJson | None


class VariableJson(TypedDict):
    """A node at some values of its parents. Its strategies take the `values` in this order."""

    node: str
    given: dict[str, Value]
    values: list[Value]


class TreeJson(TypedDict):
    """The `side` lists the nodes and settings whose strategies the `tree` weighs."""

    sources: list[list[str]]
    events: list[EventJson]
    side: list[VariableJson]
    tree: Tree


def _sources(network: Network) -> list[list[str]]:
    return [[network.names[v] for v in facet] for facet in network.facets]


def _named(network: Network, at: dict[int, int]) -> dict[str, Value]:
    return {network.names[v]: network.values[v][position] for v, position in at.items()}


def _event(network: Network, reading: Reading) -> EventJson:
    part, at = reading
    outcome = _named(network, {v: at[v] for v in part.nodes})
    given = {name: value for name, value in _named(network, at).items() if name not in outcome}
    return EventJson(outcome=outcome, given=given)


def bound_json(relaxation: Relaxation, inequality: RowInequality) -> BoundJson:
    """Return an inequality with all its placements."""
    network, events = relaxation.scenario.network, dict[int, int]()
    terms = [
        [weight, [[events.setdefault(cell, len(events)), list(copies)] for cell, copies in blocks]]
        for weight, blocks in relaxation.scenario.terms(inequality.coefficients)
    ]
    listed = [_event(network, relaxation.factors.reading(cell)) for cell in events]
    return BoundJson(
        sources=_sources(network), events=listed, left=terms, right=[], bound=inequality.bound
    )


def inequality_json(
    relaxation: Relaxation,
    inequality: RowInequality,
    likelihood: tuple[RowInequality, float] | None = None,
) -> InequalityJson:
    """Return an inequality that the table breaks as it is written, and how surely it does."""
    scenario, (coefficients, bound, _) = relaxation.scenario, inequality
    unit, written = (
        divisor(scenario, inequality),
        write(scenario, inequality, relaxation.factors.reading),
    )
    lhs = float(relaxation.value(coefficients) / unit)
    violated, margin, p = relaxation.refutes(inequality), 0.0, None
    if likelihood:
        violated, p = likelihood[1] <= LEVEL, likelihood[1]
    elif not relaxation.factors.exact:
        margin = lhs - relaxation.least(coefficients) / unit
        if relaxation.marginal.table.kind == "sample":
            p = _p_value(lambda level: relaxation.least(coefficients, level) > bound)
    noise = max(0, floor((1 - visibility(relaxation, inequality)) * _NOISE_STEPS - 1e-4))
    while noise and relaxation.value(coefficients, Fraction(noise, _NOISE_STEPS)) <= bound:
        noise //= 2  # Floating point missed a root.
    return InequalityJson(
        **bound_json(relaxation, inequality),
        divisor=unit,
        inequality=written.text,
        latex=written.latex,
        name=written.name,
        legend=written.legend,
        lhs=lhs,
        rhs=bound / unit,
        violated=violated or None,
        margin=margin,
        p=p,
        noise=noise / _NOISE_STEPS if violated else None,
        likelihood=bound_json(relaxation, likelihood[0]) if likelihood else None,
    )


def _p_value(refutes: Callable[[float], bool]) -> float:
    """Return the least power of ten, down to 1e-100, at whose level a sample refutes."""
    levels = [float(f"1e-{k}") for k in range(101)]
    return levels[bisect_left(levels, True, 1, key=lambda level: not refutes(level)) - 1]


def equality_json(factors: Factors, case: Unequal) -> InequalityJson:
    """Return a Verma constraint that the table breaks. Its certificate needs only one direction."""
    network, (cell, greater, lesser) = factors.network, case
    first, second = factors.reading(cell, greater), factors.reading(cell, lesser)
    k = factors.parts.index(first.part)
    row = cell - factors.starts[k]

    def formula(writer: Writer) -> str:
        return f"{writer.factor(*first)} = {writer.factor(*second)}"

    def gap(level: float) -> float:
        low, high = factors.possible_at(level)[k]
        return float(low[row, greater] - high[row, lesser])

    lhs, rhs = (
        float(factors.written[k].low[row, greater]),
        float(factors.written[k].high[row, lesser]),
    )
    text, latex = both_ways(network, formula)
    copies = [0] * len(network.facets)
    return InequalityJson(
        sources=_sources(network),
        events=[_event(network, first), _event(network, second)],
        left=[[1, [[0, copies]]]],
        right=[[1, [[1, copies]]]],
        bound=0,
        divisor=1,
        inequality=text,
        latex=latex,
        name="Verma",
        legend="",
        lhs=lhs,
        rhs=rhs,
        violated=True,
        margin=0.0 if factors.exact else lhs - rhs - gap(LEVEL),
        p=_p_value(lambda level: gap(level) > 0)
        if factors.marginal.table.kind == "sample"
        else None,
        noise=1 - 1 / _NOISE_STEPS,
        likelihood=None,
    )


def tree_json(branching: Branching, tree: Tree) -> TreeJson:
    """Return the outcome of branch and bound."""
    relaxation, network = branching.relaxation, branching.relaxation.scenario.network
    cells = relaxation.scenario.monomials[:, 0].tolist()
    side = []
    for v, setting, _ in branching.side:
        values = map(int, np.unravel_index(setting, network.shape(network.parents[v])))
        at = dict(zip(network.parents[v], values, strict=True))
        given, shown = _named(network, at), list(network.values[v])
        side.append(VariableJson(node=network.names[v], given=given, values=shown))
    events = [_event(network, relaxation.factors.reading(cell)) for cell in cells]
    return TreeJson(sources=_sources(network), events=events, side=side, tree=tree)
