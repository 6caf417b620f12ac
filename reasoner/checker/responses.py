"""Run a classical model, to find its support.

The JSON has "sources", the number of values of each shared source, and "responses", one for
each observed node: its "node", the "parents" and "sources" that it reads, and a "table" of
`[parents' values, sources' values, values]`. Private noise picks one of the entry's values.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from gdag.reasoner.checker.causal import CausalGraph
from gdag.reasoner.checker.reading import field, items, require, typed
from gdag.reasoner.checker.witness import Outcome
from gdag.reasoner.checker.worlds import Space


class _Response(NamedTuple):
    """`worlds` lists, by parents' values and own value, worlds with the `unseen` sources at 0."""

    parents: list[int]
    unseen: list[int]
    worlds: Mapping[Outcome, Mapping[int | str, list[int]]]


def support_of(graph: CausalGraph, model: Any, allowed: Collection[Outcome]) -> set[Outcome]:
    """Return the outcomes of a model on this graph, which must all be among those allowed."""
    sizes = items(typed(model, dict, "a model"), "sources", int)
    require(all(size > 1 for size in sizes), "a source needs two or more values")
    space = Space(sizes, len(allowed), graph.deadline)
    listed = items(model, "responses", dict)
    named = graph.nodes([field(response, "node", str) for response in listed])
    require(named == graph.observed, "the model needs a response for every observed node")
    responses = {graph.node(entry["node"]): _read(graph, space, entry) for entry in listed}
    for s in range(len(sizes)):
        fed = sum(1 << v for v, response in responses.items() if s not in response.unseen)
        shared = any(not fed & ~source for source in graph.sources)
        require(shared, f"{graph.show(fed)} share a source but have no hidden common cause")

    # The allowed outcomes that agree so far stay together, with the worlds that lead to them.
    branches = [(list(allowed), space.everything)]
    for v in graph.order:
        if v in responses:
            branches = [
                grown
                for outcomes, worlds in branches
                for grown in _extend(graph, space, v, responses[v], outcomes, worlds)
            ]
    return {outcomes[0] for outcomes, _ in branches}


def _extend(
    graph: CausalGraph,
    space: Space,
    v: int,
    response: _Response,
    outcomes: list[Outcome],
    worlds: int,
) -> list[tuple[list[Outcome], int]]:
    by_value = defaultdict(list)
    for outcome in outcomes:
        by_value[outcome[v]].append(outcome)
    context = tuple([outcomes[0][u] for u in response.parents])
    branches, answered = [], 0
    for value, corners in response.worlds.get(context, {}).items():
        graph.deadline.check()
        if showing := worlds & space.widen(space.gather(corners), response.unseen):
            require(value in by_value, "the model gives an outcome outside the support")
            branches.append((by_value[value], showing))
            answered |= showing
    require(answered == worlds, f"the table of {graph.names[v]} lacks an entry that is reached")
    return branches


def _read(graph: CausalGraph, space: Space, response: Mapping[str, Any]) -> _Response:
    arrows = graph.arrows_into[graph.node(response["node"])]
    parents = [graph.node(name, arrows) for name in field(response, "parents", list)]
    seen, every = items(response, "sources", int), range(len(space.sizes))
    distinct = len(set(seen)) == len(seen) and all(s in every for s in seen)
    require(distinct, "a node reads a source twice, or one that the model lacks")
    worlds: defaultdict[Outcome, defaultdict[int | str, list[int]]]
    worlds = defaultdict(lambda: defaultdict(list))
    for entry in items(response, "table", list):
        graph.deadline.check()
        require(len(entry) == 3, "an entry lists parents' values, sources' values and values")
        context, setting, values = (typed(part, list, "each part of an entry") for part in entry)
        require(all(type(a) in (int, str) for a in context + values), "a value has the wrong type")
        fits = len(context) == len(parents) and len(setting) == len(seen)
        require(fits and values, "an entry has the wrong length")
        digits = [0] * len(every)
        for s, digit in zip(seen, setting, strict=True):
            require(type(digit) is int and 0 <= digit < space.sizes[s], "a source lacks that value")
            digits[s] = digit
        for value in values:
            worlds[tuple(context)][value].append(space.world(digits))
    return _Response(parents, [s for s in every if s not in seen], worlds)
