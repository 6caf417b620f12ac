"""Find the pattern of causes that fits a table, a graph's independences, or a list of them.

examples:
  gdag discover --oracle bell
  gdag discover --oracle instrumental --method ic-star

With a table of your own: gdag discover data.csv --tier age,sex --tier dose,outcome
"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

import gdag
from gdag.cli.options import add_timeout, shows_progress
from gdag.cli.table_options import add_table, add_table_options, names, table_options
from gdag.deadline import Deadline
from gdag.reasoner.core.result import Result


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_table(parser, "?")
    add("--oracle", metavar="GRAPH", help="use this graph's d-separations in place of tests")
    add("--statements", metavar="FILE", help="use lines such as A _||_ C | B in place of tests")
    add("--method", choices=["fci", "ic-star", "exact"], default="fci", help="default: fci")
    add(
        "--colliders",
        choices=["majority", "conservative"],
        default="majority",
        help="whether most of a pair's separators must agree (the default), or all",
    )
    add_table_options(parser, alpha=0.01)
    add("--ignore", action="append", default=[], metavar="A,B", help="leave out these columns")
    add("--depth", type=int, metavar="N", help="condition on at most N columns")
    add("--knowledge", metavar="FILE", help="tiers and arrows in Tetrad's format")
    add("--tier", action="append", default=[], metavar="A,B", help="repeat, earliest tier first")
    for option, verb in (("--require", "is"), ("--forbid", "is not")):
        text = f"A {verb} a direct cause of B"
        add(option, action="append", default=[], nargs=2, metavar=("A", "B"), help=text)
    add("--all", action="store_true", help="print every reason, however many")
    add(
        "--structures",
        type=int,
        nargs="?",
        const=250,
        metavar="N",
        help="list the N simplest structures that fit, with their verdicts (default: 250)",
    )
    add_timeout(parser, 600)


def run(args: Namespace) -> Result:
    deadline = Deadline(args.timeout)
    found = gdag.discover(
        args.data,
        oracle=args.oracle,
        statements=args.statements,
        method=args.method,
        colliders=args.colliders,
        depth=args.depth,
        knowledge=args.knowledge,
        tiers=[names([tier]) for tier in args.tier],
        required=args.require,
        forbidden=args.forbid,
        ignore=names(args.ignore),
        timeout=args.timeout,
        progress=shows_progress(),
        **table_options(args),
    )
    if args.structures is None:
        return replace(found, full=args.all)
    from gdag.reasoner.discovery.structures import structures

    return structures(found, limit=args.structures, timeout=deadline.remaining)
