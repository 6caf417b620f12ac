"""Moral graphs."""

from argparse import Namespace

import gdag
from gdag.cli.parser import Parser, table_options
from gdag.deadline import Deadline
from gdag.errors import InputError
from gdag.reasoner.core.result import Result


def moral(parser: Parser) -> Result:
    """Decide whether an undirected graph is the moral graph of a DAG, and show the DAG.

    examples:
      gdag moral verma-pearl-g1
      gdag moral verma-pearl-g1 --require a b --list
      gdag moral verma-pearl-g3

    With measurements of your own: gdag moral --covariance matrix.csv, or --data table.csv
    """
    add = parser.add_argument
    parser.add_graph(nargs="?")
    for option, verb in (("--require", "has"), ("--forbid", "lacks")):
        text = f"the DAG {verb} the arrow A -> B"
        add(option, action="append", default=[], nargs=2, metavar=("A", "B"), help=text)
    add("--count", action="store_true", help="count the DAGs")
    add("--list", action="store_true", help="count the DAGs and list them")
    add("--limit", type=int, default=100, metavar="N", help="list N, or 0 for all (default: 100)")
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
    parser.add_table_options(alpha=0.05)
    add("--correction", choices=["holm", "bh", "none"], default="holm", help="default: holm")
    parser.add_timeout()
    args = parser.parse()
    deadline = Deadline(args.timeout)
    graph = _graph(args)
    options = {"required": args.require, "forbidden": args.forbid, "timeout": deadline.remaining}
    if args.count or args.list:
        return gdag.orientations(graph, limit=args.limit, listing=args.list, **options)
    return gdag.moral(graph, reductions=not args.no_reductions, **options)


def _graph(args: Namespace) -> "gdag.Graph | gdag.Undirected":
    sources = (args.graph, args.covariance, args.concentration, args.data)
    if sum(source is not None for source in sources) != 1:
        raise InputError("give one of GRAPH, --covariance, --concentration and --data")
    if args.ignore and args.data is None:
        raise InputError("--ignore leaves out columns of --data")
    if args.graph is not None:
        if args.tolerance is not None:
            raise InputError("--tolerance is for a matrix; name it with --covariance")
        return gdag.load(args.graph)
    return gdag.associations(
        covariance=args.covariance,
        concentration=args.concentration,
        data=args.data,
        tolerance=args.tolerance,
        correction=args.correction,
        timeout=args.timeout,
        **table_options(args),
    )


def moralize(parser: Parser) -> Result:
    """Print a DAG's moral graph: marry the parents of each node, and drop the arrowheads.

    examples:
      gdag moralize sprinkler
      gdag moralize sprinkler | gdag moral -
    """
    parser.add_graph()
    args = parser.parse()
    return gdag.moralize(gdag.load(args.graph))


def reduce(parser: Parser) -> Result:
    """Turn a 3-SAT formula into a graph that is moral exactly when it is satisfiable.

    example:
      printf 'p cnf 3 2\\n1 2 3 0\\n-1 -2 3 0\\n' | gdag reduce -

    To read an assignment from a DAG: gdag reduce f.cnf | gdag moral - --json > answer.json,
    then gdag reduce f.cnf --decode answer.json
    """
    parser.add_argument("formula", metavar="FILE.cnf", help="DIMACS CNF, or - for standard input")
    parser.add_argument(
        "--decode",
        metavar="DAG",
        help="print the assignment in this graph file, or in what `gdag moral --json` printed",
    )
    args = parser.parse()
    reduction = gdag.reduce(args.formula)
    return reduction if args.decode is None else reduction.decode(args.decode)
