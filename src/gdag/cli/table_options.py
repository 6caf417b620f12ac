"""Arguments of the commands that run statistical tests on a table."""

import csv
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from typing import Any


def add_table(parser: ArgumentParser, nargs: str | None = None) -> None:
    """Declare the table."""
    text = "a CSV or TSV file with a header, or - for standard input"
    parser.add_argument("data", nargs=nargs, metavar="TABLE", help=text)


def add_table_options(parser: ArgumentParser, alpha: float) -> None:
    """Declare the level, the test and the kinds of columns."""
    add = parser.add_argument
    add("--alpha", type=float, default=alpha, help="the tests' level (default: %(default)g)")
    add(
        "--test",
        choices=["auto", "g2", "chi2", "fisher-z"],
        default="auto",
        help="default: G² for categories and Fisher's z for numbers",
    )
    for kind in ("categorical", "numeric"):
        add(
            f"--{kind}", action="append", default=[], metavar="A,B", help=f"columns that are {kind}"
        )


def table_options(args: Namespace) -> dict[str, Any]:
    """Return those arguments as the Python functions take them."""
    kinds = {"categorical": names(args.categorical), "numeric": names(args.numeric)}
    return {"alpha": args.alpha, "test": args.test, **kinds}


def names(lists: Iterable[str]) -> list[str]:
    """Return the names in some comma-separated lists, in which quotes protect a comma."""
    rows = csv.reader((" ".join(text.splitlines()) for text in lists), skipinitialspace=True)
    return [name.strip() for row in rows for name in row if name.strip()]
