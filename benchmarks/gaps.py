"""`gap` beside `classify` on the same graphs, and the four-node census of gaps."""

import json
from collections import Counter
from collections.abc import Iterator
from random import Random

from benchmarks.classification import gdag_classify, hidden_graph
from benchmarks.harness import Row, call, command
from benchmarks.structure import Job


def gdag_gap(texts: list[str]) -> Job:
    import gdag

    graphs = [gdag.parse(text) for text in texts]
    words = {True: "with a gap", False: "without", None: "unknown"}
    return lambda: dict(Counter(words[gdag.gap(graph).gap] for graph in graphs))


def rows(seed: int) -> Iterator[Row]:
    rng = Random(seed)
    for model in ("bell", "hlp-16", "hard-7"):
        ours, theirs = (command(name, model, repeat=5) for name in ("gap", "classify"))
        yield Row(f"`gdag gap {model}`", ours, "`gdag classify`", theirs)
    for n, count in ((12, 100), (100, 20), (1000, 10)):
        texts = [
            hidden_graph(rng, n, rng.choice((2, 3)), rng.choice((0.05, 0.3))) for _ in range(count)
        ]
        ours, theirs = (call(job, texts, repeat=1) for job in (gdag_gap, gdag_classify))
        note = ", ".join(f"{k} {answer}" for answer, k in sorted(ours.value.items()))
        yield Row(f"`gap`, {count} random graphs of {n:,} nodes", ours, "`classify`", theirs, note)
    census = command("census", "--observed", 4, "--gaps", "--verify", "--json", repeat=2)
    note = f"{json.loads(census.value)['gap']} gaps"
    yield Row("`gdag census --observed 4 --gaps --verify`", census, note=note)
