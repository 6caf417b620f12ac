"""Read the independences of an exact distribution off it, with no statistics."""

from gdag.deadline import Deadline
from gdag.dsl.names import in_order
from gdag.dsl.tables import Table
from gdag.errors import InputError, LimitError
from gdag.reasoner.data.distribution import Distribution
from gdag.reasoner.data.statistics.reading import header_for
from gdag.reasoner.discovery.skeleton import Given, Pair, all_tests
from gdag.reasoner.structure.queries import Nodes, as_names

MAX_VARIABLES = 10


def separators_of(
    table: Table, ignore: Nodes, deadline: Deadline
) -> tuple[tuple[str, ...], dict[Pair, list[Given]]]:
    """Return a table's variables, and all the sets given which each pair is independent."""
    distribution = Distribution.from_table(table)
    names = in_order(set(distribution.nodes) - {header_for(n, table) for n in as_names(ignore)})
    if distribution.kind != "exact":
        raise InputError(
            "rounded probabilities cannot show an exact independence; write them as fractions, "
            "or give the counts in a column called count",
            table.place(),
        )
    if len(names) > MAX_VARIABLES:
        raise LimitError(f"discovery handles distributions of up to {MAX_VARIABLES} variables")
    sets: dict[Pair, list[Given]] = {}
    for (x, y), given in all_tests(len(names)):
        deadline.check()
        if distribution.independent(names[x], names[y], [names[v] for v in given]):
            sets.setdefault((x, y), []).append(given)
    return names, sets
