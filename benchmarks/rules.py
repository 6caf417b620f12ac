"""Users' rules: the rule test, `classify --rules`, `ask` and `find`."""

import random
import re
import warnings
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path

import gdag
from benchmarks.harness import Row, call, command, installed, scratch

_PAGE = Path(__file__).parents[1] / "docs" / "rules.md"


def _tutorial(name: str) -> Path:
    found = re.search(rf"file={name}\n(.*?)```", _PAGE.read_text(encoding="utf-8"), re.S)
    assert found
    return scratch(name, found[1])


def _study(seed: int, n: int) -> str:
    """Return a sparse DAG whose last two nodes are the exposure and the outcome."""
    rng = random.Random(seed)
    edges = {(u, v) for v in range(1, n) for u in rng.sample(range(min(v, n - 2)), min(v, 2))}
    lines = [f"V{u} -> V{v}" for u, v in sorted(edges | {(n - 2, n - 1)})]
    return "\n".join([f"V{n - 2} [exposure]", f"V{n - 1} [outcome]", *lines])


def _ask(spec: str, rules: Path, minimal: bool, limit: int) -> Callable[[], int]:
    graph = gdag.parse(spec)
    return lambda: len(gdag.ask(graph, rules, minimal=minimal, limit=limit).answers)


def _networkx(spec: str) -> Callable[[], int]:
    import networkx as nx

    graph = gdag.parse(spec)
    (x,), (y,) = graph.flagged("exposure"), graph.flagged("outcome")
    dag = nx.DiGraph((a, b) for a, _, b in graph.edges)
    others = sorted(set(dag) - {x, y} - nx.descendants(dag, x))
    dag.remove_edges_from(list(dag.out_edges(x)))
    sizes = range(len(others) + 1)
    return lambda: sum(
        nx.is_d_separator(dag, x, y, set(z)) for size in sizes for z in combinations(others, size)
    )


def _pgmpy(spec: str) -> Callable[[], int]:
    warnings.simplefilter("ignore", FutureWarning)
    from pgmpy.base import DAG
    from pgmpy.inference import CausalInference

    graph = gdag.parse(spec)
    (x,), (y,) = graph.flagged("exposure"), graph.flagged("outcome")
    inference = CausalInference(DAG([(a, b) for a, _, b in graph.edges]))
    return lambda: len(inference.get_all_backdoor_adjustment_sets(x, y))


def _classify(name: str, rules: Path) -> Callable[[], str]:
    graph = gdag.load(name)
    return lambda: gdag.classify(graph, rules=rules).verdict


def _find(conditions: dict[str, object]) -> Callable[[], int]:
    return lambda: len(gdag.find(**conditions).graphs)  # type: ignore[arg-type]


def rows(seed: int) -> Iterator[Row]:
    printed, corrected, backdoor = map(_tutorial, ("printed.lp", "corrected.lp", "backdoor.lp"))
    yield Row(
        "`classify hlp-17 --rules`, command", command("classify", "hlp-17", "--rules", corrected)
    )
    yield Row("the same, call", call(_classify, "hlp-17", corrected))
    yield Row("refute Theorem 3 as printed, call", call(_test, printed))
    yield Row("`rules test` of the corrected rule", command("rules", "test", corrected, repeat=1))

    spec = _study(seed, 16)
    study = scratch("study.gdag", spec)
    yield Row("`ask --minimal`, 16 nodes, command", command("ask", study, backdoor, "--minimal"))
    ours, theirs = call(_ask, spec, backdoor, False, 0), call(_networkx, spec, repeat=1)
    assert ours.value == theirs.value
    yield Row("all back-door sets, 16 nodes", ours, "networkx", theirs, f"{ours.value} sets")
    ours = call(_ask, spec, backdoor, True, 0)
    peer = call(_pgmpy, spec, repeat=1, cap=60) if installed("pgmpy") else None
    yield Row("minimal ones", ours, "pgmpy" if peer else "", peer, f"{ours.value} sets")
    for n in (200, 2000):
        ours = call(_ask, _study(seed, n), backdoor, True, 10, repeat=1)
        yield Row(f"ten minimal ones, {n:,} nodes", ours, note=f"{ours.value} sets")

    yield Row("`find --like bell`, command", command("find", "--like", "bell"))
    chain = "; ".join(f"X{i} -> X{i + 1}" for i in range(11)) + "; X2 <-> X3; X7 <-> X8"
    searches: dict[str, dict[str, object]] = {
        "Bell's independences": {"like": gdag.load("bell")},
        "a pattern on six nodes": {"like": gdag.parse("A -> B -> C -> D <-> E <- F")},
        "the fewest edits, 12 nodes": {"near": gdag.parse(chain)},
        "Pienaar's closing question": {"nodes": 6, "fires": "e-separation", "silent": "skeleton"},
    }
    for job, conditions in searches.items():
        ours = call(_find, conditions, repeat=1)
        yield Row(f"find: {job}, call", ours, note=f"{ours.value} graphs")


def _test(rules: Path) -> Callable[[], bool | None]:
    from gdag.reasoner.user_rules.testing import check_rules

    return lambda: check_rules(rules).passed
