"""Settle a sum of entropies without the whole cone, whose size doubles with each node."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from gdag.deadline import Deadline
from gdag.reasoner.core.linear import Program, lowest_terms
from gdag.reasoner.core.nodes import singletons
from gdag.reasoner.entropy.markov import Markov, Triple, entropies
from gdag.reasoner.entropy.worlds import Vector

_MAX_SETS = 400
_MAX_TESTS = 300_000


def fails_on_a_shared_bit(vector: Vector, markov: Markov) -> bool:
    """Return whether the sum is negative when one node passes a fair bit down to some others."""
    terms, spreads = lowest_terms(vector).items(), list[int]()
    for one in markov.order:
        if len(spreads) * len(terms) > _MAX_TESTS:
            break
        spreads += [one, *(nodes | one for nodes in spreads if nodes & markov.parents[one])]
    return any(sum([c for nodes, c in terms if nodes & spread]) < 0 for spread in spreads)


def along_the_graph(
    vector: Vector, markov: Markov, deadline: Deadline
) -> tuple[dict[Triple, Fraction], set[Triple]] | None:
    """Return a derivation, and which of its terms are zero, that uses only a few sets.

    They are the sets that a proof by hand would meet: expand each entropy by the chain rule,
    causes first, and at each node condition on its parents too.
    """
    sets, zeros, pending = {0}, set[Triple](), set(vector)
    for one in reversed(markov.order):
        parents = markov.parents[one]
        for nodes in [nodes for nodes in pending if nodes & one]:
            rest = nodes ^ one
            sets |= {nodes, rest, nodes | parents, rest | parents, one, one | parents, parents}
            if rest & ~parents:
                zeros.add((one, rest & ~parents, parents))
            pending.remove(nodes)
            pending |= {rest, rest | parents}
        if len(sets) > _MAX_SETS:
            return None
    triples = [*zeros, *_steps(sorted(sets, reverse=True))]
    columns = [entropies(*triple) for triple in triples]
    columns += [{s: -c for s, c in column.items()} for column in columns[: len(zeros)]]
    solution = Program(columns, [1.0] * len(columns), deadline).solve(vector)
    if solution is None:
        return None
    count = len(triples)
    return {triples[k % count]: w if k < count else -w for k, w in solution.items()}, zeros


def _steps(sets: list[int]) -> Iterator[Triple]:
    """Yield the terms between some sets, the largest first, that are not sums of others."""
    known = set(sets)
    for i, whole in enumerate(sets):
        parts: list[int] = []
        for part in [nodes for nodes in sets[i + 1 :] if not nodes & ~whole]:
            if all(part & ~other for other in parts):
                parts.append(part)
        yield from ((whole ^ part, 0, part) for part in parts)
        for a, b in combinations(parts, 2):
            if a | b == whole and a & b in known:
                yield a & ~b, b & ~a, a & b
        for one in singletons(whole):
            if (rest := whole ^ one) in known:
                for given in sets:
                    if given != rest and not given & ~rest and given | one in known:
                        yield one, rest ^ given, given
