"""Test a criterion: the static checks, its header's examples, and a sweep for a counterexample."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from gdag.asp.criterion import Criterion
from gdag.deadline import Deadline, OutOfTime
from gdag.dsl.dag import GDAG
from gdag.errors import GdagError, InputError, LimitError, RuleError
from gdag.files import StrPath
from gdag.models import ALIASES, model_names, model_path
from gdag.reasoner.core.result import Json, Result
from gdag.reasoner.display.blocks import Block, Heading, Lines, Picture, Table
from gdag.reasoner.enumeration.known import is_graphical
from gdag.reasoner.structure.graph import Graph, load, load_spec, parse
from gdag.reasoner.user_rules.catalogue import built_in
from gdag.reasoner.user_rules.header import place_of_key
from gdag.reasoner.user_rules.isolation import blaming, sandboxed, suspect
from gdag.reasoner.user_rules.load import UserCriterion, criterion_from, load_criterion
from gdag.reasoner.user_rules.stages import (
    Case,
    Score,
    firing,
    score_gdags,
    score_graphs,
    score_mdags,
)

TRIAL_TIMEOUT = 120.0
MAX_NODES = 6
MAX_OBSERVED = 4

_OPPOSITE = {"interesting": "uninteresting", "uninteresting": "interesting"}
_QUICK = 4


class Example(NamedTuple):
    """One entry of `fires_on` or `silent_on`, and what happened."""

    graph: str
    should_fire: bool
    fired: bool


@dataclass(frozen=True)
class Trial(Result):
    """The outcome of the rule test. `complete` is false if time ran out."""

    criterion: Criterion
    examples: tuple[Example, ...]
    score: Score
    complete: bool
    scope: str

    @property
    def passed(self) -> bool | None:
        """Whether the rule passed, or None if time ran out before any fault was found."""
        if self.score.counterexample or any(e.fired != e.should_fire for e in self.examples):
            return False
        return True if self.complete else None

    @property
    def counterexample(self) -> Graph | None:
        """A smallest graph of the sweep on which the rule gives the wrong verdict."""
        return _graph(self.score.counterexample)

    @property
    def exit_status(self) -> int:
        return int(self.passed is False)

    def to_json(self) -> Json:
        score = self.score
        cases = {
            "counterexample": score.counterexample,
            "first_unverified": score.unverified,
            "first_new": score.new,
        }
        counts = ("graphs", "verified", "claimed", "new", "new verified")
        return {
            "criterion": self.criterion.name,
            "passed": self.passed,
            "complete": self.complete,
            "examples": [example._asdict() for example in self.examples],
            **{key.replace(" ", "_"): score.counts[key] for key in counts},
            **{key: case and str(_graph(case)) for key, case in cases.items()},
        }

    def blocks(self) -> Iterator[Block]:
        word = {True: "passed", False: "FAILED", None: "unknown, time ran out"}[self.passed]
        yield Heading(f"{self.criterion.name}: {'REFUTED' if self.counterexample else word}")
        for graph, should_fire, fired in self.examples:
            if fired != should_fire:
                key, did = ("fires_on", "is silent") if should_fire else ("silent_on", "fires")
                yield f"The header lists {graph} under {key}, but the rule {did} on it."
        if (case := self.score.counterexample) and (wrong := self.counterexample):
            truth = _OPPOSITE[self.criterion.proves]
            yield (
                f"The rule calls this graph {self.criterion.proves}, but the {case.reason} "
                f"criterion proves it {truth}. The sweep has no smaller counterexample."
            )
            yield Lines([*wrong.to_dsl().splitlines(), f"expect {truth}"])
            yield Picture(wrong)
        else:
            yield from self._counts()
        if not self.complete and isinstance(self.criterion, UserCriterion):
            yield Lines([suspect(self.criterion.rules)])

    def _counts(self) -> Iterator[Block]:
        counts = self.score.counts
        scope = self.scope if self.complete else "as far as the sweep got; raise --timeout"
        yield f"No counterexample among {counts['graphs']:,} graphs: {scope}."
        new = "not decided by the built-in graphical criteria"
        rows = [
            ("the rule fires", counts["verified"], counts["claimed"]),
            (new, counts["new verified"], counts["new claimed"]),
        ]
        yield Table(("graphs", "verified", "only claimed"), rows)
        if case := self.score.unverified:
            yield f"The first verdict that is not verified, since {case.reason}:"
            yield Lines(str(_graph(case)).splitlines())
        if self.score.new:
            yield "The first graph that only this rule decides:"
            yield Lines(str(_graph(self.score.new)).splitlines())


def check_rules(
    rules: StrPath, *, nodes: int = 5, observed: int = 4, timeout: float = TRIAL_TIMEOUT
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
            fired = sandboxed(firing, criterion, dags, deadline=deadline)
            examples = [Example(*pair, did) for pair, did in zip(expected, fired, strict=True)]
            for stage, arguments in stages:
                if not score.counterexample:
                    score.add(sandboxed(stage, criterion, *arguments, deadline=deadline))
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
    beside = os.path.join(os.path.dirname(criterion.file.path), name)
    try:
        source = beside if os.path.isfile(beside) else name
        dag = (parse(name) if "->" in name or "<-" in name else load(source)).dag
        dag.refuse_selection("a criterion")
    except GdagError as error:
        place = place_of_key(criterion.file, "fires_on" if fires else "silent_on")
        raise RuleError(f"in the example {name}: {error}", place) from None
    return dag


def _models() -> Iterator[GDAG]:
    for name in sorted(set(model_names()) - set(ALIASES)):
        graph = load_spec(model_path(name) or name).graph
        if all(edge.mark in ("->", "<->") for edge in graph.edges):
            yield graph.dag


def _graph(case: Case | None) -> Graph | None:
    return Graph.from_dag(case.dag) if case else None
