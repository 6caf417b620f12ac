"""QuTiP runs the strategies, from the arrays that users get."""

from collections import Counter
from graphlib import TopologicalSorter
from itertools import product
from math import prod

import pytest

import gdag
from helpers.gaps import EXAMPLES, strategy_for

qutip = pytest.importorskip("qutip")


def simulate(result):
    strategy, written = result.strategy, result.certificate["nodes"]
    count = 2 * len(result.certificate["pairs"])
    state = qutip.Qobj(strategy.state, dims=[[2] * count, [1] * count])
    assert state == qutip.tensor([qutip.bell_state("00")] * (count // 2))
    givers = {name: [giver for giver, _ in node["reads"]] for name, node in written.items()}
    parents = {name: [g for g in givers[name] if isinstance(g, str)] for name in written}
    table = Counter()
    for draw in product(*(law.items() for law in strategy.tokens.values())):
        tokens = {token: value for token, (value, _) in zip(strategy.tokens, draw, strict=True)}
        runs = [({}, state)]
        for name in TopologicalSorter(parents).static_order():
            runs = [
                later
                for run in runs
                for later in measure(strategy, name, givers[name], tokens, *run)
            ]
        for shown, ket in runs:
            row = tuple(strategy.nodes[v].outputs.index(shown[v]) for v in result.graph.observed)
            table[row] += float(prod(p for _, p in draw)) * ket.norm() ** 2
    return {row: p for row, p in table.items() if p > 1e-14}


def measure(strategy, name, givers, tokens, shown, ket):
    node = strategy.nodes[name]
    read = tuple(
        shown[giver][strategy.nodes[giver].shows.index(w)] if isinstance(giver, str) else tokens[w]
        for giver, w in zip(givers, node.reads, strict=True)
    )
    for output, matrix in node.measurements[read].items():
        after = ket * matrix[0, 0]
        if node.qubits:
            projector = qutip.Qobj(matrix, dims=[[2] * len(node.qubits)] * 2)
            after = qutip.expand_operator(projector, ket.dims[0], list(node.qubits)) * ket
        yield shown | {name: output}, after


@pytest.mark.parametrize(("rule", "text"), EXAMPLES)
def test_qutip_gets_the_same_table(rule, text):
    result = strategy_for(rule, text)
    exact = result.distribution.probabilities
    assert simulate(result) == pytest.approx({row: float(p) for row, p in exact.items()})


@pytest.mark.parametrize(("rule", "text"), EXAMPLES)
def test_the_table_has_the_graphs_independences(rule, text):
    result = strategy_for(rule, text)
    for statement in gdag.independencies(result.graph).to_json()["independencies"]:
        assert result.distribution.independent(statement["x"], statement["y"], statement["given"])
