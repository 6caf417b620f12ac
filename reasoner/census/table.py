"""One shard as a Parquet table, with a row for each graph."""

import io
from collections.abc import Sequence
from math import comb
from typing import Any

import polars as pl

from gdag.reasoner.census.graphs import CensusGraph
from gdag.reasoner.census.settings import LARGEST_SAMPLED
from gdag.reasoner.census.tally import Columns, Listed, Tally
from gdag.reasoner.core.result import Json
from gdag.reasoner.enumeration.packed import pack, unpack

_FLAGS = ("irreducible", "gap")
_VERDICTS = ("interesting", "uninteresting")


def encode(graphs: Sequence[CensusGraph], found: Columns) -> bytes:
    """Return the file of these graphs and what was found about them."""
    columns = {
        "graph": [graph.spec for graph in graphs],
        "verdict": found["verdict"],
        "criterion": found["criterion"],
        "projection": [projection_text(graph.packed) for graph in graphs],
        **found,
    }
    buffer = io.BytesIO()
    pl.DataFrame(columns, schema=_schema(list(columns))).write_parquet(buffer)
    return buffer.getvalue()


def projection_text(packed: int) -> str:
    """Return the cell of the column "projection"."""
    return "{:x}:{:x}:{:x}".format(*unpack(packed))


def decode(data: bytes, settings: Json, certificates: bool) -> dict[str, Any]:
    """Return the columns that a census with these settings has, or raise `ValueError`."""
    names = ["graph", "verdict", "criterion", "projection"]
    optional = {
        "irreducible": settings["irreducible"],
        "user_rule": settings.get("rules"),
        "gap": settings.get("gaps"),
        "gap_criterion": settings.get("gaps"),
        "certificate": certificates,
        "gap_certificate": certificates and settings.get("gaps"),
    }
    names += [name for name, present in optional.items() if present]
    try:
        rows = pl.read_parquet(data, columns=names)
    except (OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
        raise ValueError("it is not a table with this census's columns") from None
    if dict(rows.schema) != _schema(names):
        raise ValueError("a column has the wrong type")
    # Counting reads only a few of the graphs.
    return {c.name: c if c.name in ("graph", "projection") else c.to_list() for c in rows}


def count(columns: Columns, criteria: Sequence[str]) -> Tally:
    """Return the counts of stored rows, or raise `ValueError`."""

    def graph_in(row: int) -> Listed:
        n, arrows, facets = (int(part, 16) for part in str(columns["projection"][row]).split(":"))
        fits = 0 <= n <= LARGEST_SAMPLED and not (arrows >> comb(n, 2) or facets >> 2**n)
        if not fits or columns["graph"][row] is None:
            raise ValueError(f"row {row + 1} has no graph")
        return pack(n, arrows, facets), columns["graph"][row]

    tally = Tally.of(columns, graph_in)
    for verdict, criterion in tally.by:
        decided = verdict in _VERDICTS and criterion in criteria
        if not decided and (verdict, criterion) != ("unknown", None):
            raise ValueError(f"a row has the verdict {verdict!r} by the criterion {criterion!r}")
    if len({criterion for _, criterion in tally.by}) < len(tally.by):
        raise ValueError("one criterion gives two verdicts")
    return tally


def _schema(names: Sequence[str]) -> dict[str, type[pl.DataType]]:
    return {name: pl.Boolean if name in _FLAGS else pl.String for name in names}
