"""Say a witness as one equation between bits, where it is one."""

from gdag.dsl.names import listed, spell
from gdag.reasoner.core.nodes import members, node_set, subsets
from gdag.reasoner.criteria.evidence import WitnessTable, varying_nodes

_MOST_TERMS = 6


def as_equation(witness: WitnessTable) -> str | None:
    """Describe a witness in which one bit is a function of the others, which are fair.

    >>> rows = [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]
    >>> as_equation({"nodes": ["A", "B", "C"], "rows": rows, "p": ["1/4"] * 4})
    'A, B and C are bits that are uniformly random except that A ⊕ B ⊕ C = 0'
    """
    names = varying_nodes(witness)
    columns = [witness["nodes"].index(name) for name in names]
    rows = [[row[i] for i in columns] for row in witness["rows"]]
    bits = all(value in (0, 1) for row in rows for value in row)
    if not bits or len(set(witness["p"])) > 1 or 2 * len(rows) != 2 ** len(names):
        return None
    # Modulo 2, the function that is 1 off the rows is a sum of products: its Möbius transform.
    inside = {node_set(v for v, value in enumerate(row) if value) for row in rows}
    terms = [s for s in range(2 ** len(names)) if sum(t not in inside for t in subsets(s)) % 2]
    if len(terms) > _MOST_TERMS:
        return None
    written = {s: "·".join(spell(names[v]) for v in members(s)) or "1" for s in terms}
    left = " ⊕ ".join(written[s] for s in terms if s.bit_count() == 1) or "0"
    right = " ⊕ ".join(written[s] for s in terms if s.bit_count() != 1) or "0"
    return f"{listed(names)} are bits that are uniformly random except that {left} = {right}"
