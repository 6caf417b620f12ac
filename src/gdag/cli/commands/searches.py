"""Many graphs, and your own rules."""

from argparse import Namespace

import gdag
from gdag.cli.parser import Parser, shows_progress
from gdag.deadline import CENSUS_TIMEOUT
from gdag.errors import InputError
from gdag.reasoner.core.result import Result

_REPEATED = {
    "edge": ("EDGE", 'has this edge: "A -> B", "A <-> B", or "A -- B" for any'),
    "no-edge": ("EDGE", "lacks this edge"),
    "independent": ("STATEMENT", 'has this separation, such as "X _||_ Y | Z"'),
    "dependent": ("STATEMENT", "lacks this separation"),
    "fires": ("CRITERION", "this criterion, built in or in a file, fires on it"),
    "silent": ("CRITERION", "this criterion does not"),
}


def census(parser: Parser) -> Result:
    """Classify every graph of one size, up to isomorphism.

    examples:
      gdag census --observed 4 --verify
      gdag census --observed 3 --classes --picture order.svg
      gdag census --nodes 5 --irreducible
      gdag census --observed 4 --graphical --out four
      gdag census --open four --list maximal
    """
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--observed", type=int, metavar="N", help="the mDAGs on N observed nodes")
    what.add_argument("--nodes", type=int, metavar="N", help="the GDAGs of N nodes in all")
    what.add_argument("--open", metavar="DIR", help="a stored census, as far as it has got")
    add = parser.add_argument
    add("--graphical", action="store_true", help="stop after the four graphical tests")
    add("--irreducible", action="store_true", help="list the irreducible failures of HLP")
    add("--gaps", action="store_true", help="also look for a quantum-classical gap in each")
    add("--classes", action="store_true", help="count the classes of equivalent graphs instead")
    add("--picture", metavar="FILE", help="with --classes, draw which class simulates which")
    add("--verify", action="store_true", help="build and check, or re-check, every certificate")
    add("--outcomes", type=int, default=4, metavar="K", help="the largest support to search for")
    add("--rules", metavar="FILE.lp", help="also apply your own criterion, counted apart")
    add("--sample", type=int, metavar="COUNT", help="classify this many random graphs instead")
    add("--seed", type=int, default=0, help="the seed of the sample")
    add("--list", choices=["undecided", "maximal"], help="print these graphs as specs")
    add("--out", metavar="DIR", help="store the results as Parquet; the same command resumes")
    add("--workers", type=int, metavar="COUNT", help="processes to use (default: all cores)")
    add("--scheduler", metavar="ADDRESS", help="run on this dask.distributed scheduler")
    parser.add_timeout(CENSUS_TIMEOUT)
    args = parser.parse()
    if args.classes:
        return _classes(parser, args)
    if args.picture is not None:
        raise InputError("--picture draws the order of the classes, so add --classes")
    if args.open is not None:
        read = {"verify": args.verify, "workers": args.workers, "timeout": args.timeout}
        for key, value in vars(args).items():
            if key not in (*read, "open", "list", "json") and value != parser.get_default(key):
                raise InputError(f"--open reads a census as it was made, so drop --{key}")
        return gdag.open_census(args.open, args.list, **read)
    unused = ("open", "list", "json", "classes", "picture")
    options = {key: value for key, value in vars(args).items() if key not in unused}
    return gdag.census(**options, listing=args.list, progress=shows_progress())


def _classes(parser: Parser, args: Namespace) -> Result:
    read = ("observed", "classes", "picture", "verify", "timeout", "json")
    for key, value in vars(args).items():
        if key not in read and value != parser.get_default(key):
            raise InputError(f"--classes takes --observed N, and cannot go with --{key}")
    if args.picture is not None and args.observed > 3:
        raise InputError("--picture draws the order on up to 3 observed nodes")
    found = gdag.classes(args.observed, timeout=args.timeout, progress=shows_progress())
    if args.picture is not None:
        if found.diagram is None:
            raise InputError("time ran out before the order was known; raise --timeout")
        gdag.draw(found.diagram, args.picture)
    return found


def find(parser: Parser) -> Result:
    """Search for graphs with given properties, up to isomorphism and smallest first.

    examples:
      gdag find --nodes 4 --verdict interesting
      gdag find --like bell
      gdag find --independent "X _||_ Y" --edge "X -> Z" --no-edge "Y -> Z"
      gdag find --near instrumental
    """
    where = parser.add_argument_group("where to search (default: mDAGs)")
    where.add_argument("--nodes", type=int, metavar="N", help="GDAGs of up to N nodes")
    where.add_argument("--observed", metavar="N|A,B,C", help="up to N observed nodes, or these")
    where.add_argument("--latent", type=int, metavar="N", help="up to N latent nodes")
    where.add_argument(
        "--near", metavar="GRAPH", help="the fewest edits to GRAPH (alone: to be uninteresting)"
    )
    where.add_argument("--size", type=int, metavar="N", help="up to N edges, or with --near edits")
    what = parser.add_argument_group("what a graph must satisfy")
    for flag, (metavar, meaning) in _REPEATED.items():
        what.add_argument(f"--{flag}", action="append", default=[], metavar=metavar, help=meaning)
    what.add_argument("--exactly", action="store_true", help="has no further independences")
    what.add_argument("--like", metavar="GRAPH", help="has exactly this graph's independences")
    what.add_argument("--verdict", choices=("interesting", "uninteresting", "unknown"))
    what.add_argument("--rules", metavar="FILE.lp", help="meets your own constraints")
    what.add_argument("-e", action="append", dest="text", metavar="RULES", help="the same, as text")
    parser.add_argument(
        "--limit", type=int, default=1000, metavar="N", help="0 for all (default: %(default)s)"
    )
    parser.add_timeout(120)
    args = parser.parse()
    return gdag.find(
        nodes=args.nodes,
        observed=None if args.observed is None else _observed(args.observed),
        latent=args.latent,
        near=None if args.near is None else gdag.load(args.near),
        size=args.size,
        edges=args.edge,
        no_edges=args.no_edge,
        independent=args.independent,
        dependent=args.dependent,
        exactly=args.exactly,
        like=None if args.like is None else gdag.load(args.like),
        verdict=args.verdict,
        fires=args.fires,
        silent=args.silent,
        rules=args.rules,
        text=args.text and "\n".join(args.text),
        limit=args.limit,
        timeout=args.timeout,
    )


def _observed(text: str) -> int | tuple[str, ...]:
    try:
        return int(text)
    except ValueError:
        return gdag.parse(f"{{{text}}}").nodes


def ask(parser: Parser) -> Result:
    """Run your own rules on a graph, and print their answers in its node names.

    examples:
      gdag ask bell -e '#show (X, Y) : inseparable(X, Y), X < Y.'
      echo 'parentless(V) :- observed(V), not edge(_, V).' > question.lp
      gdag ask instrumental question.lp
      gdag ask instrumental instruments -e 'exposure("X"). outcome("Y").'
    """
    parser.add_graph()
    parser.add_argument(
        "rules",
        nargs="?",
        metavar="FILE.lp",
        help="the rules: a file, - for stdin, or a bundled example",
    )
    parser.add_argument(
        "-e", action="append", dest="text", metavar="RULES", help="more rules, as text"
    )
    parser.add_argument("--minimal", action="store_true", help="omit answers that hold another")
    parser.add_argument(
        "--limit", type=int, default=1000, metavar="N", help="0 for all (default: %(default)s)"
    )
    parser.add_timeout()
    args = parser.parse()
    return gdag.ask(
        gdag.load(args.graph),
        args.rules,
        text=args.text and "\n".join(args.text),
        minimal=args.minimal,
        limit=args.limit,
        timeout=args.timeout,
    )


def rules(parser: Parser) -> Result | str:
    """List and show the rules, start a criterion of your own, and test it.

    actions:
      list            the built-in criteria and libraries (the default)
      vocabulary      every predicate that your rules can use
      show NAME       the text of a criterion, a library or an example query
      new [FILE.lp]   write a working criterion to start from
      test FILE.lp    check it, run its examples, and look for the smallest counterexample

    examples:
      gdag rules show e-separation
      gdag rules new mine.lp
      gdag rules test mine.lp --nodes 4 --observed 3
    """
    from gdag.reasoner.user_rules.catalogue import template

    actions = ("list", "vocabulary", "show", "new", "test")
    parser.add_argument("action", nargs="?", default="list", choices=actions)
    parser.add_argument("name", nargs="?", metavar="NAME|FILE.lp")
    parser.add_argument(
        "--nodes", type=int, default=5, metavar="N", help="test GDAGs up to this size (default: 5)"
    )
    parser.add_argument(
        "--observed", type=int, default=4, metavar="N", help="and mDAGs up to this (default: 4)"
    )
    parser.add_timeout(120)
    args = parser.parse()
    match args.action, args.name:
        case "list", None:
            return gdag.list_rules()
        case "vocabulary", None:
            return gdag.list_predicates()
        case "new", None | "-":
            return template()
        case "new", path:
            gdag.start_rules(path)
            return f"Wrote {path}. Edit it, then run: gdag rules test {path}"
        case "show", str(name):
            return gdag.rule_text(name)
        case "test", str(path):
            return gdag.check_rules(
                path, nodes=args.nodes, observed=args.observed, timeout=args.timeout
            )
    needs = "takes no name" if args.name else "needs a name or a file"
    raise InputError(f"`gdag rules {args.action}` {needs}")


def facts(parser: Parser) -> str:
    """Print the graph as the facts that rule files read.

    example:
      gdag facts instrumental
    """
    parser.add_graph()
    args = parser.parse()
    return gdag.facts(gdag.load(args.graph))
