"""The parser that a command is given, with the arguments that several commands share."""

import csv
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Iterable, Sequence
from typing import Any

from gdag.deadline import DEFAULT_TIMEOUT


class Parser(ArgumentParser):
    """The arguments of one run of one command. `help_text` is a summary line, then examples."""

    def __init__(self, command: str, help_text: str, argv: Sequence[str]) -> None:
        summary, _, examples = help_text.partition("\n")
        super().__init__(
            prog=f"gdag {command}",
            description=summary,
            epilog=examples,
            formatter_class=RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        self._argv = argv
        self.args = Namespace()

    def parse(self) -> Namespace:
        """Return the arguments, once they are all declared."""
        self.add_argument("--json", action="store_true", help="print one JSON object")
        self.args = self.parse_intermixed_args(self._argv)
        return self.args

    def add_graph(self, name: str = "graph", nargs: str | None = None) -> None:
        """Declare a positional argument for `gdag.load`."""
        text = "a file, - for standard input, a model's name, or a graph such as 'A -> B; B <-> C'"
        self.add_argument(name, nargs=nargs, metavar="GRAPH", help=text)

    def add_timeout(
        self, default: float = DEFAULT_TIMEOUT, meaning: str = 'answer "unknown" after this long'
    ) -> None:
        """Declare `--timeout`."""
        text = f"{meaning} (default: %(default)g)"
        self.add_argument("--timeout", type=float, default=default, metavar="SECONDS", help=text)

    def add_table(self, nargs: str | None = None) -> None:
        """Declare the table of a statistical test."""
        text = "a CSV or TSV file with a header, or - for standard input"
        self.add_argument("data", nargs=nargs, metavar="TABLE", help=text)

    def add_table_options(self, alpha: float) -> None:
        """Declare the level, the test and the kinds of columns."""
        add = self.add_argument
        add("--alpha", type=float, default=alpha, help="the tests' level (default: %(default)g)")
        add(
            "--test",
            choices=["auto", "g2", "chi2", "fisher-z"],
            default="auto",
            help="default: G² for categories, and a test of regression residuals for numbers",
        )
        for kind in ("categorical", "numeric"):
            text = f"columns that are {kind}"
            add(f"--{kind}", action="append", default=[], metavar="A,B", help=text)
        self.add_column_roles()

    def add_column_roles(self) -> None:
        """Declare the options that settle what a table's other columns are."""
        add = self.add_argument
        add("--counts", metavar="COLUMN", help="this column says how often each row occurred")
        add("--ignore", action="append", default=[], metavar="A,B", help="leave out these columns")


def column_roles(args: Namespace) -> dict[str, Any]:
    """Return what `add_column_roles` declared, as the Python functions take it."""
    return {"counts": args.counts, "ignore": names(args.ignore)}


def table_options(args: Namespace) -> dict[str, Any]:
    """Return what `add_table_options` declared, as the Python functions take it."""
    kinds = {"categorical": names(args.categorical), "numeric": names(args.numeric)}
    return {"alpha": args.alpha, "test": args.test, **kinds, **column_roles(args)}


def names(lists: Iterable[str]) -> list[str]:
    """Return the names in some comma-separated lists, in which quotes protect a comma."""
    rows = csv.reader((" ".join(text.splitlines()) for text in lists), skipinitialspace=True)
    return [name.strip() for row in rows for name in row if name.strip()]


def shows_progress() -> bool:
    """Return whether a person is watching, so that progress bars stay out of pipes."""
    return sys.stderr.isatty()
