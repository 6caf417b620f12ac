"""Search for a valid entropic inequality that a distribution breaks.

The search tries ordinary entropies, then fine-grains each parentless node, then all of them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations, islice

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.values import Setting
from gdag.errors import Inexact
from gdag.reasoner.core.linear import lowest_terms
from gdag.reasoner.data.distribution import Distribution
from gdag.reasoner.data.margins import Margins
from gdag.reasoner.data.probabilities import Outcome
from gdag.reasoner.entropy.comparisons import Violation
from gdag.reasoner.entropy.cone import Cone
from gdag.reasoner.entropy.elimination import Elimination, InequalityFinder
from gdag.reasoner.entropy.evaluation import compare

QUICK_NODES = 8
"""A linear program on so many nodes takes a fraction of a second."""

_PART_SIZES = (3, 4)
_LIKELIEST = 32
_CANDIDATES = 12
_FEW_COLUMNS = 2_000


class Search:
    """The search on one distribution, whose nodes are the graph's observed ones.

    `doubtful` is the first violation found that rounding or sampling could account for, and
    `excess` the limit that kept a linear program on all nodes from being tried.
    """

    def __init__(self, dag: GDAG, distribution: Distribution, deadline: Deadline) -> None:
        self.dag, self.distribution, self.deadline = dag, distribution, deadline
        self.margins = Margins(dag, distribution)
        self._rows: dict[tuple[str, ...], dict[Outcome, dict[Outcome, int]]] = {}
        self.doubtful: Violation | None = None
        self.excess: str | None = None
        self._postponed: list[tuple[int, Elimination, Callable[[], Cone]]] = []

    def quickly(self) -> Violation | None:
        """Try the small linear programs on all nodes, and put off the large ones."""
        return self._try_nodes(self.distribution.nodes, postpone=True)

    def thoroughly(self) -> Violation | None:
        """Try small sets of nodes if the graph is large, and then what was put off."""
        nodes = self.distribution.nodes
        if self.excess or any(e.scopes.width > QUICK_NODES for _, e, _ in self._postponed):
            parts = (
                p for size in _PART_SIZES if size < len(nodes) for p in combinations(nodes, size)
            )
            for part in parts:
                if found := self._try_nodes(part, postpone=False):
                    return found
        for _, elimination, cone in sorted(self._postponed, key=lambda entry: entry[0]):
            if found := self._try(elimination, cone()):
                return found
        return None

    def _try_nodes(self, nodes: Sequence[str], postpone: bool) -> Violation | None:
        for settings in self._plans(nodes):
            elimination = Elimination(self.dag, nodes, settings, self.deadline)
            scopes = elimination.scopes
            if scopes.excess:
                self.excess = self.excess or (scopes.excess if postpone else None)
                continue
            if scopes.full == scopes.mentioned and len(scopes.full) == 1:
                continue  # Nothing is hidden, so only the independences could be broken.
            cones = [(scopes.width, scopes.within)]
            if scopes.can_join:
                cones.append((scopes.kept.bit_count(), scopes.across))
            for size, cone in cones:
                if size <= QUICK_NODES and (found := self._try(elimination, cone())):
                    return found
                if size > QUICK_NODES and postpone:
                    self._postponed.append((size, elimination, cone))
        return None

    def _plans(self, nodes: Sequence[str]) -> Iterator[list[Setting]]:
        """Yield the worlds to compare: the likeliest ones, if there are too many."""
        yield [()]
        dag, causes = self.dag, {u for u, _ in self.dag.edges}
        roots = [
            name
            for name in sorted(nodes)
            if dag.index[name] in causes and not dag.parents[dag.index[name]]
            if len(self.distribution.values[name]) > 1
        ]
        singly = [[root] for root in roots]
        for held in [*singly, roots] if len(roots) > 1 else singly:
            chances = self.distribution.marginal(held).probabilities
            likeliest = sorted(chances, key=lambda values: -chances[values])[:_LIKELIEST]
            yield [tuple(zip(held, values, strict=True)) for values in likeliest]

    def _world(self, setting: Setting) -> Distribution:
        """Return the distribution at a setting. One pass over the table serves all its values."""
        table, held = self.distribution, tuple(name for name, _ in setting)
        if not held:
            return table
        if held not in self._rows:
            columns = list(map(table.nodes.index, held))
            self._rows[held] = defaultdict(dict)
            for row, weight in table.weights.items():
                self._rows[held][tuple([row[i] for i in columns])][row] = weight
        return Distribution(table.nodes, self._rows[held][tuple(value for _, value in setting)])

    def _try(self, elimination: Elimination, cone: Cone) -> Violation | None:
        # Finding no violation claims nothing, so the search can go on past a numerical failure.
        with suppress(Inexact):
            return self._violation(elimination, cone)
        return None

    def _violation(self, elimination: Elimination, cone: Cone) -> Violation | None:
        separator, point = InequalityFinder(elimination, cone, self.deadline), {}
        world = cache(self._world)
        for nodes in separator.free:
            self.deadline.check()
            term = elimination.worlds.term(nodes, 0, 0)
            point[nodes] = world(term.setting).entropy(term.x)
        tries = _CANDIDATES if len(cone.columns) <= _FEW_COLUMNS else 1
        broken = list(map(lowest_terms, islice(separator.broken_by(point), tries)))
        # The simplest reads best, and the first is the most likely to outlast a margin.
        for constraint in [min(broken, key=_size), broken[0]] if broken else []:
            inequality, steps = elimination.readable(constraint, cone)
            found = Violation(compare(self.margins, inequality, self.deadline), (steps,))
            if found.comparison.violated:
                return found
            if found.comparison.violated is None:
                self.doubtful = self.doubtful or found
        return None


def _size(constraint: dict[int, int]) -> int:
    return sum(map(abs, constraint.values()))
