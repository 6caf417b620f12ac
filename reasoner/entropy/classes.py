"""Sort constraints into classes under the graph's symmetries and the renaming of held values."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from gdag.dsl.dag import GDAG
from gdag.dsl.values import Setting, Value
from gdag.reasoner.core.linear import Column, lowest_terms
from gdag.reasoner.core.nodes import members, node_set
from gdag.reasoner.entropy.elimination import Elimination
from gdag.reasoner.structure.projection import mdag
from gdag.reasoner.structure.symmetries import orbit, symmetries

_Renaming = tuple[Mapping[str, str], Mapping[tuple[str, Value], tuple[str, Value]]]
"""The images of nodes, and of held nodes with their values. Whatever is left out stays."""


def classes(
    dag: GDAG, settings: Sequence[Setting], elimination: Elimination, columns: Sequence[Column]
) -> list[list[int]]:
    """Return the positions of the constraints, class by class."""
    worlds, cone = elimination.worlds, elimination.observed_cone
    copies = worlds.copies[: worlds.dag.n_observed]
    number = {(name, frozenset(felt)): v for v, (name, felt) in enumerate(copies)}
    moves = [
        [number[nodes.get(v, v), frozenset(values.get(p, p) for p in felt)] for v, felt in copies]
        for nodes, values in _renamings(dag, settings, elimination)
    ]
    position = {frozenset(lowest_terms(column).items()): k for k, column in enumerate(columns)}

    def images(k: int) -> Iterator[int]:
        elimination.deadline.check()
        for move in moves:
            moved = {node_set(move[v] for v in members(s)): c for s, c in columns[k].items()}
            if (key := frozenset(lowest_terms(cone.reduce(moved)).items())) in position:
                yield position[key]

    found, seen = [], set[int]()
    for k in range(len(columns)):
        if k not in seen:
            found.append([j for j in orbit(k, images) if j not in seen])
            seen.update(found[-1])
    return found


def _renamings(
    dag: GDAG, settings: Sequence[Setting], elimination: Elimination
) -> Iterator[_Renaming]:
    held = {pairs[0][0]: list(dict.fromkeys(pairs)) for pairs in zip(*settings, strict=True)}
    for pairs in held.values():
        for a, b in pairwise(pairs):
            yield {}, {a: b, b: a}
    graph = mdag(dag)
    kinds = [len(held.get(name, ())) for name in graph.names]
    for image in symmetries(graph, kinds, elimination.deadline):
        nodes = {name: graph.names[v] for name, v in zip(graph.names, image, strict=True)}
        yield nodes, {a: b for v in held for a, b in zip(held[v], held[nodes[v]], strict=True)}
