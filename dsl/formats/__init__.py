"""Read a graph in whichever format it was written, and write it in another."""

from gdag.dsl.formats.reading import format_of, read_spec
from gdag.dsl.formats.writing import FORMATS, Conversion, convert

__all__ = ["FORMATS", "Conversion", "convert", "format_of", "read_spec"]
