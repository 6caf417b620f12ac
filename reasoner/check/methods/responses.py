"""Mix the response functions of each district. With one source, that decides the district."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from gdag.errors import Inexact, TooLarge
from gdag.reasoner.check.method import Finding, Method, Task, gave_up
from gdag.reasoner.check.model import whole_model
from gdag.reasoner.check.probabilities import finding
from gdag.reasoner.data.margins import LEVEL

if TYPE_CHECKING:
    from gdag.reasoner.linear.districts import District
    from gdag.reasoner.linear.relaxation import Relaxation

# Past so many rows, a named inequality is not compared with others.
_LARGE = 150


def search(task: Task) -> Iterator[Finding]:
    """Test the Verma constraints, and then project each district on its strategies."""
    from gdag.reasoner.linear.certificates import equality_json
    from gdag.reasoner.linear.verma import unequal

    task.report("mixtures of response functions")
    complete = all(len(district.sources) == 1 for district in task.districts.hidden)
    for district in task.districts.hidden:
        if len(district.sources) > 1 or len(district.network.conditionals(district.nodes)) > 1:
            with suppress(TooLarge):
                if case := unequal(district.parts):
                    yield finding(equality_json(district.parts, case))
        try:
            yield from _decide(district)
        except (TooLarge, Inexact) as stop:
            complete = False
            yield gave_up(stop)
    task.thorough = not complete
    yield from whole_model(task)


def _decide(district: "District") -> Iterator[Finding]:
    from gdag.reasoner.linear.certificates import inequality_json
    from gdag.reasoner.linear.mixtures import exact_mixture, near_mixture
    from gdag.reasoner.linear.model import Mechanisms
    from gdag.reasoner.linear.polishing import best_inequality, named_inequality

    relaxation, kind, single = district.responses, district.table.kind, len(district.sources) == 1
    named = named_inequality(relaxation, relaxation.refutes)
    if named and kind != "sample" and relaxation.scenario.rows > _LARGE:
        yield finding(inequality_json(relaxation, named))
    if kind == "sample":
        yield from _test_sample(relaxation)
        return
    direction, separates = relaxation.separate()
    if single and kind == "rounded" and not (separates or named):
        district.model = near_mixture(relaxation)
    found = named
    if direction is not None and not district.model:
        found = best_inequality(relaxation, direction, relaxation.refutes)
    if found:
        yield finding(inequality_json(relaxation, found))
    if single and kind == "exact":
        mixture = exact_mixture(relaxation)
        if isinstance(mixture, Mechanisms):
            district.model = mixture
        elif found := best_inequality(relaxation, mixture, relaxation.refutes):
            yield finding(inequality_json(relaxation, found))
        else:
            raise Inexact("the table is too close to the boundary for whole coefficients")
    if named := named_inequality(relaxation, relaxation.breaks):
        yield finding(inequality_json(relaxation, named))


def _test_sample(relaxation: "Relaxation") -> Iterator[Finding]:
    """Test by the likelihood ratio and then by intervals, and show a readable inequality."""
    from gdag.reasoner.linear.certificates import inequality_json
    from gdag.reasoner.linear.likelihood import likelihood_test
    from gdag.reasoner.linear.polishing import best_inequality, named_inequality

    direction, _ = relaxation.projector.project(relaxation.target)
    if direction is None:
        return
    test = likelihood_test(relaxation)
    if test[1] <= LEVEL:
        shown = best_inequality(relaxation, direction, relaxation.breaks) or test[0]
        yield finding(inequality_json(relaxation, shown, test))
    direction, separates = relaxation.separate()
    found = named_inequality(relaxation, relaxation.refutes)
    if separates and direction is not None:
        found = best_inequality(relaxation, direction, relaxation.refutes)
    if found:
        yield finding(inequality_json(relaxation, found))
    if named := named_inequality(relaxation, relaxation.breaks):
        yield finding(inequality_json(relaxation, named, test))


METHOD = Method("responses", (True, False), search)
