"""FCI on the alarm network and on a linear Gaussian model, beside andrey-core and causal-learn.

Every tool runs at one level, with G² or Fisher's z. Accuracy is measured against the true
pattern, and is the mean over several samples.
"""

import re
from contextlib import redirect_stdout
from functools import partial
from graphlib import TopologicalSorter
from io import StringIO

import numpy as np

import gdag
from benchmarks.harness import DATA, Measure, Row, call, command, installed, python, scratch

ALPHA = 0.01
HIDDEN = ("LVFAILURE", "HYPOVOLEMIA", "INTUBATION", "ERRCAUTER")
ALARM = DATA / "networks" / "alarm.bif"


def alarm(rows, seed):
    """Return category codes drawn from the network, and its graph."""
    text, rng = ALARM.read_text(), np.random.default_rng(seed)
    found = re.findall(r"variable (\w+) \{[^{]*\{([^}]*)\}", text)
    states = {name: re.findall(r"\w+", values) for name, values in found}
    families = {}
    for head, body in re.findall(r"probability \(([^)]*)\) \{([^}]*)\}", text):
        name, *parents = re.findall(r"\w+", head)
        table = np.zeros([len(states[v]) for v in (*parents, name)])
        for given, numbers in re.findall(r"(?:table|\(([^)]*)\))([^;]*);", body):
            values = zip(parents, re.findall(r"\w+", given), strict=True)
            table[tuple(states[v].index(value) for v, value in values)] = numbers.split(",")
        families[name] = parents, table.cumsum(-1)[..., :-1]
    columns = {}
    for name in TopologicalSorter({v: family[0] for v, family in families.items()}).static_order():
        parents, bounds = families[name]
        columns[name] = (rng.random((rows, 1)) > bounds[tuple(columns[v] for v in parents)]).sum(1)
    edges = [(u, "->", v) for v, (parents, _) in families.items() for u in parents]
    return {v: columns[v] for v in states if v not in HIDDEN}, gdag.Graph((), edges, latent=HIDDEN)


def gaussian(rows, seed, size=50, coded=0):
    """Return a sample with a hidden cause of three for every ten variables, and its graph.

    The variables numbered below `coded` are rounded to -1, 0 or 1 before they affect others.
    """
    rng = np.random.default_rng(seed)
    names = [f"X{v}" for v in rng.permutation(size)]
    parents = {v: [u for u in names[:i] if rng.random() < 3 / size] for i, v in enumerate(names)}
    hidden = [f"H{i}" for i in range(size // 10)]
    for u in hidden:
        for v in rng.choice(names, 3, replace=False):
            parents[v].append(u)
    columns = {u: rng.normal(size=rows) for u in hidden}
    for v in names:
        weights = rng.uniform(0.3, 0.9, len(parents[v])) * rng.choice([-1, 1], len(parents[v]))
        causes = (w * columns[u] for w, u in zip(weights, parents[v], strict=True))
        columns[v] = sum(causes, rng.normal(size=rows))
        if int(v[1:]) < coded:
            columns[v] = columns[v].round().clip(-1, 1)
    edges = [(u, "->", v) for v in names for u in parents[v]]
    return {v: columns[v] for v in sorted(names)}, gdag.Graph(names, edges, latent=hidden)


def mixed(rows, seed):
    """Return a sample of 13 numbers and 7 categories, and its graph."""
    return gaussian(rows, seed, size=20, coded=7)


def ends(edges):
    """Return, for both ends of each edge, whether it has an arrowhead."""
    found = {(a, b): mark[-1] == ">" for a, mark, b in edges}
    return found | {(b, a): mark[0] == "<" for a, mark, b in edges}


def ours(columns):
    return ends(gdag.discover(columns, alpha=ALPHA).edges)


def _matrix(columns):
    values = np.column_stack(list(columns.values()))
    return list(columns), values, "gsq" if values.dtype.kind == "i" else "fisherz"


def andrey(columns):
    import andrey

    names, values, test = _matrix(columns)
    marks = andrey.fci(values, alpha=ALPHA, indep_test=test).structure.to_pcalg()
    return {(names[a], names[b]): marks[a, b] == 2 for a, b in np.argwhere(marks)}


def causallearn(columns):
    from causallearn.search.ConstraintBased.FCI import fci

    names, values, test = _matrix(columns)
    with redirect_stdout(StringIO()):
        marks = fci(values, test, ALPHA, show_progress=False)[0].graph
    return {(names[a], names[b]): marks[b, a] == 1 for a, b in np.argwhere(marks)}


def accuracy(found, graph):
    """Return the adjacencies' F1, and the arrowheads' precision and recall."""
    truth = ends(gdag.discover(oracle=graph).edges)
    heads, true_heads = ({end for end, head in marks.items() if head} for marks in (found, truth))
    right = len(heads & true_heads)
    f1 = 2 * len(found.keys() & truth.keys()) / (len(found) + len(truth))
    return f1, right / max(len(heads), 1), right / len(true_heads)


def sampled(tool, model, rows, seed):
    """Prepare one tool's run on one sample, with its imports done."""
    columns, _ = model(rows, seed)
    tool({name: values[:500] for name, values in list(columns.items())[:4]})
    return lambda: tool(columns)


def compared(tool, model, rows, seeds):
    """Return the mean time over some samples, and the mean accuracy in words."""
    runs = [
        call(sampled, tool, model, rows, seed, repeat=2 if tool is ours else 1) for seed in seeds
    ]
    scores = [accuracy(run.value, model(1, seed)[1]) for run, seed in zip(runs, seeds, strict=True)]
    figures = np.mean([(run.seconds, run.cpu, run.megabytes) for run in runs], 0)
    return Measure(*figures), "{:.3f}, {:.3f}, {:.3f}".format(*np.mean(scores, 0))


def saved(model, rows, seed):
    import polars as pl

    path = scratch("sample.csv")
    pl.DataFrame(model(rows, seed)[0]).write_csv(path)
    return path


_SCRIPTS = {
    "andrey": "import andrey; andrey.fci(values, alpha=0.01, indep_test=test)",
    "causallearn": "from causallearn.search.ConstraintBased.FCI import fci; "
    "fci(values, test, 0.01, show_progress=False)",
}
_LOAD = "import sys, pandas; values = pandas.read_csv(sys.argv[1]).values; test = sys.argv[2]; "


def rows(seed):
    peers = {andrey: "andrey-core", causallearn: "causal-learn"}
    peers = {tool: name for tool, name in peers.items() if installed(tool.__name__)}
    jobs = [(alarm, 10_000, 3), (alarm, 100_000, 3)] * ALARM.exists() + [(gaussian, 5_000, 8)]
    for model, size, samples in jobs:
        job, seeds = f"{model.__name__}, {size:,} rows", range(seed, seed + samples)
        mine, scores = compared(ours, model, size, seeds)
        note = f"F1, arrowhead precision, recall: {scores}"
        for tool, name in peers.items():
            theirs, their_scores = compared(tool, model, size, seeds)
            yield Row(f"`discover()`, {job}", mine, name, theirs, f"{note} against {their_scores}")
        if not peers:
            yield Row(f"`discover()`, {job}", mine, note=note)
        path = saved(model, size, seed)
        mine = command("discover", path, "--json", repeat=2)
        if size > 10_000 or not peers:
            yield Row(f"`gdag discover`, {job}", mine)
            continue
        for tool, name in peers.items():
            test = "gsq" if model is alarm else "fisherz"
            theirs = python("-c", _LOAD + _SCRIPTS[tool.__name__], path, test, repeat=1)
            yield Row(f"`gdag discover`, {job}", mine, name, theirs)
    for model in [alarm] * ALARM.exists() + [gaussian]:
        run = command("discover", saved(model, 1_000_000, seed), "--json", repeat=1)
        yield Row(f"`gdag discover`, {model.__name__}, 1,000,000 rows", run)
    run = command("discover", saved(mixed, 100_000, seed), "--json", repeat=1)
    yield Row("`gdag discover`, 20 mixed variables, 100,000 rows", run)
    if (sachs := DATA / "files" / "sachs.continuous.tsv").exists():
        yield Row("`gdag discover`, Sachs, continuous", command("discover", sachs, repeat=1))
    wide = saved(partial(gaussian, size=500), 5_000, seed)
    yield Row("`gdag discover`, gaussian, 500 variables", command("discover", wide, repeat=1))
    graph = scratch("oracle.gdag", gaussian(1, seed)[1].to_dsl())
    yield Row("`gdag discover --oracle`, 50 variables", command("discover", "--oracle", graph))
    path = saved(gaussian, 5_000, seed)
    yield Row("`gdag falsify`, gaussian, 5,000 rows", command("falsify", graph, path))
