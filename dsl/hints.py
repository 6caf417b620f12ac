"""Turn a syntax error into a message that names its likely fix."""

import re
import unicodedata

from lark import UnexpectedInput

from gdag.dsl.source import Source
from gdag.errors import InputError, Place, suggestion

_ARROWS = "edges are ->, <-, <->, --, o-> and o-o"
_QUERY = "write a query as X, W _||_ Y | Z"
_LOOKALIKES = {
    **dict.fromkeys("→⟶⇒➔", "write ->"),
    **dict.fromkeys("←⟵⇐", "write <-"),
    **dict.fromkeys("↔⟷⇔", "write <->"),
    **dict.fromkeys("“”„‘’'`«»", 'use straight double quotes (")'),
    **dict.fromkeys("–—−", "use the plain hyphen (-)"),
}
_WORD = r"[\w.]+"


def check_bare_name(name: str, place: Place) -> None:
    """Refuse an unquoted name that holds anything but letters, digits, _ and a full stop."""
    for offset, character in enumerate(name):
        if not character.isascii() and unicodedata.category(character)[0] not in "LMN":
            column = (place.column or 1) + offset
            raise InputError(_stray(character), place._replace(column=column))


def explain(error: UnexpectedInput, source: Source, start: str) -> InputError:
    """Return lark's error in the user's terms."""
    token = getattr(error, "token", None)
    if token is not None and token.type == "$END":
        message = f"the query is incomplete; {_QUERY}"
        if start == "spec":
            opening, closing = "[]" if "RSQB" in getattr(error, "expected", ()) else "{}"
            message = f"a {opening} is never closed; add {closing}"
        return InputError(message, source.place(len(source.text.rstrip())))
    place = source.place(min(error.pos_in_stream or 0, len(source.text)))
    if start == "independence":
        message = f"cannot read the query here; {_QUERY}, with quotes round odd names"
        return InputError(message, place)
    text, column = place.text or "", (place.column or 1) - 1
    before, after = text[max(0, column - 200) : column], text[column : column + 200]
    return InputError(_likely_fix(before, after), place)


def _likely_fix(before: str, after: str) -> str:
    last = re.search(rf"({_WORD})(\s*)$", before)
    if odd := next((c for c in before[-3:] + after[:1] if c in _LOOKALIKES), None):
        return _stray(odd)
    if last and not last[2] and (rest := re.match(rf"(?:[-/+&%]{_WORD})+", after)):
        return f'put the name in quotes, "{last[1]}{rest[0]}", or write an edge; {_ARROWS}'
    if last and (rest := re.match(rf"{_WORD}(?: +{_WORD})*", after)):
        if re.match(r"\s*(latent|hidden|unobserved)\s+\S+\s+$", before, re.I):
            return "put commas between the latent nodes, or quotes round a name with a space"
        keyword = suggestion(last[1], ["latent", "expect"]) if before.strip() == last[1] else ""
        return (
            f'a name with a space needs quotes, as in "{last[1]} {rest[0]}"; two statements '
            f"need a ; between them or dag {{ }} round them, and a title a # before it{keyword}"
        )
    if not after.strip() or after[0] in ";}#":
        if re.search(r"(->|<-|--|o-o)\s*(#.*)?$", before):
            return "the edge has no node at its end"
        if after[:1] == "}":
            return "this } closes nothing"
        return f"the statement is incomplete; {_ARROWS}, and a query is X, W _||_ Y | Z"
    if after[0] in "-<" and re.search(r"(->|<-|--)\s*\{[^}]*$", before):
        return "a group holds only names; write this edge in a statement of its own"
    if after[0] in "-<>=~":
        return f"an edge needs a node at each end, and {_ARROWS}"
    if after[0] == '"':
        if after.count('"') == 1:
            return 'the quoted name is never closed; add "'
        return "two statements need a ; between them"
    if after[0] == ",":
        return "a comma cannot stand here; group nodes as in U -> {A B}"
    return _stray(after[0])


def _stray(character: str) -> str:
    fix = _LOOKALIKES.get(character, "if it is part of a name, put the name in quotes")
    return f"unexpected {character!r}; {fix}"
