"""Decide exactly whether a table has the observed independences of a graph.

>>> from gdag import parse
>>> copies = {(0, 0): 1, (1, 1): 1}
>>> in_i(parse("A <-> B").dag, copies), in_i(parse("A; B").dag, copies)
(True, False)
"""

from collections.abc import Collection, Hashable, Mapping, Sequence
from fractions import Fraction
from math import lcm
from operator import itemgetter
from typing import TypeVar

from gdag.asp.rules import program
from gdag.asp.solver import Solver
from gdag.deadline import NEVER, Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.facts import numbered_facts

Row = TypeVar("Row", bound=Sequence[Hashable])

LocalStatement = tuple[list[int], list[int], list[int]]
"""The nodes x, y and given of an independence."""


def in_i(dag: GDAG, weights: Mapping[Row, Fraction | int], deadline: Deadline = NEVER) -> bool:
    """Return whether a table is in I. A row has a value for each observed node, in order."""
    scale = lcm(*(weight.denominator for weight in weights.values()))
    whole = {row: int(weight * scale) for row, weight in weights.items() if weight}
    varying = [v for v, column in enumerate(zip(*whole, strict=True)) if len(set(column)) > 1]
    for statement in local_statements(dag, varying, deadline):
        deadline.check()
        if not holds(whole, statement):
            return False
    return True


def local_statements(
    dag: GDAG, varying: Collection[int], deadline: Deadline = NEVER
) -> list[LocalStatement]:
    """Return a few independences that imply the rest, if the other nodes are constant."""
    facts = [f"varies({v},{i})." for i, v in enumerate(dag.order) if v in varying]
    rules = program("queries/local_markov")
    solver = Solver(rules, numbered_facts(dag), *facts, options=["--project"], deadline=deadline)
    return [
        (atoms["last"][0], [v for (v,) in atoms["apart"]], [v for (v,) in atoms["given"]])
        for atoms in solver.models()
    ]


def holds(weights: Mapping[Row, int], statement: LocalStatement) -> bool:
    """Return whether P(x, y, z) P(z) = P(x, z) P(y, z) wherever the table has a row."""
    x, y, z = statement
    sums = (totals(weights, nodes) for nodes in (x + y + z, z, x + z, y + z))
    return all(a * b == c * d for a, b, c, d in zip(*sums, strict=True))


def totals(weights: Mapping[Row, int], nodes: Sequence[int]) -> list[int]:
    """Return, for each row, the weight of the rows that agree with it on some nodes."""
    keys = list(map(itemgetter(*nodes), weights)) if nodes else [()] * len(weights)
    sums = dict.fromkeys(keys, 0)
    for key, weight in zip(keys, weights.values(), strict=True):
        sums[key] += weight
    return [sums[key] for key in keys]
