"""The conditions on the graph under which no classical model gives a theorem's table."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from gdag.reasoner.checker.causal import CausalGraph, bits
from gdag.reasoner.checker.gaps.strategy import read_source
from gdag.reasoner.checker.reading import field, items, require

# A source is the set of nodes that it feeds, and a variable is a string, so they cannot be mixed.
_Sources = frozenset[int]


class Closure:
    """What sources and variables determine, given success."""

    def __init__(
        self,
        graph: CausalGraph,
        shows: Sequence[Sequence[str]],
        heralds: Collection[str],
        merged: _Sources,
    ) -> None:
        self.graph, self.shows, self.heralds, self.merged = graph, shows, heralds, merged
        self.sources = frozenset(graph.sources)
        self._inputs = [{w for u in bits(into) for w in shows[u]} for into in graph.arrows_into]
        unaided = self._closed(merged, ())
        require(unaided.issuperset(heralds), "the merged sources do not decide the heralds")

    def has(self, wanted: str, sources: _Sources, given: str = "") -> bool:
        """Return whether each wanted variable is in cl(sources, given). A variable is a letter."""
        return self._closed(sources, [*given, *self.heralds]).issuperset(wanted)

    def moving(self, variable: str, given: str = "") -> _Sources:
        """Return the sources s for which the variable is not in cl(given, all sources but s)."""
        blocks = [self.merged, *(frozenset([s]) for s in self.sources - self.merged)]
        needed = (block for block in blocks if not self.has(variable, self.sources - block, given))
        return frozenset().union(*needed)

    def _closed(self, sources: _Sources, given: Collection[str]) -> set[str]:
        unsettled = 0
        for source in self.sources - sources:
            unsettled |= source
        waiting, known = set(bits(self.graph.observed & ~unsettled)), set(given)
        while True:
            self.graph.deadline.check()
            ready = [v for v in waiting if self._inputs[v] <= known]
            if not ready:
                return known
            waiting.difference_update(ready)
            known.update(*(self.shows[v] for v in ready))


def _bell(cl: Closure) -> bool:
    of_y = cl.moving("y")
    return not cl.moving("x") & (of_y | cl.moving("b")) and not of_y & cl.moving("a")


def _instrumental(cl: Closure) -> bool:
    return cl.has("b", cl.sources - cl.moving("x"), "a")


def _linked(cl: Closure) -> bool:
    of_x = cl.moving("x")
    rest = cl.sources - of_x - cl.moving("y")
    through_sources = cl.has("a", rest | of_x) and cl.has("y", cl.sources - of_x, "x")
    return cl.has("b", rest, "y") and (cl.has("a", rest, "x") or through_sources)


def _idle(cl: Closure) -> bool:
    apart = not cl.moving("x") & (cl.moving("y") | cl.moving("b"))
    return apart and not cl.moving("y", given="a") & cl.moving("a")


def _evans(cl: Closure, gamma: _Sources, alpha: _Sources) -> bool:
    return cl.has("x", gamma, "a") and cl.has("b", alpha, "a")


def _rare(cl: Closure, alpha: _Sources, beta: _Sources, gamma: _Sources) -> bool:
    return (
        cl.has("xa", alpha | beta)
        and cl.has("yb", alpha | gamma)
        and cl.has("x", beta | gamma, "yb")
        and cl.has("y", beta | gamma, "xa")
    )


def _hidden(cl: Closure, alpha: _Sources, beta: _Sources, gamma: _Sources, delta: _Sources) -> bool:
    return (
        cl.has("x", alpha | beta | gamma)
        and cl.has("a", alpha | delta, "x")
        and cl.has("c", beta | delta, "ab")
        and cl.has("b", gamma | delta, "c")
    )


def _repeated(cl: Closure, alpha: _Sources, beta: _Sources, gamma: _Sources) -> bool:
    return (
        cl.has("yb", beta | gamma)
        and cl.has("x", alpha, "yb")
        and cl.has("a", alpha | beta, "x")
        and cl.has("y", alpha | gamma, "xa")
    )


THEOREMS: Mapping[str, tuple[Callable[..., bool], int]] = {
    "bell": (_bell, 0),
    "instrumental": (_instrumental, 0),
    "linked": (_linked, 0),
    "idle": (_idle, 0),
    "evans": (_evans, 2),
    "rare": (_rare, 3),
    "hidden": (_hidden, 4),
    "repeated": (_repeated, 3),
}
"""Each theorem's condition, and the number of its groups."""


def require_condition(
    graph: CausalGraph,
    certificate: Mapping[str, Any],
    shows: Sequence[Sequence[str]],
    heralds: Collection[str],
) -> None:
    """Check the certificate's merged sources and groups, and its theorem's condition."""
    condition, count = THEOREMS[certificate["theorem"]]
    merged = _read_sources(graph, field(certificate, "merged", list))
    listed = items(certificate, "groups", list)
    require(len(listed) == count, f"this theorem has {count} groups of sources")
    groups = [_read_sources(graph, group) for group in listed]
    if groups:
        spread = sorted(source for group in groups for source in group)
        require(spread == sorted(graph.sources), "each source must lie in exactly one group")
        require(any(merged <= group for group in groups), "no group holds all the merged sources")
    holds = condition(Closure(graph, shows, heralds, merged), *groups)
    require(holds, f"the graph does not meet the conditions of the {certificate['theorem']} rule")


def _read_sources(graph: CausalGraph, sources: list[Any]) -> _Sources:
    found = frozenset(read_source(graph, source) for source in sources)
    require(len(found) == len(sources), "a source is listed twice")
    return found
