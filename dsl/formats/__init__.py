"""Read a graph in whichever format it was written."""

from gdag.dsl.parser import parse_spec
from gdag.dsl.spec import Spec


def read_spec(text: str, source: str) -> Spec:
    """Parse a file's text. `source` is its name."""
    return parse_spec(text, source)
