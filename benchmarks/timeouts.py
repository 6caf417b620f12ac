"""Give each command that takes `--timeout` an input that is too hard, and see when it stops.

`tests/test_timeouts.py` runs the same cases for their answers.
"""

import json
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from itertools import combinations, product
from typing import Any, NamedTuple

import gdag
from benchmarks.harness import Measure, Row, scratch

TIMEOUT = 2.0

# It fails only on a parity, which no shortcut of `prove` tries.
_INEQUALITY = f"I(X0:X1|X2) <= I(X0:X1|{','.join(f'X{v}' for v in range(3, 12))})"
_DENSE = "; ".join(f"X{u} -> X{v}" for u, v in combinations(range(12), 2) if (u + v) % 3 != 1)
_PIGEONS = "1 { in(P, 1..13) } 1 :- P = 1..14. :- in(P, H), in(Q, H), P < Q. #show in/2."


class Case(NamedTuple):
    """A command's arguments, and whether its JSON, or else its message, says "unknown"."""

    arguments: Callable[[], list[object]]
    unknown: Callable[[Any], bool]


def _null(key: str) -> Callable[[Any], bool]:
    return lambda answer: answer[key] is None


def _incomplete(answer: Any) -> bool:
    return not answer["complete"]


def _ring(size: int) -> str:
    return "; ".join(f"X{v} <-> X{(v + 1) % size}" for v in range(size))


def _network(size: int, parents: int, hidden: int = 0) -> object:
    """Return a file with a random DAG, of which the first nodes are `hidden`."""
    rng = random.Random(size)
    lines = [f"X{rng.randrange(v)} -> X{v}" for v in range(1, size) for _ in range(parents)]
    lines += [f"X{v} [latent]" for v in range(hidden)]
    return scratch(f"network-{size}-{parents}-{hidden}.gdag", "\n".join(lines))


def _layers(count: int, width: int, more: str = "") -> object:
    """Return a file with full layers of nodes, which make many paths."""
    groups = [" ".join(f"X{i * width + j}" for j in range(width)) for i in range(count)]
    chain = " -> ".join(f"{{{group}}}" for group in groups)
    return scratch(f"layers-{count}{more[:3]}.gdag", f"{chain}; {more}")


def _table(columns: int, rows: int, values: int, noise: float = 1) -> object:
    """Return a sample, whose cells mostly copy one hidden value if there is little noise."""
    rng = random.Random(columns)
    lines = [",".join(f"X{v}" for v in range(columns))]
    for _ in range(rows):
        common = rng.randrange(values)
        cells = (rng.randrange(values) if rng.random() < noise else common for _ in range(columns))
        lines.append(",".join(f"v{cell}" for cell in cells))
    return scratch(f"table-{columns}-{rows}-{values}.csv", "\n".join(lines))


def _elegant() -> object:
    """Return the table of the elegant joint measurement on the triangle."""
    weights = {1: 25, 2: 1, 3: 5}
    rows = product(range(4), repeat=3)
    lines = [f"{a},{b},{c},{weights[len({a, b, c})]}/256" for a, b, c in rows]
    return scratch("elegant.csv", "\n".join(["A,B,C,p", *lines]))


def _formula() -> object:
    """Return a file with the graph of a random formula at the threshold of satisfiability."""
    rng = random.Random(2)
    clauses = [[rng.choice((v, -v)) for v in rng.sample(range(1, 61), 3)] for _ in range(260)]
    return scratch("formula.gdag", str(gdag.reduce(clauses)))


def _pattern_proof() -> object:
    """Return a stored answer whose checker must test every pair of a large ring."""
    graph = gdag.parse(_ring(1500)).to_json()
    kind = "independence-pattern"
    certificate = {"kind": kind, "criterion": kind, "stuck": graph["observed"]}
    answer = {"format": 1, "question": "classify", "verdict": "interesting", "criterion": kind}
    return scratch("proof.json", json.dumps(answer | {"graph": graph, "certificate": certificate}))


def _spec() -> object:
    return scratch("spec.gdag", f'{_DENSE}\nquery proved "{_INEQUALITY}"')


def _criterion() -> object:
    header = '%! name = "slow"\n%! proves = "interesting"\n'
    large = "large :- 5 { observed(V) }.\n"
    rules = _PIGEONS.partition(" #show")[0].replace("1..14.", "1..14, large.")
    return scratch("slow.lp", f"{header}{large}{rules}\napplies :- large.\n")


def _complete_pattern() -> str:
    return "; ".join(f"{a} o-o {b}" for a, b in combinations("ABCDEF", 2))


CASES = {
    "classify": Case(lambda: [_layers(40, 40)], lambda answer: answer["verdict"] == "unknown"),
    "gap": Case(lambda: [_layers(40, 40)], _null("gap")),
    "check": Case(lambda: ["triangle", _elegant()], _null("in_C")),
    "compare": Case(lambda: [_layers(20, 30), _layers(20, 30, "X40 <-> X70")], _null("equivalent")),
    "verify": Case(lambda: [_pattern_proof()], _null("valid")),
    "independencies": Case(lambda: [_network(60, 2), "--all", "--limit", 0], _incomplete),
    "run": Case(lambda: [_spec()], lambda answer: answer["answers"][0]["holds"] is None),
    "draw": Case(lambda: [_network(2000, 2)], lambda message: "not ready in time" in message),
    "inequalities": Case(lambda: [_ring(6)], _incomplete),
    "prove": Case(lambda: [_DENSE, _INEQUALITY], _null("proved")),
    "support": Case(lambda: [_ring(3), _table(3, 500, 9)], _null("feasible")),
    "discover": Case(lambda: [_table(60, 4000, 2, 0.5)], _null("edges")),
    "falsify": Case(lambda: [_network(300, 2), _table(300, 1500, 2)], _null("rejected")),
    "structures": Case(lambda: [_complete_pattern(), "--limit", 10**6], _null("complete")),
    "census": Case(
        lambda: ["--observed", 5, "--workers", 1], lambda answer: answer["unknown"] != 0
    ),
    "find": Case(lambda: ["--observed", 6, "--verdict", "unknown"], _null("exists")),
    "ask": Case(lambda: ["bell", "-e", _PIGEONS], _null("satisfiable")),
    "rules": Case(lambda: ["test", _criterion(), "--nodes", 6], _null("passed")),
    "moral": Case(lambda: [_formula()], _null("moral")),
    "census --gaps": Case(
        lambda: ["--observed", 5, "--workers", 1], lambda answer: answer["gap_unknown"] != 0
    ),
    "census --classes": Case(lambda: ["--observed", 4], _incomplete),
    "inequalities --probabilities": Case(
        lambda: ["bell", "--values", "X=3,Y=3,A=4,B=4"], _incomplete
    ),
}


def attempt(name: str, timeout: float) -> tuple[float, Any]:
    """Return how long a case took, and its JSON, or its message if it printed none."""
    arguments = [*CASES[name].arguments(), "--timeout", timeout, "--json"]
    line = [sys.executable, "-m", "gdag", *name.split(), *map(str, arguments)]
    start = time.perf_counter()
    done = subprocess.run(line, capture_output=True, text=True, timeout=timeout + 60)
    return time.perf_counter() - start, json.loads(done.stdout) if done.stdout else done.stderr


def rows(_seed: int) -> Iterator[Row]:
    for name, case in CASES.items():
        seconds, answer = attempt(name, TIMEOUT)
        note = "unknown" if case.unknown(answer) else "FAULT: it was not too hard"
        yield Row(f"`gdag {name} --timeout {TIMEOUT:g}`", Measure(seconds, 0, 0), note=note)
