"""A strategy as NumPy arrays, for a simulator."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from gdag.dsl.values import Value
from gdag.reasoner.quantum.certificate import Behaviour, GapCertificate
from gdag.reasoner.quantum.table import outputs

_Array = NDArray[np.float64]
_Values = tuple[Value, ...]


@dataclass(frozen=True, eq=False)
class QuantumNode:
    """What one observed node does.

    `measurements[read][shown]` is the projector on `qubits` with which the node, having read
    these values of the variables in `reads`, shows those values of the variables in `shows`.
    Its value in the distribution is the position of `shown` in `outputs`.
    """

    qubits: tuple[int, ...]
    reads: tuple[str, ...]
    shows: tuple[str, ...]
    measurements: Mapping[_Values, Mapping[_Values, _Array]]
    outputs: tuple[_Values, ...]


@dataclass(frozen=True, eq=False)
class QuantumStrategy:
    """One copy of a strategy. The observed nodes that are not in `nodes` are constant.

    `state` is a unit vector in which qubit 0 is the most significant. Qubits 2i and 2i + 1 are
    a pair. `tokens` has the law of each classical value that a source draws.
    """

    state: _Array
    tokens: Mapping[str, Mapping[Value, Fraction]]
    nodes: Mapping[str, QuantumNode]
    copies: int

    @classmethod
    def of(cls, certificate: GapCertificate) -> "QuantumStrategy":
        """Convert a certificate's strategy."""
        holders = [name for pair in certificate["pairs"] for name in pair["to"]]
        state = np.ones(1)
        for _ in certificate["pairs"]:
            state = np.outer(state, [1, 0, 0, 1]).ravel() / np.sqrt(2)
        tokens = certificate["tokens"].items()
        nodes = certificate["nodes"].items()
        return cls(
            state,
            {name: {value: Fraction(p) for value, p in token["law"]} for name, token in tokens},
            {name: _node(node, [holder == name for holder in holders]) for name, node in nodes},
            certificate["copies"],
        )


def _node(node: Behaviour, holds: list[bool]) -> QuantumNode:
    def array(matrix: list[list[str]]) -> _Array:
        return np.array([[float(Fraction(entry)) for entry in row] for row in matrix])

    return QuantumNode(
        tuple(qubit for qubit, held in enumerate(holds) if held),
        tuple(variable for _, variable in node["reads"]),
        tuple(node["shows"]),
        {tuple(read): {tuple(s): array(m) for s, m in case} for read, case in node["cases"]},
        tuple(outputs(node)),
    )
