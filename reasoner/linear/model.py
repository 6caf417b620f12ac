"""Classical models in fractions: of one district, and of the whole graph."""

from collections.abc import Iterable, Iterator
from itertools import product
from math import prod
from typing import NamedTuple, TypedDict

import numpy as np
from flint import fmpq

from gdag.dsl.values import Value
from gdag.errors import TooLarge
from gdag.reasoner.data.distribution import Distribution
from gdag.reasoner.linear.arrays import Exact, Reals
from gdag.reasoner.linear.network import Network, NodeTuple

MAX_ENTRIES = 2**22
"""The most probabilities that one node's table, or the model's joint distribution, may have."""


class Shares(NamedTuple):
    """Exact numbers over one denominator. Along the last axis they sum to it."""

    numerators: Exact
    denominator: int

    @property
    def floats(self) -> Reals:
        """The probabilities."""
        found: Reals = (self.numerators / self.denominator).astype(float)
        return found

    @classmethod
    def near(cls, chances: Reals, denominator: int) -> "Shares":
        """Round probabilities. The greatest of each distribution takes up the error."""
        whole = np.rint(chances * denominator).astype(np.int64)
        top = whole.argmax(-1)[..., None]
        rest = denominator - whole.sum(-1, keepdims=True)
        np.put_along_axis(whole, top, np.take_along_axis(whole, top, -1) + rest, -1)
        return cls(whole.astype(object), denominator)


class Mechanisms(NamedTuple):
    """The distribution of some sources, and the table of some nodes.

    A table's axes are the outcome of the node's parents, that of its sources, and its value.
    """

    sources: dict[int, Shares]
    tables: dict[int, Shares]


class SourceJson(TypedDict):
    """A hidden cause of some nodes, and the probability of each of its values."""

    nodes: list[str]
    p: list[str]


class NodeJson(TypedDict):
    """A node's response to each outcome of its parents, and within that of its sources.

    A response is a value, or the probability of each of the `values`.
    """

    values: list[Value]
    parents: list[str]
    sources: list[int]
    responses: list[list[Value | list[str]]]


class ModelJson(TypedDict):
    """A classical model of the canonical projection."""

    sources: list[SourceJson]
    nodes: dict[str, NodeJson]


def joined(parts: Iterable[Mechanisms]) -> Mechanisms:
    """Return the models of several districts as one."""
    found = Mechanisms({}, {})
    for sources, tables in parts:
        found.sources.update(sources)
        found.tables.update(tables)
    return found


def to_json(network: Network, model: Mechanisms) -> ModelJson:
    """Return a model of the whole graph as its certificate holds it."""
    names = network.names
    sources = [
        SourceJson(nodes=[names[v] for v in facet], p=_written(*model.sources[s]))
        for s, facet in enumerate(network.facets)
    ]
    nodes = {
        names[v]: NodeJson(
            values=list(network.values[v]),
            parents=[names[u] for u in network.parents[v]],
            sources=list(network.sources([v])),
            responses=list(_responses(network, v, model.tables[v])),
        )
        for v in range(len(names))
    }
    return ModelJson(sources=sources, nodes=nodes)


def _written(numerators: Exact, denominator: int) -> list[str]:
    return [str(fmpq(top) / denominator) for top in numerators.tolist()]


def _responses(network: Network, v: int, table: Shares) -> Iterator[list[Value | list[str]]]:
    certain = table.numerators == table.denominator
    for rows, sure, tops in zip(table.numerators, certain.any(2), certain.argmax(2), strict=True):
        network.deadline.check()
        yield [
            network.values[v][top] if fixed else _written(rows[k], table.denominator)
            for k, (fixed, top) in enumerate(zip(sure.tolist(), tops.tolist(), strict=True))
        ]


def largest_error(network: Network, model: Mechanisms, table: Distribution) -> float:
    """Return how far the model's probabilities are from a table's, in floating point."""
    if prod(network.sizes) > MAX_ENTRIES:
        raise TooLarge(
            f"a rounded table is compared with a model on up to {MAX_ENTRIES:,} outcomes"
        )
    joint = np.ones(network.sizes)
    for district in network.districts:
        joint *= _factor(network, model, district)
    codes = [{value: i for i, value in enumerate(values)} for values in network.values]
    for row, weight in table.weights.items():
        joint[tuple(map(dict.__getitem__, codes, row))] -= weight / table.total
    return float(abs(joint).max())


def _factor(network: Network, model: Mechanisms, district: NodeTuple) -> Reals:
    """Return the district's factor, with an axis for every node."""
    sources, count = network.sources(district), len(network.sizes)
    weights = {s: model.sources[s].floats for s in sources}
    tables = []
    for v in district:
        axes, fed = [*network.parents[v], v], network.sources([v])
        shape = [*network.shape(network.parents[v]), *(len(weights[s]) for s in fed), -1]
        table = np.moveaxis(model.tables[v].floats.reshape(shape), -1, len(axes) - 1)
        order = [*np.argsort(axes), *range(len(axes), table.ndim)]
        spread = [network.sizes[u] if u in axes else 1 for u in range(count)]
        tables.append((fed, table.transpose(order).reshape(*spread, *shape[len(axes) - 1 : -1])))
    found = np.zeros([1] * count)
    for values in product(*(range(len(weights[s])) for s in sources)):
        network.deadline.check()
        world = dict(zip(sources, values, strict=True))
        terms = (table.T[tuple(world[s] for s in fed[::-1])].T for fed, table in tables)
        found = found + prod(terms, start=prod(weights[s][k] for s, k in world.items()))
    return found
