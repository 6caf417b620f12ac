"""How often the tests of independence reject a true statement, and how often a false one.

Each design draws X and Y independently given some columns. For power, Y then takes on a little of
X's noise. The textbook test is G² against chi-square for categories, and else Fisher's z.
`python -m benchmarks.calibration PATTERN SHARE search` runs the designs whose names match, with
that share of the tables, and with a third argument as `discover` runs its tests.
"""

import re
import sys
import time
from functools import partial

import numpy as np
from scipy import stats

from benchmarks.harness import Measure, Row
from gdag.reasoner.data.layout import Roles
from gdag.reasoner.data.statistics.reading import read_sample
from gdag.reasoner.data.statistics.tester import Tester

LEVELS = (0.05, 0.01)


def categories(levels, given, of, skew, rng, rows, pairs, effect):
    """X and Y with `levels` values, whose shares fall by `skew` and turn with the given columns."""
    z = rng.integers(of, size=(given, rows))
    bounds = np.cumsum(skew ** np.arange(levels))
    x, y = np.searchsorted(bounds / bounds[-1], rng.random((2, pairs, rows)))
    y = np.where(rng.random(y.shape) < effect * (of**given / levels**2 + 1) ** 0.25, x, y)
    return (x + z.sum(0)) % levels, (y + z[:1].sum(0)) % levels, z


def numbers(shape, given, rng, rows, pairs, effect, cut=(0, 0)):
    """X and Y as one function of the given columns plus noise, perhaps cut into categories."""
    z, mean, scale = SHAPES[shape](rng, rng.normal(size=(given, rows)))
    noise = rng.normal(size=(2, pairs, rows))
    if shape == "skewed noise":
        noise = (np.exp(noise) - 1.65) / 2.16
    noise[1] += effect * noise[0]
    ends = mean + scale * noise
    x, y = (
        np.digitize(end, np.quantile(end[0], np.arange(1, k) / k)) if k else end
        for end, k in zip(ends, cut, strict=True)
    )
    return x, y, z


def _sum(z):
    return z.sum(0) / max(len(z), 1) ** 0.5


def _coded(levels, size, rng, z):
    codes = rng.integers(levels, size=z.shape)
    return (
        codes,
        size * _sum(rng.normal(size=(len(z), levels))[np.arange(len(z))[:, None], codes]),
        1,
    )


SHAPES = {
    "linear": lambda rng, z: (z, _sum(z), 1),
    "linear in ages": lambda rng, z: ((40 + 10 * z).round(), _sum((10 * z).round() / 10), 1),
    "skewed noise": lambda rng, z: (z, _sum(z), 1),
    "skewed given": lambda rng, z: (np.exp(z), _sum(np.exp(z)), 1),
    "squares": lambda rng, z: (z, _sum(z**2), 1),
    "faint squares": lambda rng, z: (z, _sum(z**2) / 5, 1),
    "waves": lambda rng, z: (z, 2 * _sum(np.sin(3 * z)), 1),
    "steps": lambda rng, z: (z, 2 * _sum(z > 0.3), 1),
    "logarithms": lambda rng, z: (np.exp(z), _sum(z), 1),
    "curve of a sum": lambda rng, z: (z, 2 * np.tanh(2 * _sum(z)), 1),
    "product": lambda rng, z: (z, z[0] * z[1], 1),
    "noise grows with log-normal Z": lambda rng, z: (np.exp(z), _sum(np.exp(z)), np.exp(z[0])),
    "noise grows with |Z|": lambda rng, z: (z, _sum(z), 0.2 + np.abs(_sum(z))),
    "noise differs by group": lambda rng, z: (z > 1, _sum(z > 1), 1 + 3 * (z[0] > 1)),
    "slopes differ by group": lambda rng, z: ([z[0] > 0, *z[1:]], np.sign(z[0]) * z[1], 1),
    "5 groups": partial(_coded, 5, 1),
    "12 months": partial(_coded, 12, 1),
    "50 sites": partial(_coded, 50, 1),
    "50 similar sites": partial(_coded, 50, 0.3),
    "500 sites": partial(_coded, 500, 1),
}


def designs():
    """Yield each design's name, rows, and function, and the columns to declare categorical."""
    tables = [(2, 0, 2), (2, 2, 2), (2, 6, 2), (2, 8, 2), (2, 2, 10), (2, 3, 10), (3, 4, 3)]
    for levels, given, of in [
        *tables,
        (10, 0, 2),
        (10, 1, 10),
        (50, 0, 2),
        (50, 1, 50),
        (2, 1, 50),
    ]:
        for skew in (1, 0.1 ** (1 / levels**0.7)):
            name = f"{levels} {'even' if skew == 1 else 'skewed'} levels given {given} of {of}"
            for rows in (100, 1_000, 12_000, 100_000):
                yield name, rows, partial(categories, levels, given, of, skew)
    plan = {"linear": (0, 1, 8), "skewed noise": (0, 3), "product": (2, 8), "500 sites": (1,)}
    plan |= {"curve of a sum": (2, 8), "slopes differ by group": (2,), "50 sites": (1, 2)}
    plan |= dict.fromkeys(
        ("squares", "noise grows with log-normal Z", "noise grows with |Z|"), (1, 8)
    )
    for shape in SHAPES:
        for given in plan.get(shape, (1, 3)):
            for rows in (1_000, 100_000) if shape == "500 sites" else (100, 1_000, 100_000):
                yield f"numbers, {shape}, given {given}", rows, partial(numbers, shape, given)
    mixtures = [("linear", 0, (2, 0)), ("skewed noise", 0, (10, 0)), ("linear", 1, (50, 0))]
    mixtures += [("linear", 1, (3, 3)), ("linear", 8, (2, 2)), ("squares", 2, (2, 0))]
    mixtures += [("12 months", 1, (2, 2)), ("noise grows with log-normal Z", 1, (3, 0))]
    for shape, given, cut in mixtures:
        name = f"mixed, {cut[0]} levels and {cut[1] or 'numbers'}, {shape}, given {given}"
        for rows in (100, 1_000, 100_000):
            yield name, rows, partial(numbers, shape, given, cut=cut)


def draws(name, rows, design, rng, effect, count):
    """Yield tables of many pairs X, Y with one draw of the given columns, and the categories."""
    pairs = min(count // 10, 10 if rows > 50_000 else 100) or 1
    for _ in range(count // pairs):
        x, y, z = design(rng, rows, pairs, effect)
        table = {
            f"{v}{i}": c for v, cs in zip("XYZ", (x, y, z), strict=True) for i, c in enumerate(cs)
        }
        ends = [v for v in table if v[0] != "Z" and table[v].dtype.kind == "i"]
        yield table, ends if name.startswith(("numbers", "mixed")) else list(table)


def p_values(table, declared, search):
    """Return gdag's p-values and the textbook's, with NaN where a test decides nothing."""
    sample = read_sample(table, Roles(list(table), categorical=declared))
    at = {name: v for v, name in enumerate(sample.names)}
    given = [v for name, v in at.items() if name[0] == "Z"]
    pairs = [(name, f"Y{name[1:]}") for name in at if name[0] == "X"]
    queries = np.array([[at[x], at[y], *given] for x, y in pairs if y in at])
    found = Tester(sample, search=LEVELS[0] if search else 0).many(queries)
    if len(declared) == len(table):
        plain = stats.chi2.sf(found.statistic, found.df)
        return found.p, np.where(found.rows >= 10 * found.df, plain, np.nan)
    if any(column.levels for column in sample.columns):
        return found.p, np.full(len(queries), np.nan)
    return found.p, Tester(sample, "fisher-z").many(queries).p


def measure(name, rows, design, seed, share=1, search=False):
    """Return the p-values of both tests on true statements, and on false ones."""
    rng, counting = np.random.default_rng(seed), name[0].isdigit()
    count = {100: 600, 1_000: 400, 12_000: 200, 100_000: 40}[rows] * (2 if counting else 1)
    count = int(count * share)
    found = []
    for effect, size in ((0, count), (2.5 / rows**0.5, count // 2)):
        tables = draws(name, rows, design, rng, effect, size)
        found.append(np.hstack([p_values(*table, search) for table in tables]))
    return found


def summary(true, false):
    """Return the rates in words, with a mark for each that is too high beyond sampling error."""
    words = []
    for level in LEVELS:
        ours, plain = (true < level).sum(1)
        high = stats.binom.sf(ours - 1, true.shape[1], 1.5 * level) < 0.01
        rates = f"{ours / true.shape[1]:.1%} ({plain / true.shape[1]:.1%})"
        words.append(f"at {level}: {rates}{' TOO HIGH' if high else ''}")
    power, unknown = (false < LEVELS[0]).mean(1), np.isnan(true).mean(1)
    words.append(f"power {power[0]:.0%} ({power[1]:.0%})")
    return "; ".join([*words, f"unknown {unknown[0]:.0%} ({unknown[1]:.0%})"])


def rows(seed, pattern="", share=1, search=False):
    for number, (name, size, design) in enumerate(designs()):
        if re.search(pattern, job := f"{name}, {size:,} rows"):
            start = time.process_time()
            true, false = measure(name, size, design, [seed, number], float(share), search)
            each = (time.process_time() - start) / (true.shape[1] + false.shape[1])
            note = f"{true.shape[1]} tables, textbook in brackets; {summary(true, false)}"
            yield Row(job, Measure(each, each, 0), note=note)


if __name__ == "__main__":
    for row in rows(np.random.SeedSequence().entropy, *sys.argv[1:]):
        print(f"{row.job}: {row.ours.cpu * 1000:.1f} ms; {row.note}", flush=True)
