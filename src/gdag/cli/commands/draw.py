"""Draw a graph as SVG, PNG, PDF or TikZ.

Observed nodes are triangles, and latent nodes circles. The extension chooses the format:
.svg, .png, .pdf, .tikz (a picture to put in a document) or .tex (a whole document).

examples:
  gdag draw triangle -o triangle.pdf
  gdag draw instrumental --certificate -o instrumental.tikz
  gdag draw bell --query "B _||_ D | E" -o path.png
  gdag skeleton bell | gdag draw - -o skeleton.svg
"""

from argparse import ArgumentParser, Namespace

import gdag
from gdag.cli.options import add_graph
from gdag.deadline import DEFAULT_TIMEOUT
from gdag.dsl.diagram import Diagram
from gdag.errors import InputError
from gdag.reasoner.core.result import Result


def configure(parser: ArgumentParser) -> None:
    add_graph(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="default: print the SVG or TikZ")
    parser.add_argument("--format", type=str.lower, help="in place of the file's extension")
    marks = parser.add_mutually_exclusive_group()
    marks.add_argument(
        "--certificate", action="store_true", help="classify, and highlight the certificate"
    )
    marks.add_argument(
        "--query", metavar="STATEMENT", help='highlight "X _||_ Y | Z", and a path that is open'
    )
    parser.add_argument(
        "--timeout",
        type=float,
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help="for the layout, and as long again for the certificate (default: %(default)g)",
    )


def run(args: Namespace) -> Result:
    if args.format in ("png", "pdf") and not args.output:
        raise InputError(f"{args.format.upper()} is not text; name a file with -o")
    graph = gdag.load(args.graph, cycles=True)
    subject: Diagram | Result = graph
    if args.certificate:
        subject = gdag.classify(graph, timeout=args.timeout)
    elif args.query is not None:
        subject = gdag.separated(graph, args.query)
    return gdag.draw(subject, args.output, format=args.format, timeout=args.timeout)
