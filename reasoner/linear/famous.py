"""The inequalities that have names: CHSH, Pearl's and Bonet's, under every relabelling.

They belong to a district of two nodes with one source. To name a facet of the classical
polytope, pass the mean of its vertices to `famous`: only the facet itself is tight there.
"""

from collections.abc import Iterator
from itertools import product
from math import prod

import numpy as np

from gdag.dsl.names import spell
from gdag.reasoner.linear.arrays import Integers, Reals
from gdag.reasoner.linear.network import NodeTuple
from gdag.reasoner.linear.scenario import Scenario
from gdag.reasoner.linear.writing import RowInequality, Writer, Written, both_ways, write

_MAX_CANDIDATES = 2_000_000
_MAX_OUTCOMES = 5


def famous(scenario: Scenario, rows: Reals) -> Iterator[RowInequality]:
    """Yield, of each named family that fits the scenario, the member that these rows come nearest
    to breaking, or break most. Each is written in its usual form."""
    network, district = scenario.network, scenario.parts[0]
    if len(district.nodes) != 2 or scenario.monomials.shape[1] > 1 or len(scenario.products) > 1:
        return
    if len(network.conditionals(district.base)) > 1 or len(scenario.products[0]) > 1:
        return
    a, b = network.in_order(district.nodes)
    if network.parents[b] == (a,):
        table = _rows(scenario, [network.parents[a], (a,), (b,)])
        yield from _instrumental(scenario, table, np.append(rows, np.nan)[table])
    elif a not in network.parents[b]:
        sets = [network.parents[a], network.parents[b], (a,), (b,)]
        if prod(map(network.cells, sets)) <= _MAX_CANDIDATES:
            table = _rows(scenario, sets)
            yield from _chsh(scenario, a, b, table, np.append(rows, np.nan)[table])


def _rows(scenario: Scenario, sets: list[NodeTuple]) -> Integers:
    """Return the row of each cell, or -1, with one axis for the outcomes of each set."""
    network, scope = scenario.network, scenario.scopes[0]
    at = dict(
        zip(scope, np.unravel_index(scenario.monomials[:, 0], network.shape(scope)), strict=True)
    )
    table = np.full([network.cells(nodes) for nodes in sets], -1)
    place = [np.ravel_multi_index([at[v] for v in s], network.shape(s)) if s else 0 for s in sets]
    table[tuple(place)] = np.arange(scenario.rows)
    return table


def _chsh(scenario: Scenario, a: int, b: int, table: Integers, p: Reals) -> Iterator[RowInequality]:
    nx, ny, na, nb = table.shape
    if min(table.shape) < 2 or max(na, nb) > _MAX_OUTCOMES:
        return
    # A measurement is a setting, and a sign for each outcome of which the first is +1.
    left, right = (np.array(list(product((1, -1), repeat=n))[1 : 2 ** (n - 1)]) for n in (na, nb))
    if (nx * len(left)) ** 2 * ny * len(right) > _MAX_CANDIDATES:
        return
    means = np.einsum("xyab,sa,tb->xsyt", p, left, right).reshape(-1, ny, len(right))
    plus, minus = (np.nan_to_num(abs(means[:, None] + k * means), nan=-9) for k in (1, -1))
    settings = np.arange(len(means)) // len(left)
    plus[settings[:, None] == settings] = -9
    # The two settings of the second node differ, so one is the best for its sum and the other
    # is the best of the rest.
    options = []
    for first, second, order in ((plus.max(3), minus.max(3), 1), (minus.max(3), plus.max(3), -1)):
        tops = first.argmax(2)
        np.put_along_axis(second, tops[..., None], -9, 2)
        totals = first.max(2) + second.max(2)
        m, n = map(int, np.unravel_index(totals.argmax(), totals.shape))
        options.append(
            (totals[m, n], m, n, *(int(tops[m, n]), int(second[m, n].argmax()))[::order])
        )
    total, m, n, y, w = max(options, key=lambda option: option[0])
    if total < 0:
        return
    coefficients, terms = np.zeros(scenario.rows, np.int64), []
    splits = {(a, int(settings[k])): left[k % len(left)] for k in (m, n)}
    for setting, sums, k in ((y, plus, 1), (w, minus, -1)):
        t = sums[m, n, setting].argmax()
        splits[b, setting] = right[t]
        lead = 1 if means[m, setting, t] + k * means[n, setting, t] >= 0 else -1
        for x, sign in ((int(settings[m]), lead), (int(settings[n]), k * lead)):
            coefficients[table[x, setting]] = sign * np.outer(splits[a, x], right[t])
            terms.append((x, setting, sign))
    yield RowInequality(coefficients, 2, _correlators(scenario, a, b, sorted(terms), splits))


def _correlators(
    scenario: Scenario,
    a: int,
    b: int,
    terms: list[tuple[int, int, int]],
    splits: dict[tuple[int, int], Integers],
) -> Written:
    network = scenario.network

    def at(v: int, setting: int) -> dict[int, int]:
        values = np.unravel_index(setting, network.shape(network.parents[v]))
        return dict(zip(network.parents[v], map(int, values), strict=True))

    def formula(writer: Writer) -> str:
        settings = [(at(a, x) | at(b, y), sign) for x, y, sign in terms]
        return writer.inequality([(k, f"E({writer.setting(s, s)})") for s, k in settings], 2)

    plain, first, second = Writer(network, False), spell(network.names[a]), spell(network.names[b])
    if network.sizes[a] == 2 and network.values[a] == network.values[b]:
        legend = (
            f"E is the probability that {first} and {second} agree, minus the probability that "
            "they differ."
        )
    else:
        ones = {}
        for (v, setting), signs in sorted(splits.items()):
            where = (
                f" at {plain.setting(network.parents[v], at(v, setting))}" if len(signs) > 2 else ""
            )
            ones[
                " or ".join(plain.setting([v], {v: int(i)}) for i in np.flatnonzero(signs > 0))
                + where
            ] = 1
        legend = (
            f"E is the mean of the product of {first} and {second} at a setting, counting "
            f"{'; '.join(ones)} as +1 and the other outcomes as -1."
        )
    return Written(*both_ways(network, formula), "CHSH", legend)


def _instrumental(scenario: Scenario, table: Integers, p: Reals) -> Iterator[RowInequality]:
    """The axes are the instrument, the treatment and the outcome."""
    p = np.nan_to_num(p, nan=-9)

    def named(name: str, cells: list[tuple[int, int, int]], bound: int) -> RowInequality:
        coefficients = np.zeros(scenario.rows, np.int64)
        coefficients[[table[cell] for cell in cells]] = 1
        written = write(scenario, RowInequality(coefficients, bound))
        return RowInequality(coefficients, bound, written._replace(name=name))

    x = int(p.max(0).sum(1).argmax())
    cells = [(int(z), x, y) for y, z in enumerate(p[:, x].argmax(0))]
    if len({z for z, _, _ in cells}) > 1:
        yield named("Pearl", cells, 1)
    if p.shape[1:] != (2, 2):
        return
    candidates = []
    for x, y, w in product((0, 1), repeat=3):
        events = [[(x, y), (1 - x, 1 - w)], [(x, y), (1 - x, w)], [(x, 1 - y)]]
        settings = [int(np.argmax(sum(p[:, i, j] for i, j in event))) for event in events]
        if len(set(settings)) == 3:
            candidates.append(
                [(z, *cell) for z, e in zip(settings, events, strict=True) for cell in e]
            )
    if candidates:
        yield named("Bonet", max(candidates, key=lambda cells: sum(p[cell] for cell in cells)), 2)
