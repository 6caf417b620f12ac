"""Every small graph, up to isomorphism.

A graph here has the nodes 0..n-1, and its edges are a set as in `packed.py`. The graphs on one
unlabelled DAG differ in a *code*: a GDAG's set of latent nodes, or an mDAG's set of facets.
"""

from collections.abc import Iterator
from functools import cache
from itertools import permutations
from string import ascii_uppercase

import numpy as np
from numpy.typing import NDArray

from gdag.asp.rules import program
from gdag.asp.solver import Solver
from gdag.deadline import NEVER, Deadline
from gdag.dsl.dag import GDAG
from gdag.reasoner.core.nodes import members
from gdag.reasoner.enumeration.packed import edges_of, pack, upward_pairs

Numbers = NDArray[np.int64]


def gdag_of(n: int, edges: int, latent: int) -> GDAG:
    """Return a GDAG whose observed nodes are A, B, C, ... and whose latent ones U1, U2, ..."""
    hidden = members(latent)
    seen = [v for v in range(n) if v not in hidden]
    new = {v: i for i, v in enumerate(seen + hidden)}
    names = (*ascii_uppercase[: len(seen)], *(f"U{i + 1}" for i in range(len(hidden))))
    return GDAG(names, tuple((new[u], new[v]) for u, v in edges_of(n, edges)), len(seen), 0, n)


def unlabelled_dags(n: int, deadline: Deadline = NEVER) -> list[int]:
    """Return one set of edges for each DAG on n <= 7 nodes, up to isomorphism."""
    seen = np.zeros(2 ** len(upward_pairs(n)), dtype=bool)
    found = []
    for edges in range(len(seen)):
        if not seen[edges]:
            deadline.check()
            found.append(edges)
            images = _images(n, edges)
            seen[images[images < len(seen)]] = True
    return found


def automorphisms(n: int, edges: int) -> Numbers:
    """Return the permutations that keep a DAG as it is, one in each row."""
    return _permutations(n).compress(_images(n, edges) == edges, axis=0)


def latent_sets(n: int, edges: int) -> list[int]:
    """Return the codes of the different GDAGs on one DAG."""
    return _least_images(np.arange(2**n), automorphisms(n, edges))


def facet_sets(n: int, edges: int) -> list[int]:
    """Return the codes of the different mDAGs on one DAG with n <= 5 nodes."""
    sets = np.arange(2**n)[:, None] >> np.arange(n) & 1
    return _least_images(complexes(n), (1 << automorphisms(n, edges)) @ sets.T)


def mdags(n: int) -> Iterator[int]:
    """Yield every mDAG of n observed nodes, packed, up to isomorphism."""
    for arrows in unlabelled_dags(n):
        yield from (pack(n, arrows, facets) for facets in facet_sets(n, arrows))


@cache
def complexes(n: int) -> Numbers:
    """Return the code of every set of facets on n <= 5 nodes."""
    rules = program("census/complexes")
    solver = Solver(rules, options=[f"--const=n={n}", "--opt-mode=enum", "--project"])
    codes: list[int] = []
    solver.each(lambda model: codes.append(model.cost[0] << 3))
    return np.array(sorted(codes))


@cache
def _permutations(n: int) -> Numbers:
    return np.array(list(permutations(range(n))), dtype=np.int64)


@cache
def _edge_images(n: int) -> Numbers:
    """For each edge, its bit under each permutation, or a higher one if it points down."""
    pairs = np.array(upward_pairs(n), dtype=np.int64).reshape(-1, 2)
    u, v = _permutations(n).T[pairs[:, 0]], _permutations(n).T[pairs[:, 1]]
    return np.asarray(1 << np.where(u < v, v * (v - 1) // 2 + u, len(pairs)), dtype=np.int32)


def _images(n: int, edges: int) -> Numbers:
    images: Numbers = _edge_images(n)[members(edges)].sum(axis=0, dtype=np.int32)
    return images


def _least_images(codes: Numbers, symmetries: Numbers) -> list[int]:
    """Return the codes that no symmetry makes smaller. A symmetry says where each bit goes."""
    if len(symmetries) > 1:
        bits = codes[:, None] >> np.arange(symmetries.shape[1]) & 1
        codes = codes[(bits @ (1 << symmetries).T).min(axis=1) == codes]
    least: list[int] = codes.tolist()
    return least
