"""Refuse, before clingo sees it, the text that clingo would crash on, obey or drop."""

import re

from gdag.errors import Place, RuleError

MAX_DEPTH = 50
MAX_TOKENS = 5_000

_TOKEN = re.compile(
    r"""(?P<block>%\*) | (?P<comment>%.*) | (?P<string>"(?>(?:[^"\\\n]|\\["\\n])*)")
      | (?P<word>\#?[A-Za-z_][A-Za-z0-9_']*+)
      | (?P<number>0x[0-9A-Fa-f]+|0o[0-7]+|0b[01]+|[0-9]+) | \.\. | [^ \t\n]""",
    re.VERBOSE,
)
_BLOCK = re.compile(r"%\*|\*%")
_REFUSED = {
    "#include": "a rule file stands alone, and gdag loads the libraries that it uses",
    "#script": "rule files cannot run code",
    "#program": "the rules after it would be ignored",
    "#theory": "gdag has no theory solver",
}


def place_at(path: str, text: str, offset: int) -> Place:
    """Return the place of one character."""
    start = text.rfind("\n", 0, offset) + 1
    line = text[start:].partition("\n")[0]
    return Place(path, text.count("\n", 0, offset) + 1, offset - start + 1, line)


def plain_code(path: str, text: str) -> str:
    """Return the text with comments and odd spaces blanked: clingo reads what was checked."""
    pieces, kept_from, position, depth, length = [], 0, 0, 0, 0
    while match := _TOKEN.search(text, position):
        token, kind, position = match[0], match.lastgroup, match.end()
        if kind in ("block", "comment") or token.isspace():
            if kind == "block":
                position = _end_of_block(path, text, match.start())
            spaces = re.sub(r".", " ", text[match.start() : position])
            pieces += [text[kept_from : match.start()], spaces]
            kept_from = position
            continue
        depth = 0 if token == "." else depth + (token == "(") - (token == ")")
        length = 0 if token == "." else length + 1
        fault = _fault(token, kind)
        if depth > MAX_DEPTH:
            fault = f"terms may be nested at most {MAX_DEPTH} deep"
        elif length > MAX_TOKENS:
            fault = f"a statement may hold at most {MAX_TOKENS:,} symbols; split this one"
        if fault:
            raise RuleError(fault, place_at(path, text, match.start()))
    return "".join(pieces) + text[kept_from:]


def _end_of_block(path: str, text: str, start: int) -> int:
    depth = 0
    for mark in _BLOCK.finditer(text, start):
        depth += 1 if mark[0] == "%*" else -1
        if not depth:
            return mark.end()
    raise RuleError("this comment is never closed with *%", place_at(path, text, start))


def _fault(token: str, kind: str | None) -> str | None:
    if kind == "string":
        return "a rule file cannot hold a NUL" if "\0" in token else None
    if kind == "number":
        digits = token if token[1:2] in ("x", "o", "b") else token.lstrip("0") or "0"
        if len(digits) > 40 or int(digits, 0) >= 2**31:
            return "this number is past clingo's limit of 2147483647, and would wrap round"
    elif token in _REFUSED:
        return f"{token} is not allowed: {_REFUSED[token]}"
    elif token.startswith("__"):
        return "names that start with two underscores are gdag's own; use one or none"
    elif token == '"':
        return 'this string is not closed, or has an escape other than \\", \\\\ and \\n'
    elif token == "#":
        return "comments in a rule file start with %, not #"
    elif token in "“”„‘’":
        return f'{token} is a curly quote; write a straight "'
    elif not (token.isascii() and token.isprintable()):
        shown = token if token.isprintable() else f"the character U+{ord(token):04X}"
        return f"{shown} can stand only in a comment or between double quotes"
    return None
