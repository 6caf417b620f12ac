"""Recognise a graph's format by its text, and call that format's reader."""

import re
from importlib import import_module

from gdag.dsl.formats.foreign import refuse_foreign
from gdag.dsl.source import Source
from gdag.dsl.spec import Spec
from gdag.errors import GdagError, InputError

_ID = r'(?:"[^"\n]*+"|[^\s{}";<>]++)'
_NO_EDGE = r"(?![^\n{\"]*(?:--|<-|->|o-o|@-))"
_GAP = r"(?>(?:\s++|(?://|\#).*+|/\*[^*]{0,200}+\*/){0,20})"

# The line with which each format starts. The groups are named after the readers.
_HEADER = re.compile(
    rf"""^[^\S\n]*+(?:
        (?P<dot>(?:strict\s++)?(?:di)?graph\b{_NO_EDGE}{_GAP}(?:{_ID}{_GAP})?\{{)
      | (?P<dagitty>(?:strict[ ]++)?(?:p?dag|[mp]ag)(?:[ \t]++(?:[\w.]++|"[^"\n]*+"))?\s*+\{{)
      | (?P<gml>graph\s*+\[\s*+(?:\w++\s*+[\["]|\w++\s++[-+.\d]|\#))
      | (?P<graphml>(?:<[?!][^<>]*+>\s*+){{0,9}}<(?:\w++:)?graphml\b)
      | (?P<bnlearn>(?:\[1\][ ]"|")?\[[^\[\]|,\n]++(?:\|[^\[\]|\n]++)?\]\s*+\[[^\[\],\n]++\])
      | (?P<tetrad>graph[ ]nodes[^\S\n]*+:|(?:\d++\.[ ]++)?[^\s"\#]++[ ](?:-->|<--|---)[ ]
            |\d++\.[ ]++[^\s"]++[ ][<o]-[>o][ ])
      | (?P<bif>network\b{_NO_EDGE}[^{{}}\n\[=]*+\s*+\{{)
      | (?P<json>\{{\s*+"[^"\n]*+"\s*+:)
    )""",
    re.I | re.M | re.X,
)
_COMMENTS = re.compile(r"(?>(?:\s++|(?://|#).*+|/\*(?s:.*?)\*/)*)")
_HIDDEN = re.compile(r'"(?>(?:[^"\\\n]++|\\.)*)"?|(?:#|//).*|(?<=,)[-<>o]{2,3}(?![^,\n])')
_STATEMENT = re.compile(
    r"->|<-|\w[ \t]*+--[ \t]*+\w|o-o|@-|_\|\|_|[⊥⫫]"
    r"|distribution\s*+\{|\[[^\[\]\n]{0,99}(?:latent|observed|hidden|unmeasured|selected|pos)"
    r"|(?:^|;)[ \t]*+(?:latent|expect|query)[ \t]++[\w{]",
    re.I | re.M,
)
_NOT_A_TABLE = re.compile(r"[\[<>=←→↔]|\{(?!['}])|\s[-–—]+\s")
_TWO_CELLS = re.compile(r"[^\s,;](?:[ \t]*+,[ \t]*+|[ \t]++|;)[^\s,;]")
_FENCE = re.compile(r"^```\w*+[ \t]*+$", re.M)
_DAGITTY_MARK = re.compile(r"<-|@-|-@|\[u=1\b")
_NOT_DOT = re.compile(r'"(?>(?:[^"\\]++|\\.)*)"|(?:#|//).*|=\s*+<.*|/\*(?s:.*?)(?:\*/|\Z)')
# A script that does more than make one graph may change that graph.
_R_CALL = re.compile(
    r"""(?>(?:\s++|\#.*|library\(\w++\))*)(?:[\w.]++\s*+(?:<-|=)\s*+)?
    (?:\w++::)?(?:dagitty|model2network)\(\s*+(?:'([^'\\]*+)'|"([^"\\]*+)")\s*+\)
    (?>(?:[\s;]++|\#.*|(?:plot|print)\([\w.()\s]*\))*)""",
    re.X,
)
# Mermaid and the Trivial Graph Format would be read, wrongly, as Tetrad's text and an edge list.
_LOOKALIKE = re.compile(r"^[ \t]*+(?:flowchart|graph)[ \t]++[A-Z]{2}\b|^#[ \t]*+\n\s*+\d", re.M)
_TABLES = (".csv", ".tsv", ".edges", ".edgelist")
_SUFFIXES = {
    ".dot": "dot",
    ".gv": "dot",
    ".bif": "bif",
    ".json": "json",
    ".gml": "gml",
    ".graphml": "graphml",
}
_BLOCKS = re.compile(r".{1,500}[ \t][EOAU0-9,]++(?:[ \t]++@.*)?[ \t]*+$|[\w%.]++[ \t]*+$", re.M)
# Only a graph with both roles is sure enough of its form to have a title.
_TITLED_BLOCKS = re.compile(r"(?=(?s:.*)\w\w E\b)(?=(?s:.*)\w\w O\b).*+\n\s*+")


def read_spec(text: str, source: str) -> Spec:
    """Parse a file's text. `source` is its name.

    >>> read_spec("digraph { A -> B [dir=both] }", "study.dot").graph.edges
    (Edge(a='A', mark='<->', b='B'),)
    """
    if not isinstance(text, str):
        raise InputError(f"a graph is parsed from text, not from {type(text).__name__}")
    file = Source(text, source)
    if "```" in text:  # A graph that was copied from Markdown.
        file = Source(_FENCE.sub("", file.text), source)
    if script := _R_CALL.fullmatch(file.text):
        begin, end = script.span(script.lastindex or 0)
        file = Source(re.sub(r".", " ", file.text[:begin]) + file.text[begin:end], source)
    opening = _after_comments(file.text)
    if _LOOKALIKE.search(file.text[opening : opening + 2000]):
        refuse_foreign(file, opening)
    reader, start = _recognise(file, opening)
    try:
        spec: Spec = import_module(f"{__package__}.{reader}").read(file, start)
    except InputError:
        if reader in ("dagitty", "edges", "tetrad", "bnlearn"):
            refuse_foreign(file, opening)
        raise
    return spec


def format_of(text: str, source: str) -> str | None:
    """Return the name that `convert` has for a text's format. None means that it is no graph."""
    try:
        read_spec(text, source)
    except GdagError:
        return None
    file = Source(text, source)
    reader, start = _recognise(file, _after_comments(file.text))
    return "gdag" if reader == "dagitty" and not _HEADER.match(file.text[start:]) else reader


def _after_comments(text: str) -> int:
    return comments.end() if (comments := _COMMENTS.match(text)) else 0


def _recognise(file: Source, start: int) -> tuple[str, int]:
    """Return the reader's module, and where the graph starts. dagitty's reads the language too."""
    text, name = file.text, file.name.lower()
    # What stands above a header is a title or a web address, unless it is part of a graph.
    body = text[start : start + 10_000]
    if (header := _HEADER.search(body)) and not _STATEMENT.search(_bare(body[: header.start()])):
        kind, start = str(header.lastgroup), start + header.start()
        if kind == "bnlearn":
            start += len(header[0].partition('[1] "')[1]) + len(header[0]) - len(header[0].lstrip())
        marked = kind == "dot" and _DAGITTY_MARK.search(text, start)
        if marked and _DAGITTY_MARK.search(_NOT_DOT.sub("", text[start:])):
            kind = "dagitty"
        return kind, start
    if name.endswith(_TABLES) and not re.search(r"\s(?:->|<-|<->)\s", text[:10_000]):
        return "edges", 0
    for suffix, kind in _SUFFIXES.items():
        if name.endswith(suffix) and body and not _STATEMENT.search(_bare(body.partition("{")[0])):
            return kind, start
    titled = _TITLED_BLOCKS.match(body)
    if not name.endswith(".gdag") and (titled or _BLOCKS.match(body)):
        from gdag.dsl.formats import dagitty_blocks

        for top in (start, start + titled.end()) if titled else (start,):
            if dagitty_blocks.recognised(file, top):
                return "dagitty_blocks", top
    if not name.endswith((".gdag", ".dagitty")) and _is_table(text):
        return "edges", 0
    return "dagitty", 0


def _bare(text: str) -> str:
    """Return the text without its comments, and with a letter for each quoted name or mark cell."""
    return _HIDDEN.sub(lambda found: "" if found[0][0] in "#/" else "q", text)


def _is_table(text: str) -> bool:
    """Return whether there are several rows of cells, and no sign of the language."""
    if _STATEMENT.search(_bare(text[:1000])):
        return False
    bare = _bare(text).strip()
    if _STATEMENT.search(bare) or _NOT_A_TABLE.search(bare):
        return False
    return "\n" in bare and _TWO_CELLS.search(bare) is not None
