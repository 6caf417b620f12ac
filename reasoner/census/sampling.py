"""Random graphs, for sizes whose census cannot finish."""

from random import Random

from gdag.reasoner.core.nodes import members
from gdag.reasoner.enumeration.packed import pack, upward_pairs

_SWEEPS = 20


def random_edges(rng: Random, n: int) -> int:
    """Return a DAG in which each upward edge is present with probability one half."""
    return rng.getrandbits(len(upward_pairs(n)))


def random_mdag(rng: Random, n: int) -> int:
    """Return a packed random DAG with facets that are close to uniform among all complexes.

    A Markov chain adds or removes one face at a time, which keeps that distribution. It starts
    from the middle layer of sets, where nearly all complexes have their facets.
    """
    sets = [f for f in range(1 << n) if f.bit_count() > 1]
    below = {f: [g for v in members(f) if (g := f ^ 1 << v).bit_count() > 1] for f in sets}
    above = {f: [f | 1 << v for v in range(n) if not f >> v & 1] for f in sets}
    middle = (n + rng.getrandbits(1)) // 2
    faces = {f for f in sets if f.bit_count() < middle}
    for f in sets * _SWEEPS:
        if faces.issuperset(below[f]) and faces.isdisjoint(above[f]):
            (faces.add if rng.getrandbits(1) else faces.discard)(f)
    facets = sum(1 << f for f in faces if faces.isdisjoint(above[f]))
    return pack(n, random_edges(rng, n), facets)
