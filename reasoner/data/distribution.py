"""Joint distributions of discrete nodes, held exactly.

>>> p = Distribution.from_formulas("F = A*D; E = (A xor 1)*D")
>>> p.given(A=0).information("E", "D"), p.independent("A", "D")
(1.0, True)
"""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import ceil, fsum, gcd, log2, log10, prod
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from gdag.deadline import NEVER, Deadline
from gdag.dsl.diagram import Diagram
from gdag.dsl.entropies import Sum
from gdag.dsl.headers import COUNT, PROBABILITY
from gdag.dsl.inequalities import parse_sum
from gdag.dsl.names import check_name, in_order, listed, spell
from gdag.dsl.spec import Excerpt
from gdag.dsl.values import Setting, Value, as_value, spell_setting
from gdag.errors import InputError, Place, suggestion
from gdag.files import display_name, read_text
from gdag.reasoner.core.result import Json, Result, data_frame
from gdag.reasoner.data import formulas
from gdag.reasoner.data.objects import from_pairs, read_object
from gdag.reasoner.data.probabilities import Kind, Outcome
from gdag.reasoner.data.weights import weights_of
from gdag.reasoner.display.blocks import Block, Table
from gdag.reasoner.structure.queries import Nodes, as_names

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from gdag.dsl.tables import Source

    Given: TypeAlias = "Distribution | Source | NDArray[Any] | Mapping[Any, Any]"

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_BLOCK = re.compile(r"^[^#\n]*\bdistribution\s*\{", re.I | re.M)


@dataclass(frozen=True, repr=False)
class Distribution(Result):
    """Outcomes with integer weights. Make one with `load` or a `from_` method.

    `kind` is "exact"; "rounded", when each probability may be off by `margin`; or "sample",
    when the weights are counts. A row of weight 0 only says that its values exist.
    `remarks` are sentences on what was assumed in reading it.
    """

    nodes: tuple[str, ...]
    weights: Mapping[Outcome, int]
    kind: Kind = "exact"
    margin: Fraction = Fraction(0)
    remarks: tuple[str, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        for name in self.nodes:
            check_name(name)
        if len(set(self.nodes)) < len(self.nodes):
            raise InputError(f"a node is listed twice in {listed(self.nodes)}")
        weights = self.weights
        shaped = all(len(o) == len(self.nodes) and type(w) is int for o, w in weights.items())
        if not shaped or not any(weights.values()) or min(weights.values()) < 0:
            raise InputError(
                "each outcome needs a value for each node and a whole weight, 0 or more; "
                "for probabilities use Distribution.from_probabilities"
            )
        unit = 1 if self.kind == "sample" else gcd(*weights.values())
        object.__setattr__(self, "weights", {o: w // unit for o, w in weights.items()})

    @classmethod
    def of(
        cls,
        graph: Diagram,
        source: "Given",
        *,
        counts: str | None = None,
        ignore: Nodes = (),
        deadline: Deadline = NEVER,
    ) -> "Distribution":
        """Load the distribution of a graph's observed nodes, perhaps given the parentless ones."""
        dag = graph.dag
        settings = [dag.names[v] for v in dag.observed if not dag.parents[v]]
        hidden = sorted(graph.latent)
        return cls.load(
            source,
            graph.observed,
            hidden,
            settings=settings,
            counts=counts,
            ignore=ignore,
            deadline=deadline,
        )

    @classmethod
    def load(
        cls,
        source: "Given",
        nodes: Sequence[str] = (),
        hidden: Sequence[str] = (),
        *,
        settings: Collection[str] = (),
        counts: str | None = None,
        ignore: Nodes = (),
        deadline: Deadline = NEVER,
    ) -> "Distribution":
        """Read a table, formulas, a spec's distribution, a witness, or an array over `nodes`.

        With `nodes`, return their marginal, in that order. A table may also hold `hidden` nodes,
        and may be conditional on some of the `settings`. `counts` and `ignore` name its columns.
        A long table raises `OutOfTime` once the `deadline` has passed.
        """
        if isinstance(source, str) and not os.path.exists(source) and {*"=~\n"} & {*source}:
            source = Excerpt(source, Place("<text>"))
        elif isinstance(source, str | os.PathLike) and not _is_table(source):
            source = Excerpt(read_text(source), Place(display_name(source)))
        place = None
        if isinstance(source, Excerpt):
            place, source = source.place, _block(source)
        if isinstance(source, Excerpt) and formulas.opens_with_formula(source.text):
            names, weights = formulas.evaluate(source, [*nodes, *hidden], deadline)
            source = cls(names, dict(weights.items())).marginal(in_order(names))
        elif not isinstance(source, Distribution):
            if (found := read_object(source, nodes, settings, deadline)) is None:
                from gdag.reasoner.data.layout import Roles, interpret

                roles = Roles(nodes or None, hidden, ignore, counts=counts, discrete=True)
                found = weights_of(interpret(cast("Source", source), roles), settings, deadline)
            source = cls(*found)
        if missing := [node for node in nodes if node not in source.nodes]:
            hint = suggestion(missing[0], set(source.nodes) - set(nodes))
            raise InputError(f"the distribution does not give {listed(missing)}{hint}", place)
        return source.marginal(nodes) if nodes else source

    @classmethod
    def from_excerpt(
        cls, excerpt: Excerpt, nodes: Sequence[str] = (), hidden: Sequence[str] = ()
    ) -> "Distribution":
        """Read text that holds formulas, a table, or a spec with either in its distribution."""
        return cls.load(excerpt, nodes, hidden)

    @classmethod
    def from_formulas(cls, text: str) -> "Distribution":
        """Read formulas such as "X ~ uniform(3); F = X*D". Undefined names are fair bits."""
        names, weights = formulas.evaluate(Excerpt(text, Place("<text>")))
        return cls(names, dict(weights.items())).marginal(in_order(names))

    @classmethod
    def from_table(
        cls, source: "Source", nodes: Sequence[str] = (), hidden: Sequence[str] = ()
    ) -> "Distribution":
        """Read a table. A column "p" or "count" weighs its rows, unless it is among `nodes`."""
        return cls.load(source, nodes, hidden)

    @classmethod
    def from_probabilities(
        cls, nodes: Iterable[str], probabilities: Mapping[Any, object]
    ) -> "Distribution":
        """Make a distribution from outcomes and their probabilities: fractions, text or floats."""
        if not isinstance(probabilities, Mapping):
            raise InputError("the probabilities are a mapping from outcomes to numbers")
        return cls(*from_pairs(nodes, probabilities.items()))

    @cached_property
    def total(self) -> int:
        """The sum of the weights: for a sample, its size."""
        return sum(self.weights.values())

    @cached_property
    def probabilities(self) -> Mapping[Outcome, Fraction]:
        """The outcomes that occur, in order, with their probabilities."""
        occurring = (o for o in self._rows if self.weights[o])
        return MappingProxyType({o: Fraction(self.weights[o], self.total) for o in occurring})

    @property
    def support(self) -> tuple[Outcome, ...]:
        """The outcomes that occur, in order."""
        return tuple(o for o in self._rows if self.weights[o])

    @cached_property
    def values(self) -> Mapping[str, tuple[Value, ...]]:
        """The values that each node has in some row."""
        columns = zip(self.nodes, zip(*self.weights, strict=True), strict=True)
        return MappingProxyType({n: tuple(sorted(set(c), key=_rank)) for n, c in columns})

    @cached_property
    def _rows(self) -> list[Outcome]:
        try:
            return sorted(self.weights)
        except TypeError:  # A node has both numbers and words.
            return sorted(self.weights, key=lambda outcome: list(map(_rank, outcome)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Distribution, (self.nodes, self.weights, self.kind, self.margin, self.remarks)

    def _columns(self, nodes: Nodes) -> list[int]:
        names = list(as_names(nodes))
        for name in names:
            if name not in self.nodes:
                hint = suggestion(str(name), self.nodes)
                raise InputError(f"the distribution has no node {spell(str(name))}{hint}")
        return [self.nodes.index(name) for name in dict.fromkeys(names)]

    def _sums(self, columns: Sequence[int]) -> Counter[Outcome]:
        sums = Counter[Outcome]()
        for outcome, weight in self.weights.items():
            sums[tuple([outcome[i] for i in columns])] += weight
        return sums

    def _cells(self, nodes: Collection[str]) -> int:
        return prod(len(self.values[name]) for name in nodes)

    def marginal(self, nodes: Nodes) -> "Distribution":
        """Return the distribution of some nodes, in the order given."""
        columns = self._columns(nodes)
        kept = tuple(self.nodes[i] for i in columns)
        if kept == self.nodes:
            return self
        margin = min(self.margin * self._cells(set(self.nodes) - set(kept)), Fraction(1))
        return Distribution(kept, self._sums(columns), self.kind, margin, self.remarks)

    def given(self, values: Mapping[str, object] = {}, /, **more: object) -> "Distribution":
        """Return the distribution of the other nodes when these have these values."""
        setting = {name: as_value(value) for name, value in {**values, **more}.items()}
        held = dict(zip(self._columns(setting), setting.values(), strict=True))
        free = [i for i in range(len(self.nodes)) if i not in held]
        weights = {
            tuple([outcome[i] for i in free]): weight
            for outcome, weight in self.weights.items()
            if all(outcome[i] == value for i, value in held.items())
        }
        if not any(weights.values()):
            event = ",".join(spell_setting(tuple(setting.items())))
            raise InputError(f"{event} never occurs in the distribution")
        nodes = tuple(self.nodes[i] for i in free)
        margin = self.margin * (1 + self._cells(nodes)) * self.total / sum(weights.values())
        return Distribution(nodes, weights, self.kind, min(margin, Fraction(1)))

    def entropy(self, nodes: Nodes, given: Nodes = ()) -> float:
        """Return H(nodes|given) in bits."""
        given = list(as_names(given))
        if given:
            return max(0.0, self.entropy([*as_names(nodes), *given]) - self.entropy(given))
        return _bits(self._sums(self._columns(nodes)).values())

    def information(self, x: Nodes, y: Nodes, given: Nodes = ()) -> float:
        """Return I(x:y|given) in bits."""
        x, y, given = (list(as_names(nodes)) for nodes in (x, y, given))
        return max(0.0, self.entropy(x, given) - self.entropy(x, y + given))

    def evaluate(self, expression: str | Sum) -> float:
        """Return a sum such as "I(E:D|A=0) - 2 H(D)" in bits."""
        terms = parse_sum(expression, self.nodes) if isinstance(expression, str) else expression
        held: dict[Setting, Distribution] = {(): self}
        parts = []
        for weight, term in terms:
            if term is None:
                parts.append(float(weight))
                continue
            if term.setting not in held:
                held[term.setting] = self.given(dict(term.setting))
            world = held[term.setting]
            parts += [weight * sign * world.entropy(nodes) for nodes, sign in term.entropies()]
        return round(fsum(parts), 12) + 0.0

    def independent(self, x: Nodes, y: Nodes, given: Nodes = ()) -> bool:
        """Return whether the weights make x and y independent given `given`, exactly."""
        a, b, c = map(self._columns, (x, y, given))
        ac, bc, z = self._sums(a + c), self._sums(b + c), self._sums(c)
        i, j = len(a), len(a) + len(b)
        return all(
            weight * z[row[j:]] == ac[row[:i] + row[j:]] * bc[row[i:]]
            for row, weight in self._sums(a + b + c).items()
        )

    def to_json(self) -> Json:
        rows = self._rows
        found: Json = {"nodes": list(self.nodes), "rows": list(map(list, rows))}
        if self.kind == "sample":
            return found | {"count": [self.weights[row] for row in rows]}
        written = {w: str(Fraction(w, self.total)) for w in set(self.weights.values())}
        found["p"] = [written[self.weights[row]] for row in rows]
        return found | {"margin": str(self.margin)} if self.kind == "rounded" else found

    def to_pandas(self) -> Any:
        """Return a DataFrame with a column of floats "p", or "count" for a sample."""
        sample = self.kind == "sample"
        headers = COUNT if sample else PROBABILITY[::-1]
        header = next((name for name in headers if name not in self.nodes), headers[0] + "()")
        # Further digits would pass a rounded table off as a more precise one.
        places = max(2, ceil(-log10(self.margin))) if self.margin else 400
        rows = [
            (*row, self.weights[row] if sample else round(self.weights[row] / self.total, places))
            for row in self._rows
        ]
        return data_frame([*self.nodes, header], rows)

    def blocks(self) -> Iterator[Block]:
        sample = self.kind == "sample"
        weights = self.weights if sample else self.probabilities
        header = [*self.nodes, "count" if sample else "p"]
        yield Table(header, [[*row, weights[row]] for row in self.support])

    def __repr__(self) -> str:
        return f"<{self.kind} Distribution of {listed(self.nodes)}: {len(self.support)} outcomes>"


def _block(excerpt: Excerpt) -> Excerpt:
    """Return a spec's distribution, or else the whole text."""
    if not _BLOCK.search(excerpt.text):
        return excerpt
    from gdag.dsl.parser import parse_spec

    # A node is added, so that a file may hold the block alone.
    return parse_spec(excerpt.text + "\n_", excerpt.place.file).distribution or excerpt


def _bits(weights: Collection[int]) -> float:
    """Return the entropy of outcomes with these weights."""
    total = sum(weights)
    return fsum([-p * log2(p) for weight in weights if (p := weight / total)]) + 0.0


def _rank(value: Value) -> tuple[bool, Any]:
    return isinstance(value, str), value


def _is_table(path: str | os.PathLike[str]) -> bool:
    return os.fspath(path).lower().endswith(_TABLE_SUFFIXES)
