"""Read a graph in whichever format it was written, and write it in another."""

from gdag.dsl.formats.reading import read_spec
from gdag.dsl.formats.writing import FORMATS, Conversion, convert

__all__ = ["FORMATS", "Conversion", "convert", "read_spec"]
