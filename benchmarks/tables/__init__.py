"""Levelled tables: the timings here, and in `__main__.py` a long search for more tables.

`table.py` runs the complete search for tables of one shape, and `walk.py` a heuristic one.
"""

from collections.abc import Callable, Iterator
from random import Random

from benchmarks.harness import Row, call, command, scratch

_SETTLED = [f"open-{number}" for number in (1, 2, 3, 4, 11, 13)]


def _disguised(model: str, extra: int, rng: Random) -> str:
    """Return a model under other names, with further nodes before it and after it."""
    import gdag

    graph = gdag.load(model)
    numbers = rng.sample(range(100), len(graph.nodes))
    new = {name: f"v{number}" for name, number in zip(graph.nodes, numbers, strict=True)}
    lines = [f"{new[a]} -> {new[b]}" for a, _, b in graph.edges]
    observed = [new[name] for name in graph.observed]
    for i in range(extra):
        # A cause of all five, or an effect of two, makes no other part interesting.
        parents = rng.sample(observed, 2)
        lines += [f"w{i} -> {v}" for v in observed] if i < 2 else [f"{v} -> w{i}" for v in parents]
    return "\n".join([*lines, *(f"latent {new[name]}" for name in graph.latent)])


def _search(model: str) -> Callable[[], str]:
    import gdag

    graph = gdag.load(model)
    return lambda: gdag.classify(graph, only="ordered-support", timeout=150).verdict


def _check_all() -> Callable[[], int]:
    from benchmarks.tables.table import known_tables

    tables = list(known_tables())
    return lambda: len([table.confirm(graph) for graph, table in tables])


def _fires_where_saturated() -> Callable[[], tuple[int, int, int]]:
    from gdag.asp.criterion import criterion_named
    from gdag.deadline import NEVER
    from gdag.reasoner.enumeration.graphs import facet_sets, unlabelled_dags
    from gdag.reasoner.enumeration.grounded import GroundedCriteria
    from gdag.reasoner.enumeration.packed import pack

    def count() -> tuple[int, int, int]:
        grounded, saturated, fired = GroundedCriteria(), set(), set()
        for arrows in unlabelled_dags(5):
            graphs = {pack(5, arrows, facets) for facets in facet_sets(5, arrows)}
            saturated |= grounded.firing(criterion_named("hlp"), graphs, NEVER)
            fired |= grounded.firing(criterion_named("levelled-table"), graphs, NEVER)
        return len(fired), len(saturated), len(fired & saturated)

    return count


def rows(seed: int) -> Iterator[Row]:
    rng = Random(seed)
    for job, extra in (("", None), (", renamed", 0), (", among 12 nodes", 7), (", among 50", 45)):
        graphs = _SETTLED
        if extra is not None:
            graphs = [str(scratch(f"{m}.gdag", _disguised(m, extra, rng))) for m in _SETTLED]
        runs = [command("classify", graph, repeat=2) for graph in graphs]
        assert all("interesting, by the levelled-table" in run.value for run in runs)
        slowest = max(runs, key=lambda run: run.seconds)
        yield Row(f"`gdag classify`, the slowest of the six settled `open-N`{job}", slowest)
    for model in ("open-1", "open-3", "open-2"):
        ours = call(_search, model, repeat=1)
        yield Row(f"search `{model}` for an ordered support of five rows", ours, note=ours.value)
    ours = call(_check_all, repeat=1)
    yield Row("check every listed table", ours, note=f"{ours.value} tables")
    ours = call(_fires_where_saturated, repeat=1)
    assert ours.value[2] == 0
    note = "it fires on {:,}, and of the {:,} that meet the HLP condition on {}".format(*ours.value)
    yield Row("apply the list to every mDAG on five nodes", ours, note=note)
