"""`inequalities --probabilities`, beside polyhedral libraries that are handed the vertices."""

from collections.abc import Callable, Iterator
from typing import Any

from benchmarks.harness import Row, call, command, installed

CAP = 15

SCENARIOS = [
    ("instrumental", {"Z": 3}, 48, 3),
    ("bell", {"X": 3, "Y": 3}, 684, 3),
    ("bell", {"A": 3, "B": 3}, 1_116, 4),
    ("instrumental", {"Z": 3, "X": 3, "Y": 3}, 1_395, 7),
    ("bell", {"X": 4, "Y": 3}, 12_480, 6),
    ("bell-3", {}, 53_856, 46),
]


def gdag_facets(model: str, values: dict[str, int]) -> Callable[[], Any]:
    import gdag

    gdag.inequalities("instrumental", probabilities=True)

    def job() -> tuple[int | None, int]:
        found = gdag.inequalities(model, probabilities=True, values=values)
        return found.facets, len(found.classes)

    return job


def _points(model: str, values: dict[str, int]) -> list[list[int]]:
    import gdag
    from gdag.deadline import NEVER
    from gdag.reasoner.inequalities.district import DistrictPolytope
    from gdag.reasoner.linear.network import Network
    from gdag.reasoner.structure.projection import mdag

    graph = mdag(gdag.load(model).dag)
    network = Network(graph, [range(values.get(name, 2)) for name in graph.names], NEVER)
    return DistrictPolytope(network, graph.facets[0]).points.tolist()


def ppl_facets(model: str, values: dict[str, int]) -> Callable[[], int]:
    import ppl

    vertices = ppl.Generator_System()
    for _, *point in _points(model, values):
        vertices.insert(ppl.point(ppl.Linear_Expression(point, 0)))
    return lambda: len(ppl.C_Polyhedron(vertices).minimized_constraints())


def normaliz_facets(model: str, values: dict[str, int]) -> Callable[[], int]:
    import PyNormaliz

    PyNormaliz.NmzSetNumberOfNormalizThreads(1)
    points = _points(model, values)
    return lambda: len(PyNormaliz.Cone(cone=points).SupportHyperplanes())


def rows(seed: int) -> Iterator[Row]:
    cold = command("inequalities", "bell", "--probabilities")
    yield Row("`gdag inequalities bell --probabilities`", cold)
    peers = {"ppl": ppl_facets, "PyNormaliz": normaliz_facets}
    for model, values, count, classes in SCENARIOS:
        repeat = 3 if count < 2_000 else 1
        ours = call(gdag_facets, model, values, repeat=repeat)
        assert ours.value == (count, classes)
        job = " ".join([model, *(f"{name}={n}" for name, n in values.items())])
        note = f"{count:,} facets in {classes} classes"
        if not any(map(installed, peers)):
            yield Row(job, ours, note=note)
        for peer in filter(installed, peers):
            theirs = call(peers[peer], model, values, repeat=repeat, cap=CAP)
            assert theirs.capped or theirs.value == count, peer
            yield Row(job, ours, peer, theirs, note)
