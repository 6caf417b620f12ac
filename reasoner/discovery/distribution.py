"""Read the independences of an exact distribution off it, with no statistics."""

from gdag.deadline import Deadline
from gdag.dsl.names import in_order
from gdag.errors import InputError, LimitError
from gdag.reasoner.data.distribution import Distribution
from gdag.reasoner.data.layout import Layout
from gdag.reasoner.data.weights import weights_of
from gdag.reasoner.discovery.skeleton import Given, Pair, all_tests

MAX_VARIABLES = 10


def separators_of(
    layout: Layout, deadline: Deadline
) -> tuple[tuple[str, ...], dict[Pair, list[Given]]]:
    """Return a table's variables, and all the sets given which each pair is independent."""
    distribution = Distribution(*weights_of(layout))
    names = in_order(distribution.nodes)
    if distribution.kind != "exact":
        raise InputError(
            "rounded probabilities cannot show an exact independence; write them as fractions, "
            "or give the counts in a column called count",
            layout.first.place(),
        )
    if len(names) > MAX_VARIABLES:
        raise LimitError(f"discovery handles distributions of up to {MAX_VARIABLES} variables")
    sets: dict[Pair, list[Given]] = {}
    for (x, y), given in all_tests(len(names)):
        deadline.check()
        if distribution.independent(names[x], names[y], [names[v] for v in given]):
            sets.setdefault((x, y), []).append(given)
    return names, sets
