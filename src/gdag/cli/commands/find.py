"""Search for graphs with given properties, up to isomorphism and smallest first.

examples:
  gdag find --nodes 4 --verdict interesting
  gdag find --like bell
  gdag find --independent "X _||_ Y" --edge "X -> Z" --no-edge "Y -> Z"
  gdag find --near instrumental
"""

from argparse import ArgumentParser, Namespace

import gdag
from gdag.cli.options import add_timeout
from gdag.reasoner.core.result import Result

_REPEATED = {
    "edge": ("EDGE", 'has this edge: "A -> B", "A <-> B", or "A -- B" for any'),
    "no-edge": ("EDGE", "lacks this edge"),
    "independent": ("STATEMENT", 'has this separation, such as "X _||_ Y | Z"'),
    "dependent": ("STATEMENT", "lacks this separation"),
    "fires": ("CRITERION", "this criterion, built in or in a file, fires on it"),
    "silent": ("CRITERION", "this criterion does not"),
}


def configure(parser: ArgumentParser) -> None:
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
        "--limit", type=int, default=1000, metavar="N", help="0 for none (default: %(default)s)"
    )
    add_timeout(parser, 120)


def run(args: Namespace) -> Result:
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
