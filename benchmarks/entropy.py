"""Entropic proofs beside psitip, and the cost of `check` and `inequalities`.

psitip needs `pycddlib<3`. It installs `lark-parser` over `lark`, so install lark again after it.
"""

import random
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any, NamedTuple

from benchmarks.harness import Row, call, command, installed, scratch

PIENAAR = "I(E:D|A=0) - I(F:D|A=0) + I(F:D|A=1) - I(E:D|A=1) <= H(D)"
WITNESS = "F = A*D; E = (A xor 1)*D + 2*A"

Term = tuple[int, list[int], list[int], list[int]]
"""A coefficient times I(x:y|given), or H(x|given) if y is empty."""


class Problem(NamedTuple):
    """The claim that a sum of terms is not negative, in a DAG on nodes 0 to `size` - 1."""

    size: int
    edges: list[tuple[int, int]]
    terms: list[Term]


def _ring(size: int) -> Problem:
    """The triangle's monogamy inequality, at the far ends of paths that use up the nodes."""
    edges = [(0, 3), (0, 4), (1, 3), (1, 5), (2, 4), (2, 5)]
    ends = [3, 4, 5]
    for v in range(6, size):
        side = 1 + v % 2
        edges.append((ends[side], v))
        ends[side] = v
    a, b, c = ([v] for v in ends)
    return Problem(size, edges, [(1, a, [], []), (-1, a, b, []), (-1, a, c, [])])


def _random(rng: random.Random, size: int, density: float, kind: str) -> Problem:
    """An inequality on every node of a random DAG.

    An evident one adds informations and subtracts a Markov statement. A true one bounds what a
    node shares with the others by its parents' entropy, and adds Han's inequality on some nodes.
    A false one is evident but for a large negative term. A hidden one is the instrumental
    inequality of the first node, and does not mention the nodes on the way to the last two.
    A stubborn one fails only on a parity, so gdag's shortcuts do not help.
    """
    edges = [pair for pair in combinations(range(size), 2) if rng.random() < density]
    last = size - 1
    parents = [u for u, v in edges if v == last][: last - 1] or [0]
    edges = [(u, v) for u, v in edges if v != last] + [(u, last) for u in parents]
    others = [u for u in range(last) if u not in parents]
    if kind == "hidden":
        edges = sorted({*edges, (0, 2), (1, 2), (2, last), (1, last)} - {(0, 1), (0, last)})
        children = [v for u, v in edges if u == 0]
        seen = sorted({*children, last - 1, last})
        return Problem(size, edges, [(1, children, [], []), (-1, [0], seen, [])])
    if kind == "stubborn":
        edges = sorted({*edges, (0, 2), (1, 2)} - {(0, 1)})
        return Problem(size, edges, [(1, [0], [1], list(range(3, size))), (-1, [0], [1], [2])])
    if kind == "true":
        chosen = rng.sample(range(size), size - 2)
        han: list[Term] = [(1, [u for u in chosen if u != v], [], []) for v in chosen]
        han.append((1 - len(chosen), chosen, [], []))
        return Problem(size, edges, [(1, parents, [], []), (-1, [last], others, []), *han])
    terms: list[Term] = [(-1, [last], others, parents)]
    for _ in range(4):
        nodes = rng.sample(range(size), size)
        terms.append((rng.randint(1, 3), nodes[:2], nodes[2:4], nodes[4 : rng.randint(4, size)]))
    if kind == "false":
        terms.append((-1, list(range(last)), [], [last]))
    return Problem(size, edges, terms)


def _spec(problem: Problem) -> str:
    nodes = [f"X{v}" for v in range(problem.size)]
    return "; ".join(nodes + [f"X{u} -> X{v}" for u, v in problem.edges])


def _text(problem: Problem) -> str:
    parts = []
    for weight, *sets in problem.terms:
        x, y, given = (",".join(f"X{v}" for v in nodes) for nodes in sets)
        parts.append(f"{weight:+} {f'I({x}:{y}' if y else f'H({x}'}{f'|{given}' if given else ''})")
    return " ".join(parts) + " >= 0"


def ours(problems: list[Problem]) -> Callable[[], Any]:
    import gdag

    gdag.prove(gdag.parse("A -> B"), "H(A) <= H(A,B)")
    texts = [(_spec(problem), _text(problem)) for problem in problems]
    return lambda: [gdag.prove(gdag.parse(g), text, timeout=300).proved for g, text in texts]


def theirs(problems: list[Problem]) -> Callable[[], Any]:
    from psitip import BayesNet, Comp, H, I, PsiOpts, rv

    PsiOpts.setting(solver="ortools.GLOP")

    def prove(problem: Problem) -> bool:
        nodes = [rv(f"X{v}") for v in range(problem.size)]
        net = BayesNet()
        for v, node in enumerate(nodes):
            net += (sum((nodes[u] for u, w in problem.edges if w == v), Comp.empty()), node)
        total = 0
        for weight, *sets in problem.terms:
            x, y, given = (sum((nodes[v] for v in s), Comp.empty()) for s in sets)
            total = (I(x & y | given) if sets[1] else H(x | given)) * weight + total
        return bool(net.get_region().implies(total >= 0))

    prove(_ring(6))
    return lambda: list(map(prove, problems))


def _proofs(job: str, problems: list[Problem], repeat: int) -> Row:
    mine = call(ours, problems, repeat=repeat)
    note = f"{sum(map(bool, mine.value))} of {len(problems)} proved"
    if not installed("psitip"):
        return Row(job, mine, note=note)
    peer = call(theirs, problems, repeat=repeat, cap=40)
    note += "" if peer.capped or peer.value == mine.value else f"; psitip says {peer.value}"
    return Row(job, mine, "psitip", peer, note)


def checking(graph: str, table: str) -> Callable[[], Any]:
    import gdag

    loaded = gdag.load(graph)

    def job() -> str:
        return str(gdag.check(loaded, table)).partition("\n")[0]

    return job


def _sample(rng: random.Random, size: int) -> str:
    draws = ((rng.getrandbits(1), rng.getrandbits(1)) for _ in range(size))
    return "A,D,E,F\n" + "".join(f"{a},{d},{(1 - a) * d + 2 * a},{a * d}\n" for a, d in draws)


def rows(seed: int) -> Iterator[Row]:
    rng = random.Random(seed)
    for size in range(7, 11):
        repeat = 3 if size < 9 else 1
        yield _proofs(f"prove, {size} nodes, monogamy", [_ring(size)], repeat)
        for kind in ("evident", "true", "hidden", "false", "stubborn"):
            batch = [_random(rng, size, density, kind) for density in (0.2, 0.4, 0.6)]
            yield _proofs(f"prove, {size} nodes, 3 {kind} inequalities", batch, repeat)
    yield Row("gdag prove hlp-16, inequality 4", command("prove", "hlp-16", PIENAAR))
    yield Row("gdag check hlp-16, formulas", command("check", "hlp-16", WITNESS))
    mine = call(checking, "hlp-16", WITNESS)
    yield Row("check hlp-16, formulas", mine, note=mine.value)
    for size in (10_000, 1_000_000):
        mine = command("check", "hlp-16", scratch("sample.csv", _sample(rng, size)))
        yield Row(f"gdag check hlp-16, {size:,} rows", mine, note=mine.value.partition("\n")[0])
    for arguments in ("instrumental", "triangle", "hlp-16 --fine-grain A", "square"):
        mine = command("inequalities", *arguments.split(), repeat=1)
        yield Row(f"gdag inequalities {arguments}", mine, note=mine.value.partition("\n")[0])
