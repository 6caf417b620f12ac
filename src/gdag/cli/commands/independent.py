"""Test one independence statement on a table.

examples:
  printf 'A,B,count\\n0,0,40\\n0,1,10\\n1,0,10\\n1,1,40\\n' | gdag independent - "A _||_ B"
"""

from argparse import ArgumentParser, Namespace

from gdag.cli.table_options import add_table, add_table_options, table_options
from gdag.reasoner.core.result import Result


def configure(parser: ArgumentParser) -> None:
    add_table(parser)
    parser.add_argument("statement", help='such as "X _||_ Y | Z, W"')
    add_table_options(parser, alpha=0.05)


def run(args: Namespace) -> Result:
    from gdag.reasoner.data.statistics.independent import independent

    return independent(args.data, args.statement, **table_options(args))
