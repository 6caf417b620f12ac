"""Which inflations of a district to try, and in what order."""

from itertools import combinations, islice
from math import log2, prod

from gdag.reasoner.linear.network import Network, NodeTuple

_MOST_COPIES = 4
# Of the levels with one total, so many of the smallest are tried.
_EACH, _CONSIDERED = 4, 200


def levels(network: Network, district: NodeTuple) -> list[tuple[float, dict[int, int]]]:
    """Return numbers of copies that differ by at most one, with the bits that a strategy takes."""
    sources = network.sources(district)

    def bits(copies: dict[int, int]) -> float:
        # The copies of a constant node take as long to place as those of any other.
        return sum(
            prod(copies[s] for s in network.sources([v]))
            * network.cells(network.parents[v])
            * log2(max(network.sizes[v], 2))
            for v in district
        )

    found = []
    for base in range(1, _MOST_COPIES):
        for raised in range(len(sources)):
            chosen = islice(combinations(sources, raised), _CONSIDERED)
            some = [{s: base + 1 if s in more else base for s in sources} for more in chosen]
            found += sorted(some, key=bits)[:_EACH]
    return sorted(((bits(copies), copies) for copies in found), key=lambda level: level[0])
