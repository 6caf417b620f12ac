"""Lay out an answer as plain text."""

import textwrap
from collections.abc import Iterable

from gdag.errors import visible
from gdag.reasoner.display.blocks import Block, Heading, Lines, Picture, Table

WIDTH = 88


def to_text(blocks: Iterable[Block]) -> str:
    """Return the blocks with an empty line between them."""
    return visible("\n\n".join(filter(None, map(_text, blocks))))


def _one_line(text: str) -> str:
    """Keep a user's text from starting a line of its own, which could pass for ours."""
    return visible(text).replace("\n", "\\n")


def _text(block: Block) -> str:
    match block:
        case Heading(text):
            return _one_line(text)
        case Lines(lines):
            return "\n".join(lines)
        case Table(header, rows):
            cells = [[_one_line(str(cell)) for cell in row] for row in (header, *rows)]
            widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
            padded = ("  ".join(map(str.ljust, row, widths)) for row in cells)
            return "\n".join(f"  {line}".rstrip() for line in padded)
        case Picture():
            return ""
        case _:
            return textwrap.fill(block, WIDTH, break_long_words=False, break_on_hyphens=False)
