"""`moral` beside a plain encoding, `moralize` beside networkx, the counts, and the reduction."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import combinations, product
from random import Random
from typing import Any

from benchmarks.harness import DATA, Measure, Row, call, command, scratch

CAP = 10

Edges = list[tuple[int, int]]
Job = Callable[[], Any]

# Nodes, the least and most parents of a node, and how far back in the order they may lie.
SPARSE = [(100, 0, 3, 100), (1000, 0, 4, 1000), (1000, 1, 4, 15), (10_000, 0, 3, 10_000)]
MORE_SPARSE = [(300, 3, 3, 300), (3000, 2, 2, 3000), (3000, 0, 6, 3000), (10_000, 1, 3, 30)]
DENSE = [(30, 0, 9, 30), (100, 0, 10, 100), (150, 0, 40, 150)]


def _arrows(rng: Random, n: int, least: int, most: int, window: int) -> Edges:
    name, arrows = rng.sample(range(n), n), []
    for i in range(n):
        earlier = range(max(0, i - window), i)
        parents = rng.sample(earlier, min(len(earlier), rng.randint(least, most)))
        arrows += [(name[j], name[i]) for j in parents]
    return arrows


def _moralised(arrows: Edges) -> Edges:
    families: dict[int, list[int]] = {}
    for u, v in arrows:
        families.setdefault(v, [v]).append(u)
    return sorted({pair for nodes in families.values() for pair in combinations(sorted(nodes), 2)})


def _with_changes(rng: Random, edges: Edges) -> list[Edges]:
    """Return the graph, the graph with three more edges, and the graph with three fewer."""
    n, more = 1 + max(v for _, v in edges), set(edges)
    while len(more) < min(len(edges) + 3, n * (n - 1) // 2):
        u, v = sorted(rng.sample(range(n), 2))
        more.add((u, v))
    return [edges, sorted(more), sorted(set(edges) - set(rng.sample(edges, 3)))]


def _networks() -> Iterator[Edges]:
    import gdag

    for path in sorted(DATA.glob("networks/*.txt")):
        yield _moralised(list(gdag.load(path).dag.edges))


def _graph(edges: Any, mark: str = "--", nodes: Any = ()) -> Any:
    import gdag

    return gdag.Graph(map(str, nodes), [(str(u), mark, str(v)) for u, v in edges])


def gdag_moral(instances: list[Edges], timeout: float = CAP) -> Job:
    from gdag import moral

    graphs = [_graph(edges) for edges in instances]

    def decide(graph: Any) -> tuple[bool | None, bool, float]:
        started = time.process_time()
        answer = moral(graph, timeout=timeout)
        return answer.moral, answer.verified, time.process_time() - started

    return lambda: [decide(graph) for graph in graphs]


def plain_moral(edges: Edges) -> Job:
    """Guess arrows, forbid cycles with `#edge`, and demand the marriages."""
    from gdag.asp.rules import program
    from gdag.asp.solver import Solver

    facts = "".join(f"adjacent({u},{v}).adjacent({v},{u})." for u, v in edges)
    return lambda: Solver(program("morality/orientations"), facts).satisfiable()


def gdag_moralize(arrows: Edges) -> Job:
    from gdag import Graph, moralize

    graph = _graph(arrows, "->")
    return lambda: len(moralize(Graph.of(graph)).edges)


def networkx_moralize(arrows: Edges) -> Job:
    import networkx as nx

    graph = nx.DiGraph([(str(u), str(v)) for u, v in arrows])
    return lambda: nx.moral_graph(graph).number_of_edges()


def labelled_counts(reductions: bool) -> Job:
    """Each graph of the atlas stands for n! / |Aut| labelled graphs."""
    import networkx as nx

    from gdag import moral

    cases = []
    for graph in nx.graph_atlas_g()[1:]:
        symmetries = sum(1 for _ in nx.isomorphism.GraphMatcher(graph, graph).isomorphisms_iter())
        cases.append((_graph(graph.edges, nodes=graph), math.factorial(len(graph)) // symmetries))

    def count() -> list[int]:
        counts = [0] * 7
        for graph, copies in cases:
            counts[len(graph.nodes) - 1] += copies * moral(graph, reductions=reductions).moral
        return counts

    return count


def formulas(seed: int, count: int, variables: int, clauses: int) -> Job:
    """Decide renamed graphs of random formulas, and compare with a truth table."""
    from gdag import moral, reduce

    rng, cases = Random(seed), []
    for _ in range(count):
        chosen = [rng.sample(range(1, variables + 1), 3) for _ in range(clauses)]
        formula = [{rng.choice((x, -x)) for x in clause} for clause in chosen]
        table = product(*[(x, -x) for x in range(1, variables + 1)])
        truth = any(all(not clause.isdisjoint(row) for clause in formula) for row in table)
        reduction = reduce(formula)
        old = rng.sample(reduction.nodes, len(reduction.nodes))
        new = {name: v for v, name in enumerate(old)}
        graph = _graph([(new[a], new[b]) for a, b in reduction.edges])
        cases.append((formula, truth, reduction, old, graph))

    def decide() -> str:
        tally: Counter[str] = Counter()
        for formula, truth, reduction, old, graph in cases:
            answer = moral(graph)
            assert answer.moral in (truth, None), formula
            if answer.dag:
                dag = _graph([(old[int(a)], old[int(b)]) for a, b in answer.dag], "->")
                true = {i if value else -i for i, value in reduction.decode(dag).values.items()}
                assert all(clause & true for clause in formula), formula
            tally[_word(answer.moral, answer.verified)] += 1
        return _tally(tally)

    return decide


def _word(moral: bool | None, verified: bool) -> str:
    if moral is None:
        return "unknown"
    return "moral" if moral else "refuted" if verified else "not moral by the solver alone"


def _tally(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {word}" for word, count in sorted(counts.items()))


def _note(ours: Measure) -> str:
    tally = _tally(Counter(_word(moral, verified) for moral, verified, _ in ours.value))
    return f"{tally}; slowest {max(seconds for *_, seconds in ours.value):.2g} CPU s"


def _beside_plain(job: str, instances: list[Edges]) -> Row:
    ours = call(gdag_moral, instances, repeat=1, cap=CAP * len(instances))
    runs = [call(plain_moral, edges, repeat=1, cap=CAP) for edges in instances]
    for (moral, *_), run in zip(ours.value, runs, strict=True):
        assert run.capped or moral in (run.value, None)
    theirs = Measure(
        sum(run.seconds for run in runs),
        sum(run.cpu for run in runs),
        max(run.megabytes for run in runs),
    )
    capped = f"; {sum(run.capped for run in runs)} of the peer's runs count as {CAP} s"
    return Row(job, ours, "plain `#edge` encoding", theirs, _note(ours) + capped)


def _alone(job: str, instances: list[Edges], timeout: float = CAP) -> Row:
    ours = call(gdag_moral, instances, timeout, repeat=1, cap=60 + timeout * len(instances))
    return Row(job, ours, note=_note(ours))


def _many_cliques(rng: Random, pairs: int) -> list[Edges]:
    """A complete graph less a matching has 2^pairs maximal cliques. Children let it be entered."""
    n = 2 * pairs
    party = [(u, v) for u, v in combinations(range(n), 2) if u // 2 != v // 2]
    instances = [party]
    for children in (1, 2, 4, 8):
        sides = [(2 * i + rng.randrange(2), n + c) for c in range(children) for i in range(pairs)]
        instances.append(party + sides)
    return instances


def rows(seed: int) -> Iterator[Row]:
    rng = Random(seed)

    def suite(shapes: list[tuple[int, int, int, int]]) -> list[Edges]:
        return [g for shape in shapes for g in _with_changes(rng, _moralised(_arrows(rng, *shape)))]

    yield Row("`gdag moral verma-pearl-g4`", command("moral", "verma-pearl-g4"))
    for n in (1000, 10_000):
        arrows = _arrows(rng, n, 0, 4, n)
        dag = scratch("dag.gdag", "\n".join(f"{u} -> {v}" for u, v in arrows))
        made = command("moralize", dag)
        yield Row(f"`gdag moralize`, {n:,} nodes", made)
        yield Row(f"`gdag moral`, {n:,} nodes", command("moral", scratch("moral.gdag", made.value)))
        theirs = call(networkx_moralize, arrows)
        yield Row(f"`moralize`, {n:,} nodes", call(gdag_moralize, arrows), "networkx", theirs)

    for reductions in (True, False):
        ours = call(labelled_counts, reductions, repeat=1)
        assert ours.value == [1, 2, 8, 61, 882, 24_454, 1_270_775]
        job = "`moral`, all graphs of up to 7 nodes" + ("" if reductions else ", rule file alone")
        yield Row(job, ours, note="the published counts")
    for count, variables, clauses in ((200, 3, 18), (3, 10, 60)):
        ours = call(formulas, seed, count, variables, clauses, repeat=1)
        job = f"`moral`, {count} formulas of {variables} variables and {clauses} clauses"
        yield Row(job, ours, note=ours.value)

    networks = [g for edges in _networks() for g in _with_changes(rng, edges)]
    instances = networks + suite(SPARSE + DENSE)
    yield _beside_plain(f"`moral`, {len(instances)} networks, sparse and dense graphs", instances)
    instances = suite(3 * (SPARSE + MORE_SPARSE + DENSE))
    yield _alone(f"`moral`, {len(instances)} more sparse and dense graphs", instances)
    yield _alone("`moral`, 100,000 nodes", [_moralised(_arrows(rng, 10**5, 0, 3, 10**5))], 30)
    yield _alone("`moral`, 5 graphs with 2^50 maximal cliques", _many_cliques(rng, 50))
