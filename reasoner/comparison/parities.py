"""Parity models: some sources toss a fair coin, and each node shows the sum, modulo 2, of some
of its coins and parents.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import TypedDict

from gdag.dsl.dag import topological_order
from gdag.dsl.names import spell
from gdag.reasoner.comparison.direction import distribution_table
from gdag.reasoner.display.blocks import Block, Lines
from gdag.reasoner.structure.mdag import MDAG
from gdag.reasoner.supports.problem import WitnessTable

_TABULATED_COINS = 4


class ParityModel(TypedDict):
    """`coins` lists the nodes that read each coin, and `reads` the arrows that are used."""

    coins: list[list[str]]
    reads: list[list[str]]


class Parities:
    """A parity model on numbered nodes."""

    def __init__(
        self, names: Sequence[str], coins: list[list[int]], reads: Iterable[tuple[int, int]]
    ) -> None:
        self.names, self.coins, self.reads = names, coins, sorted(reads)
        self.tossed: defaultdict[int, list[int]] = defaultdict(list)
        self.parents: defaultdict[int, list[int]] = defaultdict(list)
        for coin, readers in enumerate(coins):
            for v in readers:
                self.tossed[v].append(coin)
        for u, v in self.reads:
            self.parents[v].append(u)
        varying = {*self.tossed, *self.parents}
        self.order = [v for v in topological_order(len(names), self.reads) if v in varying]

    def model(self) -> ParityModel:
        return {
            "coins": [[self.names[v] for v in readers] for readers in self.coins],
            "reads": [[self.names[u], self.names[v]] for u, v in self.reads],
        }

    def distribution(self) -> WitnessTable | None:
        """Return the table of the nodes that vary, unless it is long."""
        if len(self.coins) > _TABULATED_COINS:
            return None
        nodes, rows = sorted(self.order), set()
        for tosses in product((0, 1), repeat=len(self.coins)):
            value: dict[int, int] = {}
            for v in self.order:
                terms = [tosses[c] for c in self.tossed[v]] + [value[u] for u in self.parents[v]]
                value[v] = sum(terms) % 2
            rows.add(tuple(value[v] for v in nodes))
        return {
            "nodes": [self.names[v] for v in nodes],
            "rows": [list(row) for row in sorted(rows)],
            "p": [str(Fraction(1, len(rows)))] * len(rows),
        }

    def blocks(self, graph: str) -> Iterator[Block]:
        rest = " The other nodes stay constant." if len(self.order) < len(self.names) else ""
        sums = " Sums are modulo 2." if len(self.coins) > 1 else ""
        yield (
            f"In {graph}, toss fair coins as follows. A coin that several nodes read lies in "
            f"their hidden common cause.{sums}{rest}"
        )
        terms = {
            v: [f"coin {c + 1}" for c in self.tossed[v]]
            + [spell(self.names[u]) for u in self.parents[v]]
            for v in self.order
        }
        yield Lines([f"  {spell(self.names[v])} = {' + '.join(terms[v])}" for v in self.order])
        if table := self.distribution():
            yield distribution_table(table)


def along_open_walk(
    graph: MDAG, x: int, y: int, given: Collection[int], deleted: Collection[int]
) -> Parities:
    """Return the model that uses just the edges of a shortest open walk from x to y.

    A shortest walk meets itself only on the way down from a collider to a given node and back.
    So each given node shows the sum of two coins that are neighbours on it, which links the ends.
    """
    dag = graph.dag
    start = (x, True)
    before: dict[tuple[int, bool], tuple[int, bool]] = {start: start}
    states = [start]
    for state in states:
        v, rising = state
        if v == y:
            break
        onward = [] if v in given else [(w, False) for w in dag.children[v]]
        if rising != (v in given):
            onward += [(u, True) for u in dag.parents[v]]
        for after in onward:
            if after not in before and after[0] not in deleted:
                before[after] = state
                states.append(after)
    edges = set()
    while state != start:
        (v, rising), state = state, before[state]
        edges.add((v, state[0]) if rising else (state[0], v))
    tops = sorted({u for u, _ in edges} - {v for _, v in edges})
    coins = [[u] if u in dag.observed else sorted(v for t, v in edges if t == u) for u in tops]
    return Parities(graph.names, coins, [(u, v) for u, v in edges if u in dag.observed])
