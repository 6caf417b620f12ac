"""The three-outcome certificate: for each outcome, where the other two differ."""

from collections.abc import Iterator

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.names import in_order, listed
from gdag.reasoner.core.result import Json
from gdag.reasoner.criteria.evidence import (
    Evidence,
    witness_table,
)
from gdag.reasoner.display.blocks import Block, Highlight


def certify(dag: GDAG, evidence: Evidence, deadline: Deadline) -> Json:
    sets = [evidence["differ", i] for i in (1, 2, 3)]
    everywhere = set(sets[0]).intersection(*sets)
    live = set(sets[0]).union(*sets)
    rows = [{v: i if v in everywhere else int(v not in sets[i]) for v in live} for i in range(3)]
    return {"sets": sets, "witness": witness_table(dag, rows)}


def explain(certificate: Json) -> Iterator[Block]:
    first, second, third = ("{" + listed(names, ", ") + "}" for names in certificate["sets"])
    yield (
        f"The witness's three outcomes differ, pair by pair, on {first}, {second} and {third}, "
        "and they obey the graph's independences. Changing one source can move between two "
        "outcomes only if it reaches all the nodes where they differ, and no source does that "
        "for two pairs. Mixing the settings behind the three outcomes would then give a fourth."
    )


def highlight(certificate: Json) -> Highlight:
    return Highlight(in_order(name for names in certificate["sets"] for name in names))
