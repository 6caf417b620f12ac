"""The switch certificate: what each node shows in each mode."""

from collections.abc import Iterator
from typing import NotRequired, TypedDict

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.names import spell
from gdag.reasoner.criteria.evidence import Evidence, WitnessTable, one, witness_table
from gdag.reasoner.criteria.kind import Kind
from gdag.reasoner.display.blocks import Block, Highlight, Table

_LARGEST_TABLE = 200


class Switch(TypedDict):
    plain: list[str]
    switched: list[str]
    shows: list[list[str]]
    pivot: str
    pairs: list[list[str]]
    values: int
    witness: NotRequired[WitnessTable]


def certify(dag: GDAG, evidence: Evidence, deadline: Deadline) -> Switch:
    plain, switched = evidence["plain"], evidence["switched"]
    modes = sorted(key for key in evidence if key[0] == "shows")
    shows = [[v for v in evidence[mode] if v not in plain] for mode in modes]
    pairs = [evidence["pair", number] for _, number in modes]
    k, r = len(modes), sum(map(len, pairs))
    values = 3 if k == 2 and r <= 2 else k ** (k * r) + 1
    body: Switch = {
        "plain": plain,
        "switched": switched,
        "shows": shows,
        "pivot": one(evidence, "pivot"),
        "pairs": pairs,
        "values": values,
    }
    if 0 < k * values <= _LARGEST_TABLE:
        rows = [
            dict.fromkeys(plain, x)
            | {v: mode + k * x if v in shows[mode] else mode for v in switched}
            for mode in range(k)
            for x in range(values)
        ]
        body["witness"] = witness_table(dag, rows)
    return body


def explain(body: Switch) -> Iterator[Block]:
    yield from distribution(body)
    yield f"That obeys the graph's independences. {obstacle(body)}"


def distribution(body: Switch) -> Iterator[Block]:
    """Describe the witness."""
    shows = body["shows"]
    k = len(shows)
    yield (
        f"Draw a value x uniformly from {body['values']:,} possibilities, and a mode m "
        f"independently and uniformly from {k}. Let the nodes show this, and any others stay "
        f"constant (in a table, the pair (m, x) is written m + {k}x):"
    )
    rows = [(spell(v), *["x"] * k) for v in body["plain"]] + [
        (spell(v), *(f"({m}, x)" if v in shows[m] else m for m in range(k)))
        for v in body["switched"]
    ]
    yield Table(("node", *(f"mode {m}" for m in range(k))), rows)


def obstacle(body: Switch) -> str:
    """Say why the witness has no classical model."""
    pairs = [f"{spell(v)} in mode {m}" for m, ws in enumerate(body["pairs"]) for v in ws]
    return (
        "Classically, x would have to be recovered by "
        f"{' and by '.join(pairs)}, yet each source that x can depend on is hidden from one of "
        "these. That is impossible for so many values."
    )


def highlight(body: Switch) -> Highlight:
    return Highlight([*body["plain"], *body["switched"]])


KIND = Kind("interesting", explain, highlight, certify)
