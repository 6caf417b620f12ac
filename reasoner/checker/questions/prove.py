"""Confirm an answer of `prove`."""

from collections.abc import Mapping
from typing import Any

from gdag.deadline import Deadline
from gdag.reasoner.checker.causal import CausalGraph
from gdag.reasoner.checker.entropies import read_statement, require_proofs
from gdag.reasoner.checker.reading import field, require


def confirm(answer: Mapping[str, Any], deadline: Deadline) -> str:
    require(answer.get("proved") is True, "the answer does not say that anything was proved")
    graph = CausalGraph.from_json(field(answer, "graph", dict), deadline)
    text = field(answer, "inequality", str)
    proofs = field(field(answer, "certificate", dict), "proofs", list)
    require_proofs(graph, read_statement(graph, text), proofs)
    return f"{text} holds in every classical model of the graph"
