"""Discover the pattern that all causal structures with some independences share.

>>> from gdag import parse
>>> discover(oracle=parse("X -> A <-> B <- Y")).pattern.one_line()
'A <-> B; X o-> A; Y o-> B'
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from gdag.deadline import Deadline, OutOfTime
from gdag.dsl.diagram import Diagram
from gdag.errors import InputError, LimitError, Place, TooLarge
from gdag.files import StrPath
from gdag.reasoner.discovery import exact
from gdag.reasoner.discovery.knowledge import Entry, Stated, arrows, resolve
from gdag.reasoner.discovery.methods import Plan, fitted, oriented
from gdag.reasoner.discovery.oracle import skeleton_of
from gdag.reasoner.discovery.result import Discovery
from gdag.reasoner.discovery.skeleton import Given, Pair, Skeleton
from gdag.reasoner.discovery.tetrad import read_knowledge
from gdag.reasoner.structure.graph import GraphLike, as_graph
from gdag.reasoner.structure.queries import Nodes, as_names

if TYPE_CHECKING:
    from gdag.dsl.tables import Source
    from gdag.reasoner.data.statistics.sample import Sample
    from gdag.reasoner.discovery.statements import Statements

METHODS = ("fci", "ic-star", "exact")
COLLIDER_RULES = ("majority", "conservative")
ALPHA = 0.01
TIMEOUT = 600.0
MAX_VARIABLES = 2_000

# The search only compares p-values with alpha, so one that is this much smaller need not be exact.
_PLAIN = 1e-6


def discover(
    data: "Source | None" = None,
    *,
    oracle: GraphLike | None = None,
    statements: "Statements | None" = None,
    method: str = "fci",
    alpha: float = ALPHA,
    test: str = "auto",
    colliders: str = "majority",
    depth: int | None = None,
    knowledge: StrPath | None = None,
    tiers: Iterable[Nodes] = (),
    required: Iterable[Sequence[str]] = (),
    forbidden: Iterable[Sequence[str]] = (),
    ignore: Nodes = (),
    categorical: Nodes = (),
    numeric: Nodes = (),
    counts: str | None = None,
    timeout: float = TIMEOUT,
    progress: bool = False,
) -> Discovery:
    """Return the pattern of a table, of a graph's d-separations, or of a list of statements.

    `knowledge` is a file in Tetrad's format. `tiers` go from earliest to latest, and
    `required` and `forbidden` hold arrows as (cause, effect).
    """
    if sum(source is not None for source in (data, oracle, statements)) != 1:
        raise InputError("give exactly one of a table, an oracle and a list of statements")
    for word, known in ((method, METHODS), (colliders, COLLIDER_RULES)):
        if word not in known:
            raise InputError(f"{word!r} is not one of {', '.join(known)}")
    if depth is not None and (not isinstance(depth, int) or depth < 0):
        raise InputError(f"the depth must be a whole number, 0 or more, not {depth}")
    if isinstance(data, Diagram):
        data, oracle = None, data
    about_columns = ignore or categorical or numeric or counts
    if data is None and (about_columns or depth is not None or test != "auto"):
        raise InputError("ignore, categorical, numeric, counts, depth and test need a table")
    stated = _stated(knowledge, tiers, required, forbidden)
    plan = Plan(method, colliders, stated, Deadline(timeout))
    try:
        if oracle is not None:
            return _from_oracle(as_graph(oracle), plan)
        if statements is not None:
            from gdag.reasoner.discovery.statements import read_statements

            return _from_sets(*read_statements(statements), plan)
        from gdag.reasoner.data.layout import Roles, interpret
        from gdag.reasoner.data.statistics.correction import check_alpha
        from gdag.reasoner.data.statistics.reading import sample_of

        assert data is not None
        check_alpha(alpha)
        layout = interpret(data, Roles(None, (), ignore, categorical, numeric, counts))
        if layout.probabilities:
            from gdag.reasoner.discovery.distribution import separators_of

            return _from_sets(*separators_of(layout, plan.deadline), plan)
        named = {name for entries in stated for entry in entries for name in entry.names}
        sample = sample_of(layout, test, plan.deadline, named)
        return _from_sample(sample, test, alpha, depth, progress, plan)
    except OutOfTime:
        return Discovery(method, None)
    except TooLarge:
        raise LimitError(
            "the pattern is too dense to orient in memory; leave columns out"
        ) from None


def _stated(
    file: StrPath | None,
    tiers: Iterable[Nodes],
    required: Iterable[Sequence[str]],
    forbidden: Iterable[Sequence[str]],
) -> Stated:
    read = Stated() if file is None else read_knowledge(file)
    if isinstance(tiers, str):
        raise InputError(f'tiers are a list such as [["A"], ["B", "C"]], not {tiers!r}')
    levels = [Entry(tuple(map(str, as_names(tier)))) for tier in tiers]
    if levels and read.tiers:
        raise InputError("give tiers either in the knowledge file or beside it, not in both")
    return Stated(
        levels or read.tiers,
        [*read.required, *arrows(required)],
        [*read.forbidden, *arrows(forbidden)],
    )


def _check_size(count: int, method: str) -> None:
    if method == "exact":
        exact.check_size(count)
    if count > MAX_VARIABLES:
        raise LimitError(f"discovery handles up to {MAX_VARIABLES:,} variables, not {count:,}")


def _from_oracle(graph: Diagram, plan: Plan) -> Discovery:
    _check_size(len(graph.observed), plan.method)
    skeleton = skeleton_of(graph.separation_dag, plan.deadline)
    sets = {ends: [given] for ends, (given, _) in skeleton.separators.items()}
    return _from_sets(skeleton.names, sets, plan)


def _from_sets(names: Sequence[str], sets: dict[Pair, list[Given]], plan: Plan) -> Discovery:
    _check_size(len(names), plan.method)
    knowledge = resolve(plan.stated, names)
    if plan.method == "exact":
        return fitted(names, exact.stated_weights(len(names), sets), {}, knowledge, plan)
    return oriented(Skeleton.of(names, sets), knowledge, plan)


def _from_sample(
    sample: "Sample", test: str, alpha: float, depth: int | None, progress: bool, plan: Plan
) -> Discovery:
    from gdag.reasoner.data.statistics.tester import Tester
    from gdag.reasoner.discovery.measured import Measured
    from gdag.reasoner.discovery.search import find_skeleton

    names = sample.names
    _check_size(len(names), plan.method)
    knowledge = resolve(plan.stated, names, sample.left_out)
    plain = 0 if plan.method == "exact" else alpha * _PLAIN
    tests = Measured(Tester(sample, test, plan.deadline, search=alpha), plan.deadline, plain)
    with tests.progress(progress):
        untested = tests.untested()
        if len(untested) == len(names) * (len(names) - 1) // 2:
            raise InputError(
                f"the table has too few rows to test any pair of columns ({sample.size:,}); "
                "a test needs ten complete rows for each degree of freedom",
                Place(sample.file),
            )
        if plan.method == "exact":
            p = tests.every(depth)
            weights = {test: exact.weight(value, alpha) for test, value in p.items()}
            found = fitted(names, weights, p, knowledge, plan)
        else:
            skeleton = find_skeleton(names, tests, alpha, depth, plan.deadline)
            found = oriented(skeleton, knowledge, plan)
    return replace(
        found,
        untested=tuple((names[x], names[y]) for x, y in untested),
        data=tests.tester.report(),
        alpha=alpha,
        tests=tests.count,
    )
