"""Graphs, files and pictures."""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass

import gdag
from gdag.cli.parser import Parser
from gdag.errors import InputError
from gdag.files import protect, write_file
from gdag.reasoner.core.result import Json, Result
from gdag.reasoner.display.blocks import Block, Lines


@dataclass(frozen=True)
class _Converted(Result):
    conversion: "gdag.Conversion"
    path: str | None

    def to_json(self) -> Json:
        return self.conversion.to_json()

    def blocks(self) -> Iterator[Block]:
        yield Lines([f"wrote {self.path}" if self.path else self.conversion])


def separated(parser: Parser) -> Result:
    """Test a d-separation or an e-separation, and show an open path if it fails.

    examples:
      gdag separated bell "X _||_ B | Y"
      gdag separated instrumental "Z _||_ Y" --delete X
    """
    parser.add_graph()
    parser.add_argument("statement", help='such as "X, W _||_ Y | Z"')
    parser.add_argument(
        "--delete", action="append", default=[], metavar="NODE", help="delete this node first"
    )
    args = parser.parse()
    return gdag.separated(gdag.load(args.graph), args.statement, deleted=args.delete)


def independencies(parser: Parser) -> Result:
    """List the independences among the observed nodes, with minimal separators.

    examples:
      gdag independencies sprinkler
      gdag independencies bell --all
    """
    from gdag.reasoner.structure.independencies import DEFAULT_LIMIT

    parser.add_graph()
    parser.add_argument("--all", action="store_true", help="every separator, minimal or not")
    parser.add_argument(
        "--limit",
        type=int,
        default=DEFAULT_LIMIT,
        help="stop after this many, or 0 for all (default: %(default)s)",
    )
    parser.add_timeout()
    args = parser.parse()
    graph = gdag.load(args.graph)
    return gdag.independencies(graph, minimal=not args.all, limit=args.limit, timeout=args.timeout)


def project(parser: Parser) -> Result:
    """Print the canonical projection: the observed nodes, edges and facets.

    example:
      gdag project hlp-6
    """
    parser.add_graph()
    args = parser.parse()
    return gdag.project(gdag.load(args.graph))


def skeleton(parser: Parser) -> Result:
    """Print the pairs that an edge or a facet of the projection joins.

    example:
      gdag skeleton instrumental
    """
    parser.add_graph()
    args = parser.parse()
    return gdag.skeleton(gdag.load(args.graph))


def run(parser: Parser) -> Result:
    """Answer a spec's queries and check its expectations.

    example:
      echo "A -> B -> C; A _||_ C; expect A _||_ C | B; expect uninteresting" | gdag run -
    """
    parser.add_graph("spec")
    parser.add_timeout()
    args = parser.parse()
    return gdag.run(args.spec, timeout=args.timeout)


def models(parser: Parser) -> Result | str:
    """List the bundled graphs, or print one.

    examples:
      gdag models
      gdag models bell
    """
    parser.add_argument("name", nargs="?", help="print this model's file")
    args = parser.parse()
    return gdag.list_models() if args.name is None else gdag.model_text(args.name)


def convert(parser: Parser) -> Result:
    """Print a graph as a spec, or in the text of dagitty, Graphviz or Tetrad.

    Whatever the other format cannot hold is named on standard error.

    examples:
      gdag convert instrumental --to dagitty
      gdag convert bell --to dot | gdag convert - --to tetrad
    """
    from gdag.dsl.formats import FORMATS, format_of
    from gdag.reasoner.structure.graph import load_spec

    parser.add_graph()
    parser.add_argument("--to", type=str.lower, choices=FORMATS, help="default: gdag")
    parser.add_argument("-o", "--output", metavar="FILE", help="write this file instead")
    args = parser.parse()
    spec = load_spec(args.graph)
    # A bundled model's expectations are gdag's own, and no loss to the user.
    bundled = args.graph != "-" and not os.path.exists(args.graph)
    extension = os.path.splitext(args.output or "")[1][1:].lower().replace("gv", "dot")
    if not args.to and extension in ("svg", "png", "pdf", "tikz", "tex"):
        raise InputError(f"convert writes text; `gdag draw` writes .{extension}")
    if not args.to and extension in ("gml", "graphml", "bif", "json", "csv", "tsv"):
        raise InputError(f".{extension} is not written; choose a format with --to")
    to = args.to or (extension if extension in FORMATS else "gdag")
    conversion = gdag.convert(spec.graph if bundled else spec, to)
    if args.output:

        def same_kind(old: bytes) -> bool:
            return extension == to or format_of(old.decode(errors="replace"), args.output) == to

        protect(args.output, f"a graph in the format {to}", same_kind, [args.graph])
        write_file(args.output, conversion)
    for loss in conversion.losses:
        print(f"gdag: {loss}", file=sys.stderr)
    return _Converted(conversion, args.output)


def draw(parser: Parser) -> Result:
    """Draw a graph as SVG, PNG, PDF or TikZ.

    Observed nodes are triangles, and latent nodes circles. The extension chooses the format:
    .svg, .png, .pdf, .tikz (a picture to put in a document) or .tex (a whole document).

    examples:
      gdag draw triangle -o triangle.pdf
      gdag draw instrumental --certificate -o instrumental.tikz
      gdag draw bell --query "X _||_ B | A" -o path.png
      gdag skeleton bell | gdag draw - -o skeleton.svg
    """
    parser.add_graph()
    parser.add_argument("-o", "--output", metavar="FILE", help="default: print the SVG or TikZ")
    parser.add_argument("--format", type=str.lower, help="in place of the file's extension")
    parser.add_argument("--latex", action="store_true", help="set $...$ in labels as mathematics")
    marks = parser.add_mutually_exclusive_group()
    marks.add_argument(
        "--certificate", action="store_true", help="classify, and highlight the certificate"
    )
    marks.add_argument(
        "--query", metavar="STATEMENT", help='highlight "X _||_ Y | Z", and a path that is open'
    )
    parser.add_timeout(meaning="for the layout, and as long again for the certificate")
    args = parser.parse()
    if args.format in ("png", "pdf") and not args.output:
        raise InputError(f"{args.format.upper()} is not text; name a file with -o")
    graph = gdag.load(args.graph, cycles=True)
    subject: gdag.Graph | Result = graph
    if args.certificate:
        subject = gdag.classify(graph, timeout=args.timeout)
    elif args.query is not None:
        subject = gdag.separated(graph, args.query)
    return gdag.draw(
        subject, args.output, format=args.format, latex=args.latex, timeout=args.timeout
    )
