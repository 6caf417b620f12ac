"""Name the well-known formats that are not read, so that none is misread as another."""

import re

from gdag.dsl.source import Source
from gdag.errors import InputError

_EDGE_LIST = "save its edges as a table with the header from,to"
_GRAPHML = "save it as GraphML, GML or DOT"
_BIF = "save it as BIF, as bnlearn's write.bif and pgmpy's BIFWriter do"
_ARROWS = "write its arrows as A -> B, and its hidden variables as latent U"

# Each pattern matches from the start of a line.
_FORMATS = (
    (r"<(?:\?xml[^>]*+>\s*+<)?gexf\b", "GEXF", _GRAPHML),
    (r"<(?:\?xml[^>]*+>\s*+<)?(?:BIF|smile|ProbModelXML)\b", "a network in XML", _BIF),
    (r"<(?:\?xml[^>]*+>\s*+<)?svg\b", "an SVG picture", "give the graph that it shows"),
    (r"<NODES>", "Causal Fusion's text", _ARROWS),
    (r"<[?!]?[a-z][^<>]{0,999}>", "XML or HTML, but not GraphML", _GRAPHML),
    (r"\*vertices[ \t]++\d", "Pajek's format", _GRAPHML),
    (r"%%MatrixMarket", "a matrix in Matrix Market's format", _EDGE_LIST),
    (r"LEDA\.GRAPH$", "LEDA's format", _GRAPHML),
    (r"dl[ \t,]++n[ \t]*+=[ \t]*+\d", "UCINET's DL", _GRAPHML),
    (
        r"\d++[ \t]++[^\d\s].*\n\s*+#[ \t]*+\n\s*+\d++[ \t]++\d",
        "the Trivial Graph Format",
        _GRAPHML,
    ),
    (r"nodedef>", "GDF", _GRAPHML),
    (r">>(?:graph|sparse|digraph)6<<", "graph6", _EDGE_LIST),
    (r"p[ \t]++cnf[ \t]++\d", "a formula in DIMACS CNF", "`gdag reduce` makes a graph of it"),
    (r"p[ \t]++\w++[ \t]++\d++[ \t]++\d++$", "a graph in DIMACS's format", _EDGE_LIST),
    (r"net\s*+\{(?:\s*+\}|[^{}]*?=)|node[ \t]++\w++\s*+\{[^{}]*?=", "Hugin's NET", _BIF),
    (r"belief network\b(?:[ \t]*+\"|$)", "Microsoft's DSC", _BIF),
    (r"bnet[ \t]++\w++\s*+\{", "Netica's DNE", _BIF),
    (r"(?-i:BAYES|MARKOV)\n\d++\n", "the UAI format", _BIF),
    (r"/knowledge\b", "Tetrad's knowledge", "give it to `gdag discover --knowledge`"),
    (r"(?:flowchart|graph)[ \t]++(?:TD|TB|BT|LR|RL)\b(?!\s*+\{)", "Mermaid", _ARROWS),
    (r"\\(?:begin\{tikz|node\b|draw\b|documentclass|usetikzlibrary)", "TikZ", _ARROWS),
    (
        r"(?:[\w.]++[ \t]*+(?:<-|=)[ \t]*+)?(?:\w++::)?(?:dagitty|dagify|model2network)\(",
        "R code",
        "save what R's cat() prints of its dagitty object, or bnlearn's model string",
    ),
    (r"[\w.]++[ \t]*+(?:=~|~~?)[ \t]*+[\w.]", "a model in lavaan's or R's formulas", _ARROWS),
)


def refuse_foreign(source: Source, start: int) -> None:
    """Raise if one of the first lines from `start` on opens a well-known format."""
    head = source.text[start : start + 2000]
    for line in list(re.finditer(r"\S.*", head))[:20]:
        if re.match(r"distribution\s*\{", line[0], re.I):
            return
        for pattern, name, advice in _FORMATS:
            if re.compile(pattern, re.I | re.M).match(head, line.start()):
                message = f"this is {name}, which is not read as a graph; {advice}"
                raise InputError(message, source.place(start + line.start())) from None
