"""Print a graph as a spec, or in the text of dagitty, Graphviz or Tetrad.

Whatever the other format cannot hold is named on standard error.

examples:
  gdag convert instrumental --to dagitty
  gdag convert bell --to dot | gdag convert - --to tetrad
"""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import dataclass

from gdag.cli.options import add_graph
from gdag.dsl.formats import FORMATS, Conversion, convert
from gdag.files import write_file
from gdag.reasoner.core.result import Json, Result
from gdag.reasoner.display.blocks import Block, Lines
from gdag.reasoner.structure.graph import load_spec


@dataclass(frozen=True)
class _Converted(Result):
    conversion: Conversion
    path: str | None

    def to_json(self) -> Json:
        return self.conversion.to_json()

    def blocks(self) -> Iterator[Block]:
        yield Lines([f"wrote {self.path}" if self.path else self.conversion])


def configure(parser: ArgumentParser) -> None:
    add_graph(parser)
    parser.add_argument("--to", type=str.lower, choices=FORMATS, help="default: gdag")
    parser.add_argument("-o", "--output", metavar="FILE", help="write this file instead")


def run(args: Namespace) -> Result:
    spec = load_spec(args.graph)
    # A bundled model's expectations are gdag's own, and no loss to the user.
    bundled = args.graph != "-" and not os.path.exists(args.graph)
    extension = os.path.splitext(args.output or "")[1][1:].lower().replace("gv", "dot")
    to = args.to or (extension if extension in FORMATS else "gdag")
    conversion = convert(spec.graph if bundled else spec, to)
    if args.output:
        write_file(args.output, conversion)
    for loss in conversion.losses:
        print(f"gdag: {loss}", file=sys.stderr)
    return _Converted(conversion, args.output)
