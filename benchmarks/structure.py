"""Separation, minimal separators and projection."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from random import Random
from typing import Any

from benchmarks.harness import DATA, Row, call, command, installed, scratch

Edges = list[tuple[str, str]]
Job = Callable[[], Any]


def random_edges(rng: Random, n: int, parents: int = 2, reach: int = 200) -> Edges:
    """Return a DAG in which each node has up to `parents` of the `reach` nodes before it."""
    earlier = (range(max(0, v - reach), v) for v in range(n))
    return [
        (f"n{u}", f"n{v}")
        for v, before in enumerate(earlier)
        for u in rng.sample(before, min(len(before), rng.randint(1, parents)))
    ]


def spec(edges: Edges, latent: list[str] | None = None) -> str:
    return "".join([f"{v} [latent]\n" for v in latent or ()] + [f"{a} -> {b}\n" for a, b in edges])


def _network(name: str) -> Edges:
    lines = (DATA / "networks" / f"{name}.txt").read_text().splitlines()
    return [(line.split()[0], line.split()[2]) for line in lines if "->" in line]


def _nodes(edges: Edges) -> list[str]:
    return sorted({v for edge in edges for v in edge})


def _queries(rng: Random, edges: Edges, count: int) -> list[Any]:
    nodes = _nodes(edges)
    drawn = (rng.sample(nodes, rng.randint(2, 12)) for _ in range(count))
    return [({x}, {y}, set(given)) for x, y, *given in drawn]


def gdag_separation(edges: Edges, queries: list[Any]) -> Job:
    import gdag

    graph = gdag.parse(spec(edges))
    return lambda: graph.separated_many(queries)


def gdag_separation_afresh(edges: Edges, queries: list[Any]) -> Job:
    """Ground the rules again in each run."""
    from gdag.reasoner.structure import walks

    answer = gdag_separation(edges, queries)

    def afresh() -> Any:
        walks._recent.clear()
        return answer()

    return afresh


def networkx_separation(edges: Edges, queries: list[Any]) -> Job:
    import networkx as nx

    graph = nx.DiGraph(edges)
    return lambda: [nx.is_d_separator(graph, *query) for query in queries]


def pgmpy_separation(edges: Edges, queries: list[Any]) -> Job:
    from pgmpy.base import DAG

    graph = DAG(edges)
    return lambda: [not graph.is_dconnected(*x, *y, list(z)) for x, y, z in queries]


_RULE_TABLE = """
EDGES --> <--
SETS X, Z
START <-- AT X
OUTPUT ...

--> | <-- | current in Z
... | ... | current not in Z
"""


def ciflypy_separation(edges: Edges, queries: list[Any]) -> Job:
    import ciflypy

    index = {name: i for i, name in enumerate(_nodes(edges))}
    table = ciflypy.Ruletable(_RULE_TABLE, table_as_string=True)
    graph = ciflypy.Graph({"-->": [(index[a], index[b]) for a, b in edges]}, table)

    def separated(x: set[str], y: set[str], given: set[str]) -> bool:
        sets = {"X": [index[v] for v in x], "Z": [index[v] for v in given]}
        return index[min(y)] not in ciflypy.reach(graph, sets, table)

    return lambda: [separated(*query) for query in queries]


def gdag_separators(edges: Edges) -> Job:
    import gdag

    graph = gdag.parse(spec(edges))
    return lambda: len(gdag.independencies(graph).independencies)


def pydagitty_separators(edges: Edges) -> Job:
    from pydagitty import DAG, Node

    node = {name: Node(name) for name in _nodes(edges)}
    graph = DAG(paths=[node[a] >> node[b] for a, b in edges])
    return lambda: len(graph.implied_conditional_independencies().items)


def gdag_project(text: str) -> Job:
    import gdag

    return lambda: len(gdag.project(gdag.parse(text)).facets)


def _separation_rows(name: str, edges: Edges, queries: list[Any]) -> Iterator[Row]:
    job = f"`separated_many`, {len(queries):,} queries, {name}"
    ours = call(gdag_separation, edges, queries, repeat=7)
    if installed("ciflypy"):
        theirs = call(ciflypy_separation, edges, queries, repeat=7)
        assert ours.value == theirs.value
        yield Row(f"{job}, graph prepared", ours, "ciflypy", theirs)
    ours = call(gdag_separation_afresh, edges, queries, repeat=2)
    # These peers take minutes on a large graph, and keep nothing from one query to the next.
    share = 20 if len(edges) > 10_000 else 1
    for peer in filter(installed, ("networkx", "pgmpy")):
        theirs = call(globals()[f"{peer}_separation"], edges, queries[::share], repeat=1)
        assert ours.value[::share] == theirs.value, peer
        theirs = replace(theirs, seconds=share * theirs.seconds, cpu=share * theirs.cpu)
        note = f"the peer's time is {share} times that of one query in {share}" if share > 1 else ""
        yield Row(f"{job}, with the grounding", ours, peer, theirs, note)


def rows(seed: int) -> Iterator[Row]:
    rng = Random(seed)
    large = random_edges(rng, 20_000)
    cases = {"40 nodes": random_edges(rng, 40, 3), "1,000 nodes": random_edges(rng, 1000)}
    if DATA.exists():
        cases["munin"] = _network("munin")
    for name, edges in (cases | {"20,000 nodes": large}).items():
        yield from _separation_rows(name, edges, _queries(rng, edges, 1000))
    ladder = [(f"V{i}", f"V{i + step}") for i in range(20_000) for step in (1, 2)]
    asked = scratch("ladder.gdag", spec(ladder)), "V0 _||_ V20000 | V10000"
    yield Row("`gdag separated`, a ladder of 20,000 nodes", command("separated", *asked))
    if DATA.exists():
        ours, job = call(gdag_separators, _network("alarm")), "all minimal separators of alarm"
        theirs = (
            call(pydagitty_separators, _network("alarm"), repeat=1)
            if installed("pydagitty")
            else None
        )
        assert theirs is None or theirs.value == ours.value
        yield Row(job, ours, "pydagitty" * bool(theirs), theirs, f"{ours.value:,} found")
    path = scratch("large.gdag", spec(large, rng.sample(_nodes(large)[2:], 4000)))
    yield Row("`gdag separated`, 20,000 nodes", command("separated", path, "n0 _||_ n1"))
    yield Row("`gdag project`, 20,000 nodes", command("project", path))
    yield Row("`gdag skeleton`, 20,000 nodes", command("skeleton", path))
    hidden = [f"L{i}" for i in range(10_000)]
    chain = [*pairwise(hidden), *((v, v.lower()) for v in hidden)]
    yield Row("`project`, a chain of 10,000 latent nodes", call(gdag_project, spec(chain, hidden)))
    small, other = (scratch(f"{i}.gdag", spec(random_edges(rng, 100))) for i in range(2))
    yield Row(
        "`gdag independencies`, 100 nodes", command("independencies", small), note="to the limit"
    )
    yield Row("`gdag compare`, 100 nodes", command("compare", small, other))
