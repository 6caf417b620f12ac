"""Distributions that come as Python objects: arrays, mappings, and the tables in answers."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

from gdag.deadline import NEVER, Deadline
from gdag.dsl.names import counted, listed
from gdag.dsl.values import as_value
from gdag.errors import InputError, LimitError, Place
from gdag.reasoner.data.probabilities import Outcome, Weighted, number, weigh
from gdag.reasoner.data.weights import MAX_OUTCOMES, sample, whole_count

_MOST_VALUES_OF_TWO_AXES = 10


def read_object(
    source: Any, nodes: Sequence[str], settings: Collection[str], deadline: Deadline
) -> Weighted | None:
    """Return the distribution that an object is, or None if it may be a table of columns."""
    if hasattr(source, "ndim") and hasattr(source, "flat"):
        return _from_array(source, nodes, settings, deadline)
    if not isinstance(source, Mapping) or not source:
        return None
    if all(isinstance(key, tuple) for key in source):
        if not nodes:
            raise InputError("name the nodes: Distribution.from_probabilities(nodes, mapping)")
        counts = all(type(w) is int for w in source.values()) and max(source.values()) > 1
        return from_pairs(nodes, source.items(), settings, counts, deadline)
    rows = source.get("rows")
    listing = (
        isinstance(rows, list | tuple) and rows and all(isinstance(r, list | tuple) for r in rows)
    )
    if listing and "nodes" in source:
        return _from_json(source, settings, deadline)
    return None


def from_pairs(
    nodes: Iterable[str],
    pairs: Iterable[tuple[Any, object]],
    settings: Collection[str] = (),
    counts: bool = False,
    deadline: Deadline = NEVER,
) -> Weighted:
    """Return the distribution of some outcomes, each with its probability or its count."""
    nodes, cells = tuple(nodes), dict[Outcome, tuple[str, Place]]()
    try:
        for row, weight in deadline.watch(pairs):
            outcome = tuple(map(as_value, row if isinstance(row, Iterable) else [row]))
            if len(outcome) != len(nodes):
                raise InputError(f"the outcome {row!r} needs one value for each of {listed(nodes)}")
            if outcome in cells:
                raise InputError(f"the outcome {row!r} is listed twice")
            cells[outcome] = str(weight), Place(f"the outcome {row!r}")
    except InputError:
        raise
    except ValueError:  # Python will not write out an integer of thousands of digits.
        raise InputError("the distribution holds a number that is too long") from None
    place = Place("<distribution>")
    if counts:
        return sample(nodes, {row: whole_count(*cell) for row, cell in cells.items()}, place)
    return weigh(nodes, cells, place, settings, deadline)


def _from_array(
    array: Any, nodes: Sequence[str], settings: Collection[str], deadline: Deadline
) -> Weighted:
    """Axis i is node i, whose values count from 0. Integers past 1 are counts."""
    if array.ndim != len(nodes) or not nodes:
        wanted = f"one for each of {listed(nodes)}" if nodes else "a node's name for each"
        raise InputError(f"the array has {counted(array.ndim, 'dimension')}, and needs {wanted}")
    if array.size > MAX_OUTCOMES:
        raise LimitError(f"the array is past the limit of {MAX_OUTCOMES:,} outcomes")
    counts = array.dtype.kind in "iu" and array.max(initial=0) > 1
    if counts and array.shape[1:] == (2,) and len(array) > _MOST_VALUES_OF_TWO_AXES:
        raise InputError(
            "it is unclear whether the array holds counts or a row for each observation; "
            "give a mapping from names to columns"
        )
    outcomes = product(*map(range, array.shape))
    found = from_pairs(nodes, zip(outcomes, array.flat, strict=True), settings, counts, deadline)
    remark = f"The array's axes are read as {listed(nodes)}, in that order."
    return found._replace(remarks=(remark, *found.remarks))


def _from_json(table: Mapping[str, Any], settings: Collection[str], deadline: Deadline) -> Weighted:
    """Read what `Distribution.to_json` writes, which is also the form of a witness."""
    nodes, rows = table["nodes"], table["rows"]
    weights = table.get("p", table.get("count", [1] * len(rows)))
    if not all(isinstance(part, list | tuple) for part in (nodes, weights)):
        raise InputError('"nodes", "rows", and "p" or "count" must be lists')
    if len(weights) != len(rows):
        raise InputError(f"there are {len(rows):,} rows, and {len(weights):,} weights for them")
    pairs = zip(rows, weights, strict=True)
    found = from_pairs(map(str, nodes), pairs, settings, "p" not in table, deadline)
    margin = number(str(table.get("margin", 0)), "margin", Place("<distribution>"))
    if margin and "p" in table:
        return found._replace(kind="rounded", margin=min(abs(margin), Fraction(1)))
    return found
