"""The distribution that a strategy produces.

The pairs form a chain and the projectors are real, so a run's probability is a product of small
matrices along the chain. The checker works on the whole state vector instead.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod

from gdag.deadline import Deadline
from gdag.dsl.dag import topological_order
from gdag.dsl.values import Value
from gdag.reasoner.criteria.evidence import WitnessTable
from gdag.reasoner.quantum.certificate import Behaviour, GapCertificate

_Matrix = tuple[tuple[str, ...], ...]
_Step = tuple[Mapping[str, Value], int, _Matrix]


def outputs(node: Behaviour) -> list[tuple[Value, ...]]:
    """Return a node's outputs. In the distribution, its value is a position in this list."""
    return list(dict.fromkeys(tuple(shown) for _, case in node["cases"] for shown, _ in case))


def strategy_table(
    certificate: GapCertificate, observed: Sequence[str], deadline: Deadline
) -> WitnessTable:
    """Return the distribution of one copy. The nodes that the strategy leaves out are 0."""
    nodes, tokens, pairs = certificate["nodes"], certificate["tokens"], certificate["pairs"]
    link = [pairs[0]["to"][0], *(pair["to"][1] for pair in pairs)]
    steps = {name: _steps(node) for name, node in nodes.items()}
    order = _parents_first(nodes)
    chances: defaultdict[tuple[int, ...], Fraction] = defaultdict(Fraction)
    for draw in product(*(token["law"] for token in tokens.values())):
        deadline.check()
        drawn = {token: value for token, (value, _) in zip(tokens, draw, strict=True)}
        runs: list[dict[str, _Step]] = [{}]
        for name in order:
            runs = [
                run | {name: step}
                for run in runs
                for step in steps[name].get(_read(nodes[name], drawn, run), ())
            ]
        weight = prod(Fraction(p) for _, p in draw)
        for run in runs:
            if chance := _chain(*(run[name][2] for name in link)):
                row = tuple(run[name][1] if name in run else 0 for name in observed)
                chances[row] += weight * chance
    rows = sorted(chances)
    return {
        "nodes": list(observed),
        "rows": [list(row) for row in rows],
        "p": [str(chances[row]) for row in rows],
    }


def _steps(node: Behaviour) -> dict[tuple[Value, ...], list[_Step]]:
    """Return, for the values read, each outcome's variables, its number and its projector."""
    numbers = {output: number for number, output in enumerate(outputs(node))}
    return {
        tuple(read): [
            (dict(zip(node["shows"], shown, strict=True)), numbers[*shown], tuple(map(tuple, m)))
            for shown, m in case
        ]
        for read, case in node["cases"]
    }


def _read(
    node: Behaviour, drawn: Mapping[str, Value], run: Mapping[str, _Step]
) -> tuple[Value, ...]:
    return tuple((run[g][0] if isinstance(g, str) else drawn)[w] for g, w in node["reads"])


def _parents_first(nodes: Mapping[str, Behaviour]) -> list[str]:
    names = list(nodes)
    edges = [
        (names.index(giver), v)
        for v, node in enumerate(nodes.values())
        for giver, _ in node["reads"]
        if isinstance(giver, str)
    ]
    return [names[v] for v in topological_order(len(names), edges)]


@cache
def _chain(first: _Matrix, *others: _Matrix) -> Fraction:
    """Return the probability of these projectors, from Alice's to Bob's."""
    cells = list(product((0, 1), repeat=2))
    # A pair hands half of the operator on one qubit to the other, as its state.
    state = {(i, j): Fraction(first[i][j]) / 2 for i, j in cells}
    for test in others[:-1]:
        state = {
            (k, m): sum(state[i, j] * Fraction(test[2 * i + k][2 * j + m]) for i, j in cells)
            / Fraction(2)
            for k, m in cells
        }
    return sum((state[i, j] * Fraction(others[-1][i][j]) for i, j in cells), Fraction(0))
