"""The Born rule on a state vector, in integers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import NamedTuple

from gdag.errors import TooLarge
from gdag.reasoner.checker.causal import CausalGraph
from gdag.reasoner.checker.gaps.strategy import Projector, Protocol, Values
from gdag.reasoner.checker.reading import Invalid

MAX_RUNS = 200_000

# The amplitude of each basis state, which has bit q for qubit q.
_State = dict[int, int]


class Run(NamedTuple):
    """One way that the experiment can go: the tokens' values, and each node's output."""

    tokens: Values
    outputs: Sequence[Values]
    chance: Fraction


def runs(graph: CausalGraph, protocol: Protocol) -> Iterator[Run]:
    """Yield the runs of positive probability. Several may give the same outputs."""
    order = [v for v in graph.order if v < graph.n_observed]
    # Each pair is |00> + |11>, which has the squared norm 2.
    pairs = ((0, 3 << 2 * i) for i in range(protocol.pairs))
    start = dict.fromkeys(map(sum, product(*pairs)), 1)
    count = 0
    for draw in product(*(law.items() for law in protocol.laws.values())):
        tokens = tuple([value for value, _ in draw])
        above, below = prod(p.numerator for _, p in draw), prod(p.denominator for _, p in draw)
        branches: list[tuple[dict[int, Values], _State, int]] = [({}, start, len(start) * below)]
        for v in order:
            reads, _, qubits, cases = protocol.parties[v]
            grown = []
            for outputs, state, divisor in branches:
                graph.deadline.check()
                inputs = tuple([tokens[i] if u is None else outputs[u][i] for u, i in reads])
                if inputs not in cases:
                    raise Invalid(f"{graph.names[v]} has no case for {list(inputs)}")
                for output, projector in cases[inputs]:
                    if len(cases[inputs]) == 1:  # The projector is the identity.
                        grown.append((outputs | {v: output}, state, divisor))
                    elif after := _projected(state, qubits, projector):
                        grown.append((outputs | {v: output}, after, divisor * projector.scale**2))
                if count + len(grown) > MAX_RUNS:
                    raise TooLarge(f"the checker follows up to {MAX_RUNS:,} runs of a strategy")
            branches = grown
        count += len(branches)
        for outputs, state, divisor in branches:
            graph.deadline.check()
            norm = sum([amplitude * amplitude for amplitude in state.values()])
            shown = [outputs[v] for v in range(len(order))]
            yield Run(tokens, shown, Fraction(above * norm, divisor))


def _projected(state: _State, qubits: Sequence[int], projector: Projector) -> _State:
    """Apply a symmetric matrix to some qubits, of which the first is the most significant."""
    places = list(map(sum, product(*((0, 1 << q) for q in qubits))))
    rows, mask = dict(zip(places, projector.rows, strict=True)), places[-1]
    after: defaultdict[int, int] = defaultdict(int)
    for basis, amplitude in state.items():
        for place, entry in zip(places, rows[basis & mask], strict=True):
            after[basis & ~mask | place] += entry * amplitude
    return {basis: amplitude for basis, amplitude in after.items() if amplitude}
