"""The three-outcome certificate: for each outcome, where the other two differ."""

from collections.abc import Iterator
from typing import TypedDict

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.names import in_order, listed
from gdag.reasoner.criteria.evidence import Evidence, WitnessTable, witness_table
from gdag.reasoner.criteria.kind import Kind
from gdag.reasoner.display.blocks import Block, Highlight


class ThreeOutcomes(TypedDict):
    sets: list[list[str]]
    witness: WitnessTable


def certify(dag: GDAG, evidence: Evidence, deadline: Deadline) -> ThreeOutcomes:
    sets = [evidence["differ", i] for i in (1, 2, 3)]
    everywhere = set(sets[0]).intersection(*sets)
    live = set(sets[0]).union(*sets)
    rows = [{v: i if v in everywhere else int(v not in sets[i]) for v in live} for i in range(3)]
    return {"sets": sets, "witness": witness_table(dag, rows)}


def explain(body: ThreeOutcomes) -> Iterator[Block]:
    first, second, third = ("{" + listed(names, ", ") + "}" for names in body["sets"])
    yield (
        f"The witness's three outcomes differ, pair by pair, on {first}, {second} and {third}, "
        "and they obey the graph's independences. Changing one source can move between two "
        "outcomes only if it reaches all the nodes where they differ, and no source does that "
        "for two pairs. Mixing the settings behind the three outcomes would then give a fourth."
    )


def highlight(body: ThreeOutcomes) -> Highlight:
    return Highlight(in_order(name for names in body["sets"] for name in names))


KIND = Kind("interesting", explain, highlight, certify)
