"""Test a criterion: the static checks, its header's examples, and a sweep for a counterexample."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from gdag.asp.children import in_child
from gdag.asp.criterion import Criterion
from gdag.deadline import Deadline, OutOfTime
from gdag.dsl.dag import GDAG
from gdag.errors import GdagError, InputError, LimitError, RuleError, suggestion
from gdag.files import StrPath
from gdag.models import ALIASES, model_names, model_path
from gdag.reasoner.enumeration.verdicts import is_graphical
from gdag.reasoner.structure.graph import Graph, load, load_spec, parse
from gdag.reasoner.user_rules.blame import blaming
from gdag.reasoner.user_rules.catalogue import built_in
from gdag.reasoner.user_rules.header import place_of_key
from gdag.reasoner.user_rules.load import UserCriterion, criterion_from, load_criterion
from gdag.reasoner.user_rules.result import Example, Score, Trial
from gdag.reasoner.user_rules.stages import firing, score_gdags, score_graphs, score_mdags

TEST_TIMEOUT = 120.0
MAX_NODES = 6
MAX_OBSERVED = 4

_QUICK = 4


def check_rules(
    rules: StrPath, *, nodes: int = 5, observed: int = 4, timeout: float = TEST_TIMEOUT
) -> Trial:
    """Test the criterion in a file, or a built-in one. A faulty file raises `RuleError`.

    The sweep covers the GDAGs of up to `nodes` nodes, the mDAGs on up to `observed` observed
    nodes, and the bundled models.
    """
    deadline = Deadline(timeout)
    for flag, size, most in (("nodes", nodes, MAX_NODES), ("observed", observed, MAX_OBSERVED)):
        if type(size) is not int or size < 0:
            raise InputError(f"--{flag} must be a whole number, not {size}")
        if size > most:
            raise LimitError(f"the test takes --{flag} up to {most}; try `gdag census --rules`")
    criterion = _criterion(rules)
    expected = [(name, True) for name in criterion.fires_on]
    expected += [(name, False) for name in criterion.silent_on]
    dags = [_example(criterion, name, fires) for name, fires in expected]
    scope = (
        f"the GDAGs of up to {nodes} nodes, the mDAGs on up to {observed} observed nodes, "
        "and the bundled models"
    )
    stages: list[tuple[Callable[..., Score], tuple[object, ...]]] = [
        (score_gdags, (range(1, min(nodes, _QUICK) + 1),)),
        *((score_gdags, ([n],)) for n in range(_QUICK + 1, nodes + 1)),
        (score_mdags, (observed, nodes)),
    ]
    if criterion.search:
        # A search may spend its whole budget on each graph that it cannot settle.
        stages, scope = [(score_gdags, (range(1, min(nodes, 3) + 1),))], "the smallest GDAGs"
    else:
        stages.append((score_graphs, (list(dict.fromkeys([*dags, *_models()])),)))
    score, examples, complete = Score(), list[Example](), True
    try:
        with blaming(criterion.rules if isinstance(criterion, UserCriterion) else None):
            fired = in_child(firing, criterion, dags, deadline=deadline)
            examples = [Example(*pair, did) for pair, did in zip(expected, fired, strict=True)]
            for stage, arguments in stages:
                if not score.counterexample:
                    score.add(in_child(stage, criterion, *arguments, deadline=deadline))
    except OutOfTime:
        complete = False
    return Trial(criterion, tuple(examples), score, complete, scope)


def _criterion(rules: StrPath) -> Criterion:
    """Load a built-in criterion as if it were a user's, unless Python drives its search."""
    if (criterion := built_in(rules)) is None:
        return load_criterion(rules)
    if criterion.search:
        return criterion
    loaded = criterion_from(criterion.file.path, criterion.file.text)
    return replace(loaded, proposes=not is_graphical(criterion))


def _example(criterion: Criterion, name: str, fires: bool) -> GDAG:
    try:
        dag = _example_graph(Path(criterion.file.path).resolve().parent, name).dag
        dag.refuse_selection("a criterion")
    except GdagError as error:
        place = place_of_key(criterion.file, "fires_on" if fires else "silent_on")
        raise RuleError(f"in the example {name}: {error}", place) from None
    return dag


def _example_graph(folder: Path, name: str) -> Graph:
    """Return a spec, a file in the rule's folder or a model. A rule may name no other file."""
    if "->" in name or "<-" in name:
        return parse(name)
    if "\0" in name or not Path(os.path.realpath(folder / name)).is_relative_to(folder):
        raise InputError("a file must lie in the rule file's folder")
    if os.path.isfile(folder / name):
        return load(folder / name)
    if path := model_path(name):
        return load(path)
    hint = suggestion(name, model_names())
    raise InputError(f"there is no model of this name, and no such file beside the rules{hint}")


def _models() -> Iterator[GDAG]:
    for name in sorted(set(model_names()) - set(ALIASES)):
        graph = load_spec(model_path(name) or name).graph
        if all(edge.mark in ("->", "<->") for edge in graph.edges):
            yield graph.dag
