"""The pieces that an answer is made of, whatever it is shown on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from gdag.dsl.diagram import Diagram, Edge


@dataclass(frozen=True)
class Heading:
    """The answer in a few words, or the title of a section."""

    text: str


@dataclass(frozen=True)
class Lines:
    """Lines that are shown as they are: a spec, a listing or a formula."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Table:
    """Rows under a header."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]


@dataclass(frozen=True)
class Highlight:
    """What a certificate or an open path points at in a picture.

    `edges` are drawn in the accent colour, and added if the graph lacks them. `notes` are short
    captions for some nodes, by name.
    """

    nodes: Sequence[str] = ()
    given: Sequence[str] = ()
    deleted: Sequence[str] = ()
    edges: Sequence[Edge] = ()
    notes: Mapping[str, str] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Picture:
    """A graph to draw. Text leaves it out."""

    graph: Diagram
    highlight: Highlight = Highlight()


Block = str | Heading | Lines | Table | Picture
"""A plain string is a paragraph."""
