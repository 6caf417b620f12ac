"""What a criterion's model says, on its way to becoming a certificate."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from gdag.dsl.dag import GDAG
from gdag.dsl.names import spell
from gdag.reasoner.display.blocks import Lines
from gdag.reasoner.supports.problem import WitnessTable as WitnessTable

SHOWN = 20

Evidence = defaultdict[Any, list[Any]]
"""The atoms `evidence(Key, Nodes)`, by key.

A key is a word, or for a term such as `shows(1,2)` the tuple `("shows", 1, 2)`. Each value
is a node's name or a list of names.
"""


def varying_nodes(witness: WitnessTable) -> list[str]:
    """Return the nodes that take more than one value."""
    columns = zip(witness["nodes"], zip(*witness["rows"], strict=True), strict=True)
    return [name for name, column in columns if len(set(column)) > 1]


def constant_nodes(witness: WitnessTable) -> list[str]:
    """Return the nodes that take one value."""
    varying = set(varying_nodes(witness))
    return [name for name in witness["nodes"] if name not in varying]


def witness_table(
    dag: GDAG, rows: Sequence[Mapping[str, int]], weights: Sequence[int] = ()
) -> WitnessTable:
    """Return a distribution as certificates hold it.

    Nodes that a row leaves out are 0. The rows are equally likely unless there are weights.
    """
    names = dag.names[: dag.n_observed]
    merged: defaultdict[tuple[int, ...], int] = defaultdict(int)
    for row, weight in zip(rows, weights or [1] * len(rows), strict=True):
        merged[tuple(row.get(name, 0) for name in names)] += weight
    total, outcomes = sum(merged.values()), sorted(merged)
    return {
        "nodes": list(names),
        "rows": [list(outcome) for outcome in outcomes],
        "p": [str(Fraction(merged[outcome], total)) for outcome in outcomes],
    }


def derived_witness(dag: GDAG, evidence: Evidence) -> WitnessTable | None:
    """Return the distribution that a rule wrote as `evidence(outcome(Row, Value), Node)`."""
    rows: defaultdict[object, dict[str, int]] = defaultdict(dict)
    for key, names in evidence.items():
        match key:
            case ("outcome", row, int(value)):
                rows[row].update(dict.fromkeys(names, value))
    return witness_table(dag, list(rows.values())) if rows else None


def shared_bit(dag: GDAG, names: Sequence[str]) -> WitnessTable:
    """Return the witness in which these nodes equal one fair bit."""
    return witness_table(dag, [{}, dict.fromkeys(names, 1)])


def one(evidence: Evidence, key: str) -> Any:
    """Return a key's only value, or else None, which the checker will reject."""
    return evidence[key][0] if len(evidence[key]) == 1 else None


def some(names: Sequence[str], separator: str) -> str:
    """Return the first few names, with a mark if there are more."""
    shown = separator.join(map(spell, names[:SHOWN]))
    return f"{shown}{separator}…" if len(names) > SHOWN else shown


def edge_list(edges: Sequence[Sequence[str]]) -> Lines:
    """Return the edges of a certificate's DAG, one line for each parent."""
    children: dict[str, list[str]] = {}
    for a, b in edges:
        children.setdefault(spell(a), []).append(b)
    lines = [
        f"  {a} -> {spell(group[0]) if len(group) == 1 else '{' + some(group, ' ') + '}'}"
        for a, group in children.items()
    ]
    if len(lines) > SHOWN:
        lines[SHOWN:] = ["  … (--json gives the rest)"]
    return Lines(lines or ["  (no edges)"])
