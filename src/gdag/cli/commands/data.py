"""Discovery and tests on data."""

from dataclasses import replace

import gdag
from gdag.cli.parser import Parser, names, shows_progress, table_options
from gdag.deadline import Deadline
from gdag.reasoner.core.result import Result


def discover(parser: Parser) -> Result:
    """Find the pattern of causes that fits a table, or some independences.

    examples:
      gdag discover --oracle bell
      gdag discover --oracle instrumental --method ic-star

    With a table of your own: gdag discover data.csv --tier age,sex --tier dose,outcome
    """
    add = parser.add_argument
    parser.add_table("?")
    add("--oracle", metavar="GRAPH", help="use this graph's d-separations in place of tests")
    add("--statements", metavar="FILE", help="use lines such as A _||_ C | B in place of tests")
    add("--method", choices=["fci", "ic-star", "exact"], default="fci", help="default: fci")
    add(
        "--colliders",
        choices=["majority", "conservative"],
        default="majority",
        help="whether most of a pair's separators must agree (the default), or all",
    )
    parser.add_table_options(alpha=0.01)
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
    parser.add_timeout(600)
    args = parser.parse()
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
        timeout=args.timeout,
        progress=shows_progress(),
        **table_options(args),
    )
    if args.structures is None:
        return replace(found, full=args.all)
    return gdag.structures(found, limit=args.structures, timeout=deadline.remaining)


def falsify(parser: Parser) -> Result:
    """Test a graph's independences against a table, with corrected p-values.

    examples:
      printf 'A,B,count\\n0,0,40\\n0,1,10\\n1,0,10\\n1,1,40\\n' > counts.csv
      echo 'A; B' | gdag falsify - counts.csv
    """
    parser.add_graph()
    parser.add_table()
    parser.add_table_options(alpha=0.05)
    parser.add_argument(
        "--correction",
        choices=["holm", "bh", "none"],
        default="holm",
        help="for the number of tests: Holm's (the default), or Benjamini and Hochberg's",
    )
    parser.add_timeout(600)
    args = parser.parse()
    return gdag.falsify(
        gdag.load(args.graph),
        args.data,
        correction=args.correction,
        timeout=args.timeout,
        **table_options(args),
    )


def independent(parser: Parser) -> Result:
    """Test one independence statement on a table.

    examples:
      printf 'A,B,count\\n0,0,40\\n0,1,10\\n1,0,10\\n1,1,40\\n' | gdag independent - "A _||_ B"
    """
    parser.add_table()
    parser.add_argument("statement", help='such as "X _||_ Y | Z, W"')
    parser.add_table_options(alpha=0.05)
    args = parser.parse()
    return gdag.independent(args.data, args.statement, **table_options(args))


def structures(parser: Parser) -> Result:
    """List the causal structures that fit a small pattern, with their verdicts.

    examples:
      echo 'X o-> A; A <-> B; Y o-> B' | gdag structures -
      gdag structures instrumental --limit 10
    """
    parser.add_graph()
    parser.add_argument(
        "--limit",
        type=int,
        default=250,
        metavar="N",
        help="the N simplest, or 0 for all (default: 250)",
    )
    parser.add_timeout()
    args = parser.parse()
    return gdag.structures(gdag.load(args.graph), limit=args.limit, timeout=args.timeout)
