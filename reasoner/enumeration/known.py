"""What the built-in criteria say of many graphs, remembered by projection."""

from collections.abc import Iterable
from typing import NamedTuple

from gdag.asp.criterion import Criterion, criteria
from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.reasoner.core.result import Json
from gdag.reasoner.criteria.apply import apply, confirm
from gdag.reasoner.enumeration.graphs import LETTERS, Shape, upward_pairs
from gdag.reasoner.enumeration.sieve import Sieve

SIEVED = 6
"""The most observed nodes for which one grounding serves all graphs."""

_REMEMBERED = 200_000


def is_graphical(criterion: Criterion) -> bool:
    """Return whether each model of a built-in criterion is a proof, not just a witness to try."""
    return criterion.certificate not in ("support", "entropy")


class Candidate(NamedTuple):
    """A graph, and if it is small its projection. The two number observed nodes alike."""

    dag: GDAG
    shape: Shape | None = None


def candidate(
    dag: GDAG, arrows: Iterable[Iterable[int]], facets: Iterable[Iterable[int]]
) -> Candidate:
    """Return a graph with its projection, renumbered so that the arrows point upwards."""
    n = dag.n_observed
    if n > SIEVED:
        return Candidate(dag)
    order = [*(v for v in dag.order if v < n), *dag.latent]
    new = {v: i for i, v in enumerate(order)}
    edges = tuple((new[u], new[v]) for u, v in dag.edges)
    ordered = GDAG(tuple(dag.names[v] for v in order), edges, n, 0, dag.n_written)
    pairs = upward_pairs(n)
    shape = Shape(
        n,
        sum(1 << pairs.index((new[u], new[v])) for u, v in arrows),
        sum(1 << sum(1 << new[v] for v in facet) for facet in facets),
    )
    return Candidate(ordered, shape)


class Known:
    """The built-in criteria, each grounded once for each size. Use it from one thread."""

    def __init__(self, deadline: Deadline) -> None:
        self.deadline = deadline
        self._sieves: dict[tuple[str, int], Sieve] = {}
        self._fires: dict[tuple[str, Shape], bool] = {}
        self._certificates: dict[tuple[str, Shape], Json | None] = {}

    def fires(self, criterion: Criterion, graph: Candidate) -> bool:
        """Return whether a built-in criterion proves its verdict of the graph."""
        dag, shape = graph
        if not criterion.fits(dag.n_observed):
            return False
        if shape is None:
            return apply(criterion, dag, self.deadline) is not None
        if len(self._fires) > _REMEMBERED:
            self._fires.clear()
            self._certificates.clear()
        key = criterion.name, shape
        if key not in self._fires:
            self._fires[key] = (
                self.fires(criterion, Candidate(shape.dag))
                if not is_graphical(criterion)
                else self._sieve(criterion, shape).fires(shape, self.deadline)
            )
        return self._fires[key]

    def deciding(self, graph: Candidate) -> Criterion | None:
        """Return the first graphical criterion that fires."""
        return next((c for c in criteria() if is_graphical(c) and self.fires(c, graph)), None)

    def confirm(self, criterion: Criterion, graph: Candidate) -> None:
        """Have the checker confirm, on the graph itself, a graphical criterion that fires."""
        dag, shape = graph
        if shape is None:
            return  # `fires` has checked it.
        key = criterion.name, shape
        if key not in self._certificates:
            self._certificates[key] = self._sieve(criterion, shape).certificate(
                shape, self.deadline
            )
        certificate = self._certificates[key]
        assert certificate
        # The certificate calls the observed nodes A, B, C and so on.
        names = (*LETTERS[: shape.n], *map(str, dag.latent))
        lettered = GDAG(names, dag.edges, shape.n, 0, len(names))
        confirm(lettered, certificate, criterion.proves, self.deadline)

    def _sieve(self, criterion: Criterion, shape: Shape) -> Sieve:
        return self._sieves.setdefault((criterion.name, shape.n), Sieve(criterion, shape.n))
