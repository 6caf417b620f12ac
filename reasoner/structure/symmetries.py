"""The symmetries of a graph, and the classes into which they sort things."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from math import inf
from typing import TypeVar

from gdag.asp.rules import program
from gdag.asp.solver import Solver
from gdag.deadline import Deadline
from gdag.reasoner.structure.mdag import MDAG

Thing = TypeVar("Thing", bound=Hashable)


def symmetries(graph: MDAG, kinds: Sequence[int], deadline: Deadline) -> list[list[int]]:
    """Return permutations that generate all those that keep the graph and each node's kind."""
    facts = [f"kind({v},{kind})." for v, kind in enumerate(kinds)]
    facts += [f"arrow({u},{v})." for u, v in graph.arrows]
    facts += [f"member({v},{f})." for f, facet in enumerate(graph.facets) for v in facet]
    rules = program("queries/symmetries")
    solver = Solver(rules, *facts, options=["--project=project"], deadline=deadline)
    return [[v for _, v in sorted(model["image"])] for model in solver.models()]


def orbit(
    first: Thing, images: Callable[[Thing], Iterable[Thing]], enough: float = inf
) -> list[Thing]:
    """Return all that repeated `images` lead to, starting with `first`, or else `enough` of it.

    >>> orbit(1, lambda n: [2 * n % 7])
    [1, 2, 4]
    """
    found, seen = [first], {first}
    for thing in found:
        if len(found) >= enough:
            break
        for image in images(thing):
            if image not in seen:
                seen.add(image)
                found.append(image)
    return found
