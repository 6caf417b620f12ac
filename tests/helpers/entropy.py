"""Classical models, and Shannon's linear program written out in full, as oracles."""

from collections import Counter
from itertools import combinations, product
from math import prod

import networkx as nx
import numpy as np
from scipy.optimize import linprog

from gdag import Distribution
from helpers.graphs import digraph, powerset

INEQUALITY_4 = "I(E:D|A=0) - I(F:D|A=0) + I(F:D|A=1) - I(E:D|A=1) <= H(D)"
P_TILDE = "F = A*D; E = (A xor 1)*D"
P_PRIME = "F = A*D; E = (A xor 1)*D + 2*A"


def classical(rng, graph, sizes=None):
    """The observed distribution of a random model, mostly deterministic and so near the edge."""
    dag = digraph(graph)
    order = list(nx.topological_sort(dag))
    rows = {(): 1}
    for v in order:
        parents = [order.index(u) for u in dag.predecessors(v)]
        size = (sizes or {}).get(v) or rng.choice([2, 2, 3])
        noisy = not parents or rng.random() < 0.2
        kernel = {}
        grown = {}
        for row, weight in rows.items():
            key = tuple(row[i] for i in parents)
            if key not in kernel:
                kernel[key] = Counter(
                    [*range(size), rng.randrange(size)] if noisy else [rng.randrange(size)]
                )
            grown |= {(*row, value): weight * n for value, n in kernel[key].items()}
        rows = grown
    weights = Counter()
    for row, weight in rows.items():
        weights[tuple(row[order.index(v)] for v in graph.observed)] += weight
    return Distribution(graph.observed, weights)


def shannon_proves(graph, terms):
    """Whether a sum of (coefficient, x, y, given) is never negative on the graph's whole cone."""
    dag = digraph(graph)
    nodes = set(dag)
    index = {frozenset(s): i for i, s in enumerate(powerset(nodes))}

    def row(x, y, given):
        found = np.zeros(len(index))
        signed = [(x, 1), ((), -1)] + [(y, 1), ({*x, *y}, -1)] * bool(y)
        for part, sign in signed:
            found[index[frozenset({*part, *given})]] += sign
        return found

    positive, zero = [row({v}, (), nodes - {v}) for v in nodes], [np.eye(len(index))[0]]
    for x, y in combinations(nodes, 2):
        for given in powerset(nodes - {x, y}):
            (zero if nx.is_d_separator(dag, {x}, {y}, given) else positive).append(
                row({x}, {y}, given)
            )
    goal = sum(weight * row(*sets) for weight, *sets in terms)
    least = linprog(goal, -np.array(positive), [0] * len(positive), zero, [0] * len(zero), (0, 1))
    return least.fun > -1e-7


def random_terms(rng, nodes):
    """A few entropies and informations, the first ones added and the last ones subtracted."""
    terms = []
    for weight in [1] * rng.randint(1, 2) + [-1] * rng.randint(1, 2):
        x, y, *rest = rng.sample(nodes, len(nodes))
        given = [v for v in rest if rng.random() < 0.25]
        more = [v for v in rest if v not in given and rng.random() < 0.25]
        terms.append((weight, [x, *more], [y] * (weight < 0 or rng.random() < 0.4), given))
    return terms


def as_text(terms, held=lambda: []):
    parts = []
    for weight, x, y, given in terms:
        head = f"I({','.join(x)}:{','.join(y)}" if y else f"H({','.join(x)}"
        tail = ",".join([*given, *held()])
        parts.append(f"{weight:+} {head}{'|' * bool(tail)}{tail})")
    return " ".join(parts) + " >= 0"


def product_table(*chances):
    """Independent bits, each 1 with its chance."""
    return {
        row: prod(p if bit else 1 - p for bit, p in zip(row, chances, strict=True))
        for row in product((0, 1), repeat=len(chances))
    }
