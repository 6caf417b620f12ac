"""A classical model of the canonical projection gives the table, or lies within its rounding."""

import re
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import product
from math import lcm, prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdag.errors import TooLarge
from gdag.reasoner.checker.causal import bits
from gdag.reasoner.checker.factors import assignments, district, read_assignment, with_parents
from gdag.reasoner.checker.observations import Observations
from gdag.reasoner.checker.reading import field, items, require, typed

IN_C = True

_MAX_WORLDS = 2**21
_MAX_DIGITS = 200_000
_NUMBER = re.compile(r"[0-9]+(/[1-9][0-9]*)?")


class _Node(NamedTuple):
    """For each outcome of the parents and each value: numerators by the values of the sources."""

    sources: list[int]
    numerators: dict[int, NDArray[Any]]
    denominators: dict[int, int]


def check(data: Observations, certificate: Mapping[str, Any]) -> None:
    require(not data.sample, "no sample shows that its distribution is classical")
    model, rows = (
        _Model(data, field(certificate, "model", dict)),
        data.marginal(data.graph.observed),
    )
    rest = Fraction(1)
    for row, weight in rows.items():
        top, bottom = model.probability(row)
        error = abs(top * data.total - weight * bottom) * data.margin.denominator
        allowed = data.margin.numerator * bottom * data.total
        require(error <= allowed, "the model gives another distribution")
        rest -= Fraction(top, bottom) if data.margin else 0
    # An exact table's rows sum to 1, so a model that matches them gives nothing else.
    if data.margin and rest > data.margin:
        for row in assignments(data, data.graph.observed):
            small = row in rows or Fraction(*model.probability(row)) <= data.margin
            require(small, "the model gives an outcome that the table lacks")


def _distribution(written: Any) -> tuple[list[int], int]:
    """Return probabilities over a common denominator."""
    pairs = []
    for text in typed(written, list, "a distribution"):
        require(isinstance(text, str) and _NUMBER.fullmatch(text), 'numbers are written as "1/4"')
        if len(text) > _MAX_DIGITS:
            raise TooLarge(f"the checker takes fractions of up to {_MAX_DIGITS:,} digits")
        top, _, bottom = text.partition("/")
        # `int` refuses long text.
        pairs.append((int(Decimal(top)), int(Decimal(bottom or 1))))
    scale = 1
    for bottom in {bottom for _, bottom in pairs}:
        scale = _common(scale, bottom)
    tops = [top * (scale // bottom) for top, bottom in pairs]
    require(sum(tops) == scale, "the probabilities of a distribution must sum to 1")
    return tops, scale


def _common(first: int, second: int) -> int:
    if (scale := lcm(first, second)).bit_length() > 400_000:
        raise TooLarge("the checker takes denominators of up to 400,000 bits")
    return scale


class _Model:
    def __init__(self, data: Observations, model: Mapping[str, Any]) -> None:
        self.data, graph = data, data.graph
        sources, nodes = items(model, "sources", dict), field(model, "nodes", dict)
        self.facets = [graph.nodes(source.get("nodes")) for source in sources]
        require(sorted(self.facets) == graph.facets, "the sources are not the graph's")
        self.weights = [_distribution(source.get("p")) for source in sources]
        require(graph.nodes(list(nodes)) == graph.observed, "the model needs every observed node")
        self.districts = {}
        for some in {district(graph, 1 << v) for v in bits(graph.observed)}:
            fed = [s for s, facet in enumerate(self.facets) if facet & some]
            if len(fed) > 30 or prod(len(self.weights[s][0]) for s in fed) > _MAX_WORLDS:
                raise TooLarge(f"the checker takes {_MAX_WORLDS:,} outcomes of connected sources")
            self.districts[some] = data.mask(with_parents(graph, some)), fed
        written = [typed(nodes[graph.names[v]], dict, "a node") for v in bits(graph.observed)]
        self.values = [self._values(v, node) for v, node in enumerate(written)]
        self.nodes = [self._node(v, node) for v, node in enumerate(written)]
        self._masks = [data.mask(with_parents(graph, 1 << v)) for v in bits(graph.observed)]
        self._factor = cache(self._factor_at)

    def _values(self, v: int, node: Mapping[str, Any]) -> list[int]:
        data, name = self.data, self.data.graph.names[v]
        codes = [read_assignment(data, {name: value})[1] for value in field(node, "values", list)]
        require(sorted(codes) == sorted(data.codes[v].values()), "a node must list each value once")
        return codes

    def _node(self, v: int, node: Mapping[str, Any]) -> _Node:
        graph, codes = self.data.graph, self.values[v]
        parents, responses = node.get("parents"), items(node, "responses", list)
        require(graph.nodes(parents) == graph.arrows_into[v], "a node has other parents")
        fed = [s for s, facet in enumerate(self.facets) if facet >> v & 1]
        require(items(node, "sources", int) == fed, "a node reads other sources than its own")
        around = self.districts[district(graph, 1 << v)][1]
        shape = [len(self.weights[s][0]) if s in fed else 1 for s in around]
        whole = len(responses) == self.data.cells(graph.arrows_into[v])
        require(whole and {*map(len, responses)} == {prod(shape)}, "a node lacks a response")
        settings = map(sum, product(*(self.values[graph.index[name]] for name in node["parents"])))
        found = _Node(fed, {}, {})
        for setting, row in zip(settings, responses, strict=True):
            table, scale = self._responses(row, list(map(str, node["values"])))
            for code, column in zip(codes, table.T, strict=True):
                found.numerators[setting | code] = column.reshape(shape)
                found.denominators[setting | code] = scale
        return found

    def _responses(self, row: list[Any], values: list[str]) -> tuple[NDArray[Any], int]:
        """Return the probability of each value in each world, over one denominator."""
        random, scale = {}, 1
        for k, response in enumerate(row):
            if type(response) is list:
                self.data.graph.deadline.check()
                require(
                    len(response) == len(values), "a response needs a probability for each value"
                )
                random[k] = _distribution(response)
                scale = _common(scale, random[k][1])
        positions = {value: i for i, value in enumerate(values)}
        table = np.zeros((len(row), len(values)), object if random else np.int8)
        for k, response in enumerate(row):
            if k in random:
                table[k] = [top * (scale // random[k][1]) for top in random[k][0]]
            else:
                listed = type(response) in (int, str) and str(response) in positions
                require(listed, "a response is not one of the node's values")
                table[k, positions[str(response)]] = scale
        return table, scale

    def probability(self, row: int) -> tuple[int, int]:
        """Return the numerator and the denominator of an outcome's probability."""
        self.data.graph.deadline.check()
        parts = [self._factor(nodes, row & mask) for nodes, (mask, _) in self.districts.items()]
        return prod(top for top, _ in parts), prod(bottom for _, bottom in parts)

    def _factor_at(self, nodes: int, at: int) -> tuple[int, int]:
        """Sum over a district's sources, each as soon as no node is left that reads it."""
        keys = {v: at & self._masks[v] for v in bits(nodes)}
        left = sorted(keys, key=lambda v: self.nodes[v].denominators[keys[v]], reverse=True)
        around = self.districts[nodes][1]
        total, bottom = np.ones([1] * len(around), np.int8), 1
        while left:
            node = self.nodes[v := left.pop()]
            total, bottom = total * node.numerators[keys[v]], bottom * node.denominators[keys[v]]
            for s in set(node.sources).difference(*(self.nodes[u].sources for u in left)):
                axis, (tops, scale) = around.index(s), self.weights[s]
                shape = [-1 if k == axis else 1 for k in range(len(around))]
                total = (total * np.array(tops, object).reshape(shape)).sum(axis, keepdims=True)
                bottom *= scale
        return int(np.sum(total)), bottom
