"""Decide whether an undirected graph is the moral graph of a DAG, and show the DAG.

examples:
  gdag moral verma-pearl-g1
  gdag moral verma-pearl-g1 --require a b --list
  gdag moral verma-pearl-g3

With measurements of your own: gdag moral --covariance matrix.csv, or --data table.csv
"""

from argparse import ArgumentParser, Namespace

import gdag
from gdag.cli.options import add_graph, add_timeout
from gdag.cli.table_options import add_table_options, names, table_options
from gdag.deadline import Deadline
from gdag.dsl.diagram import Diagram
from gdag.errors import InputError
from gdag.reasoner.core.result import Result
from gdag.reasoner.structure.projection import Undirected


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_graph(parser, nargs="?")
    for option, verb in (("--require", "has"), ("--forbid", "lacks")):
        text = f"the DAG {verb} the arrow A -> B"
        add(option, action="append", default=[], nargs=2, metavar=("A", "B"), help=text)
    add("--count", action="store_true", help="count the DAGs")
    add("--list", action="store_true", help="count the DAGs and list them")
    add("--limit", type=int, default=100, metavar="N", help="list at most N (default: 100)")
    add("--no-reductions", action="store_true", help="let the rule file alone decide")
    add("--covariance", metavar="FILE", help="take the graph of a covariance or correlation matrix")
    add("--concentration", metavar="FILE", help="take the graph of an inverse covariance matrix")
    add(
        "--tolerance",
        type=float,
        help="the largest partial correlation in a matrix that counts as zero "
        "(default: what the rounding of its entries could cause)",
    )
    add("--data", metavar="TABLE", help="take the graph that tests find in a CSV or TSV file")
    add_table_options(parser, alpha=0.05)
    add("--correction", choices=["holm", "bh", "none"], default="holm", help="default: holm")
    add("--ignore", action="append", default=[], metavar="A,B", help="leave out these columns")
    add_timeout(parser)


def run(args: Namespace) -> Result:
    deadline = Deadline(args.timeout)
    graph = _graph(args)
    options = {"required": args.require, "forbidden": args.forbid, "timeout": deadline.remaining}
    if args.count or args.list:
        from gdag.reasoner.morality.orientations import orientations

        return orientations(graph, limit=args.limit if args.list else 0, **options)
    return gdag.moral(graph, reductions=not args.no_reductions, **options)


def _graph(args: Namespace) -> Diagram | Undirected:
    sources = (args.graph, args.covariance, args.concentration, args.data)
    if sum(source is not None for source in sources) != 1:
        raise InputError("give one of GRAPH, --covariance, --concentration and --data")
    if args.ignore and args.data is None:
        raise InputError("--ignore leaves out columns of --data")
    if args.graph is not None:
        if args.tolerance is not None:
            raise InputError("--tolerance is for a matrix; name it with --covariance")
        return gdag.load(args.graph)
    from gdag.reasoner.morality.associations import associations

    return associations(
        covariance=args.covariance,
        concentration=args.concentration,
        data=args.data,
        tolerance=args.tolerance,
        correction=args.correction,
        ignore=names(args.ignore),
        timeout=args.timeout,
        **table_options(args),
    )
