"""Recognise a graph's format by its text, and call that format's reader."""

import re
from importlib import import_module

from gdag.dsl.source import Source
from gdag.dsl.spec import Spec
from gdag.errors import InputError

_PARSER = "gdag.dsl.parser"
_ID = r'(?:"[^"\n]*+"|[^\s{}";<>]++)'
_NO_EDGE = r"(?![^\n{\"]*(?:--|<-|->|o-o|@-))"
_GAP = r"(?:\s++|(?://|\#).*+|/\*[^*]{0,200}+\*/){0,20}+"

# The line with which each format starts. The groups are named after the readers.
_HEADER = re.compile(
    rf"""^[^\S\n]*+(?:
        (?P<dot>(?:strict\s++)?(?:di)?graph\b{_NO_EDGE}{_GAP}(?:{_ID}{_GAP})?\{{)
      | (?P<dagitty>(?:p?dag|[mp]ag)\s*+\{{)
      | (?P<tetrad>graph[ ]nodes[^\S\n]*+:|(?:\d++\.[ ]++)?[^\s"\#]++[ ](?:-->|<--|---)[ ]
            |\d++\.[ ]++[^\s"]++[ ][<o]-[>o][ ])
      | (?P<bif>network\b{_NO_EDGE}[^{{}}\n\[=]*+\s*+\{{)
      | (?P<json>\{{\s*+"[^"\n]*+"\s*+:)
    )""",
    re.I | re.M | re.X,
)
_COMMENTS = re.compile(r"(?:\s++|(?://|#).*+|/\*(?s:.*?)\*/)*+")
_HIDDEN = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|(?:#|//).*|(?<=,)[-<>o]{2,3}(?![^,\n])')
_STATEMENT = re.compile(
    r"->|<-|\w[ \t]*+--[ \t]*+\w|o-o|@-|_\|\|_|[⊥⫫]"
    r"|distribution\s*+\{|\[[^\[\]\n]{0,99}(?:latent|observed|hidden|unmeasured|selected|pos)"
    r"|(?:^|;)[ \t]*+(?:latent|expect|query)[ \t]++[\w{]",
    re.I | re.M,
)
_NOT_A_TABLE = re.compile(r"[\[<>=←→↔]|\{(?!['}])|\s[-–—]+\s")
_TWO_CELLS = re.compile(r"[^\s,;](?:[ \t]*+,[ \t]*+|[ \t]++|;)[^\s,;]")
_FENCE = re.compile(r"^```\w*+[ \t]*+$", re.M)
_TABLES = (".csv", ".tsv", ".edges", ".edgelist")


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
    module, start = _recognise(file)
    spec: Spec = import_module(module).read(file, start)
    return spec


def _recognise(file: Source) -> tuple[str, int]:
    """Return the reader's module, and where the graph starts."""
    text, name = file.text, file.name.lower()
    start = comments.end() if (comments := _COMMENTS.match(text)) else 0
    # What stands above a header is a title or a web address, unless it is part of a graph.
    body = text[start : start + 10_000]
    if (header := _HEADER.search(body)) and not _STATEMENT.search(_bare(body[: header.start()])):
        kind = header.lastgroup
        return _PARSER if kind == "dagitty" else f"{__package__}.{kind}", start + header.start()
    if name.endswith(_TABLES) and not re.search(r"\s(?:->|<-|<->)\s", text[:10_000]):
        return f"{__package__}.edges", 0
    for suffix, kind in ((".dot", "dot"), (".gv", "dot"), (".bif", "bif"), (".json", "json")):
        if name.endswith(suffix) and body and not _STATEMENT.search(_bare(body.partition("{")[0])):
            return f"{__package__}.{kind}", start
    if not name.endswith((".gdag", ".dagitty")) and _is_table(text):
        return f"{__package__}.edges", 0
    return _PARSER, 0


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
