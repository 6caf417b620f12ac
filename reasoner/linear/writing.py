"""Write an inequality in observable probabilities, in the user's names, as text and as LaTeX."""

from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import groupby
from math import gcd
from typing import NamedTuple

from gdag.dsl.entropies import latex_name
from gdag.dsl.names import spell
from gdag.dsl.values import spell_setting
from gdag.reasoner.linear.arrays import Integers
from gdag.reasoner.linear.network import Network, NodeTuple, Part
from gdag.reasoner.linear.scenario import Scenario


class Written(NamedTuple):
    """An inequality as people read it. `legend` defines any symbol other than P."""

    text: str
    latex: str
    name: str | None = None
    legend: str = ""


class RowInequality(NamedTuple):
    """No strategy's rows, weighted by the coefficients, sum to more than the bound."""

    coefficients: Integers
    bound: int
    written: Written | None = None


class Writer:
    """Writes the pieces of a formula in one notation."""

    def __init__(self, network: Network, latex: bool) -> None:
        self.network, self.latex = network, latex
        self.name = latex_name if latex else spell
        self.at_most = r"\leq" if latex else "<="

    def setting(
        self, nodes: Iterable[int], at: Mapping[int, int], summed: Collection[int] = ()
    ) -> str:
        """Return nodes with their values. One that is summed over has none."""
        return ",".join(
            self.name(self.network.names[v]) if v in summed else self._equal(v, at.get(v, 0))
            for v in nodes
        )

    def _equal(self, v: int, position: int) -> str:
        name, value = self.network.names[v], self.network.values[v][position]
        if self.latex:
            return f"{latex_name(name)}{{=}}{latex_name(str(value))}"
        return spell_setting(((name, value),))[0]

    def probability(self, event: str, given: str) -> str:
        """Return P(event|given)."""
        bar = r" \mid " if self.latex else "|"
        return f"P({event}{bar}{given})" if given else f"P({event})"

    def factor(
        self, part: Part, at: Mapping[int, int], summed: frozenset[int] = frozenset()
    ) -> str:
        """Return the formula that computes a part's factor from the table."""
        if not part.steps:
            return " ".join(
                self.probability(self.setting(nodes, at, summed), self.setting(given, at, summed))
                for nodes, given in self.network.conditionals(part.base)
            )
        earlier, (above, kept) = Part(part.base, part.steps[:-1]), part.steps[-1]

        def marginal(nodes: Collection[int]) -> str:
            gone = tuple(v for v in earlier.nodes if v not in nodes)
            return self._sum(gone, self.factor(earlier, at, summed.union(gone)))

        if above == kept:
            return marginal(kept)
        order = self.network.in_order(above)
        pairs = [
            (marginal(order[: i + 1]), marginal(order[:i]))
            for i, v in enumerate(order)
            if v in kept
        ]
        return " ".join((r"\frac{%s}{%s}" if self.latex else "(%s / %s)") % pair for pair in pairs)

    def _sum(self, nodes: NodeTuple, formula: str) -> str:
        names = self.setting(nodes, {}, nodes)
        if not nodes:
            return f"[{formula}]"
        return (
            rf"[\sum_{{{names}}} {formula}]" if self.latex else f"[sum over {names} of {formula}]"
        )

    def product(self, factors: list[str]) -> str:
        """Return a product, with powers for equal factors."""
        powers = [(text, len(list(same))) for text, same in groupby(factors)]
        return " ".join(
            text if n == 1 else f"({text})^{n}" if ") P(" in text else f"{text}^{n}"
            for text, n in powers
        )

    def inequality(self, terms: Iterable[tuple[int, str]], bound: int) -> str:
        """Return a weighted sum, its positive terms first, and its bound."""
        pieces = [
            f"{'-' if weight < 0 else '+'} {text if abs(weight) == 1 else f'{abs(weight)} {text}'}"
            for weight, text in sorted(terms, key=lambda term: term[0] < 0)
        ]
        return f"{' '.join(pieces).removeprefix('+ ')} {self.at_most} {bound}"


def both_ways(network: Network, write: Callable[[Writer], str]) -> tuple[str, str]:
    """Return a formula as text and as LaTeX."""
    return write(Writer(network, False)), write(Writer(network, True))


def divisor(scenario: Scenario, inequality: RowInequality) -> int:
    """Return the common factor that an inequality has once equal placements are collected."""
    if inequality.written:
        return 1
    return gcd(inequality.bound, *(inequality.coefficients * scenario.placements).tolist())


def write(
    scenario: Scenario,
    inequality: RowInequality,
    locate: Callable[[int], tuple[Part, dict[int, int]]] | None = None,
) -> Written:
    """Return an inequality in lowest terms. `locate` may add the context of each cell."""
    if inequality.written:
        return inequality.written
    unit, where = divisor(scenario, inequality), locate or scenario.locate
    rows = inequality.coefficients.nonzero()[0]
    weights = (inequality.coefficients * scenario.placements)[rows] // unit
    monomials = [
        [c for c in cells if c < scenario.cells] for cells in scenario.monomials[rows].tolist()
    ]
    places = {cell: where(cell) for cell in {cell for cells in monomials for cell in cells}}

    def formula(writer: Writer) -> str:
        texts = {cell: writer.factor(*place) for cell, place in places.items()}
        products = (writer.product([texts[cell] for cell in cells]) for cells in monomials)
        terms = zip(weights.tolist(), products, strict=True)
        return writer.inequality(terms, inequality.bound // unit)

    return Written(*both_ways(scenario.network, formula))
