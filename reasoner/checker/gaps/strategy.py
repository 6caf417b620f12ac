"""Read a quantum strategy, and check that it is one and that the graph can run it.

Everything here is on the canonical projection. The graph itself runs the same strategy: the
latent node above a facet prepares its pairs and draws its tokens, and each latent node on a path
from there, or from an observed parent, forwards what it gets.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import lcm
from operator import mul
from typing import Any, NamedTuple

from gdag.errors import TooLarge
from gdag.reasoner.checker.causal import CausalGraph
from gdag.reasoner.checker.reading import field, fraction, items, require, typed

MAX_PAIRS = 6
MAX_QUBITS = 4
MAX_TOKENS = 32
_MAX_DENOMINATOR = 10**40

Values = tuple[int | str, ...]


class Projector(NamedTuple):
    """The matrix `rows` divided by `scale`."""

    rows: tuple[tuple[int, ...], ...]
    scale: int


class Party(NamedTuple):
    """One node. It reads (None, token) or (parent, position in what the parent shows)."""

    reads: list[tuple[int | None, int]]
    shows: list[str]
    qubits: list[int]
    cases: dict[Values, list[tuple[Values, Projector]]]


class Protocol(NamedTuple):
    """The tokens' laws by name, the number of pairs, and a party for each observed node.

    Pair i is the qubits 2i and 2i + 1.
    """

    laws: dict[str, dict[int | str, Fraction]]
    pairs: int
    parties: list[Party]


def read_source(graph: CausalGraph, members: Any) -> int:
    """Return a source, which is written as the list of the nodes that it feeds."""
    source = graph.nodes(members)
    require(source in graph.sources, f"no source feeds exactly {graph.show(source)}")
    return source


def read_protocol(graph: CausalGraph, certificate: Mapping[str, Any]) -> Protocol:
    """Return the strategy of a certificate that lists every observed node of the graph."""
    laws, origins = {}, {}
    for name, token in field(certificate, "tokens", dict).items():
        origins[name] = read_source(graph, field(typed(token, dict, "a token"), "source", list))
        laws[name] = _law(graph, token)
        if len(laws) > MAX_TOKENS:
            raise TooLarge(f"the checker takes up to {MAX_TOKENS} tokens")

    holders = []
    for pair in items(certificate, "pairs", dict):
        source, ends = read_source(graph, field(pair, "source", list)), field(pair, "to", list)
        require(len(ends) == 2, "a pair goes to two nodes")
        holders += [graph.node(name, source) for name in ends]
        if len(holders) > 2 * MAX_PAIRS or max(map(holders.count, holders)) > MAX_QUBITS:
            raise TooLarge(
                f"the checker takes up to {MAX_PAIRS} pairs, and {MAX_QUBITS} qubits at a node"
            )

    nodes = field(certificate, "nodes", dict)
    entries = [typed(nodes[name], dict, "a node") for name in graph.names[: graph.n_observed]]
    shown = [items(entry, "shows", str) for entry in entries]
    parties = []
    for v, entry in enumerate(entries):
        reads: list[tuple[int | None, int]] = []
        for read in items(entry, "reads", list):
            graph.deadline.check()
            require(len(read) == 2, "a node reads [source or parent, variable]")
            giver, name = read[0], typed(read[1], str, "a variable")
            fault = f"{graph.names[v]} cannot read {name} from there"
            if isinstance(giver, list):
                source = read_source(graph, giver)
                require(origins.get(name) == source and source >> v & 1, fault)
                reads.append((None, list(laws).index(name)))
            else:
                parent = graph.node(giver)
                require(graph.arrows_into[v] >> parent & 1 and name in shown[parent], fault)
                reads.append((parent, shown[parent].index(name)))
        party = Party(reads, shown[v], [q for q, w in enumerate(holders) if w == v], {})
        for case in items(entry, "cases", list):
            graph.deadline.check()
            _add_case(party, case)
        parties.append(party)
    return Protocol(laws, len(holders) // 2, parties)


def _law(graph: CausalGraph, token: Mapping[str, Any]) -> dict[int | str, Fraction]:
    law: dict[int | str, Fraction] = {}
    scale = 1
    for entry in items(token, "law", list):
        graph.deadline.check()
        require(len(entry) == 2, "a law lists [value, probability]")
        (value,), chance = _values(entry[:1], 1), fraction(entry[1])
        require(
            value not in law and 0 < chance <= 1, "a law gives each value one positive probability"
        )
        law[value] = chance
        scale = _common_denominator(scale, chance)
    require(sum(law.values()) == 1, "a token's law must sum to 1")
    return law


def _common_denominator(scale: int, number: Fraction) -> int:
    if (common := lcm(scale, number.denominator)) > _MAX_DENOMINATOR:
        raise TooLarge("the checker takes laws and measurements with denominators of 40 digits")
    return common


def _values(values: Any, count: int) -> Values:
    shaped = type(values) is list and len(values) == count
    require(shaped, "a list of values has the wrong length")
    require({*map(type, values)} <= {int, str}, "a value is an integer or a string")
    return tuple(values)


def _add_case(party: Party, case: list[Any]) -> None:
    require(len(case) == 2, "a case is [values read, outcomes]")
    inputs = _values(case[0], len(party.reads))
    require(inputs not in party.cases, "two cases read the same values")
    size = 2 ** len(party.qubits)
    outcomes = typed(case[1], list, "the outcomes of a case")
    require(0 < len(outcomes) <= size, "a case has between one outcome and one for each dimension")
    outputs, matrices = [], []
    for outcome in outcomes:
        require(type(outcome) is list and len(outcome) == 2, "an outcome is [values shown, matrix]")
        outputs.append(_values(outcome[0], len(party.shows)))
        rows = typed(outcome[1], list, "a matrix")
        require(len(rows) == size, "a matrix does not fit the node's qubits")
        matrices.append(tuple([_values(row, size) for row in rows]))
    party.cases[inputs] = list(zip(outputs, _measurement(tuple(matrices)), strict=True))


@lru_cache(maxsize=256)
def _measurement(matrices: tuple[tuple[Values, ...], ...]) -> list[Projector]:
    """Return square matrices of one size, having checked that they are a measurement."""
    exact = [[[fraction(entry) for entry in row] for row in matrix] for matrix in matrices]
    scale = 1
    for entry in (entry for matrix in exact for row in matrix for entry in row):
        require(abs(entry) <= 1, "a matrix is not a projector")
        scale = _common_denominator(scale, entry)
    whole = [tuple(tuple(int(entry * scale) for entry in row) for row in m) for m in exact]
    for i, j in product(range(len(whole[0])), repeat=2):
        for m in whole:
            square = sum(map(mul, m[i], m[j]))
            require(m[i][j] == m[j][i] and square == scale * m[i][j], "a matrix is not a projector")
        total = sum(m[i][j] for m in whole)
        require(total == (scale if i == j else 0), "a case's projectors must sum to the identity")
    return [Projector(m, scale) for m in whole]
