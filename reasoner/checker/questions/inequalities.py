"""Confirm that each inequality in an answer of `inequalities` holds."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from gdag.deadline import Deadline
from gdag.reasoner.checker.causal import CausalGraph
from gdag.reasoner.checker.entropies import read_statement, require_proofs
from gdag.reasoner.checker.reading import field, items, require


def confirm(answer: Mapping[str, Any], deadline: Deadline) -> str:
    graph = CausalGraph.from_json(field(answer, "graph", dict), deadline)
    listed = items(answer, "inequalities", dict)
    proofs = field(field(answer, "certificate", dict), "proofs", list)
    require(len(proofs) == len(listed), "each inequality needs one proof")
    for entry, proof in zip(listed, proofs, strict=True):
        require_proofs(graph, read_statement(graph, field(entry, "inequality", str)), [proof])
    if "classes" in answer:
        _require_classes(listed, items(answer, "classes", dict))
    for text in items(answer, "equations", str):
        step = {"term": text.removesuffix(" = 0"), "reason": "independence"}
        both_ways = [[step | {"weight": weight}] for weight in ("-1", "1")]
        require_proofs(graph, read_statement(graph, text), both_ways)
    return (
        f"all {len(listed)} inequalities hold in every classical model of the graph "
        "(its marks and classes, and that it is complete and minimal, have no certificate)"
    )


def _require_classes(listed: list[dict[str, Any]], classes: list[dict[str, Any]]) -> None:
    """Require that the classes show nothing but the listed inequalities."""
    members = defaultdict(list)
    for entry in listed:
        members[field(entry, "class", int)].append(entry)
    require(members.keys() == set(range(len(classes))), "each inequality needs one of the classes")
    for k, shown in enumerate(classes):
        require(field(shown, "size", int) == len(members[k]), "a class has another size")
        for key, kind in (("inequality", str), ("causal", bool)):
            same = field(shown, key, kind) == members[k][0].get(key)
            require(same, "a class is not shown by its first inequality")
