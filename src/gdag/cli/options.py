"""Arguments that several commands share."""

import sys
from argparse import ArgumentParser

from gdag.deadline import DEFAULT_TIMEOUT


def add_graph(parser: ArgumentParser, name: str = "graph", nargs: str | None = None) -> None:
    """Declare a positional argument for `gdag.load`."""
    parser.add_argument(
        name,
        nargs=nargs,
        metavar="GRAPH",
        help="a graph file, - for standard input, or the name of a bundled model",
    )


def add_timeout(parser: ArgumentParser, default: float = DEFAULT_TIMEOUT) -> None:
    """Declare `--timeout`."""
    parser.add_argument(
        "--timeout",
        type=float,
        default=default,
        metavar="SECONDS",
        help='answer "unknown" after this long (default: %(default)g)',
    )


def shows_progress() -> bool:
    """Return whether a person is watching, so that progress bars stay out of pipes."""
    return sys.stderr.isatty()
