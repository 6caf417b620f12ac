"""Test the independences that a graph implies against a table, with corrected p-values.

examples:
  printf 'A,B,count\\n0,0,40\\n0,1,10\\n1,0,10\\n1,1,40\\n' > counts.csv
  echo 'A; B' | gdag falsify - counts.csv
"""

from argparse import ArgumentParser, Namespace

import gdag
from gdag.cli.options import add_graph, add_timeout
from gdag.cli.table_options import add_table, add_table_options, table_options
from gdag.reasoner.core.result import Result


def configure(parser: ArgumentParser) -> None:
    add_graph(parser)
    add_table(parser)
    add_table_options(parser, alpha=0.05)
    parser.add_argument(
        "--correction",
        choices=["holm", "bh", "none"],
        default="holm",
        help="for the number of tests: Holm's (the default), or Benjamini and Hochberg's",
    )
    add_timeout(parser, 600)


def run(args: Namespace) -> Result:
    from gdag.reasoner.discovery.falsify import falsify

    return falsify(
        gdag.load(args.graph),
        args.data,
        correction=args.correction,
        timeout=args.timeout,
        **table_options(args),
    )
