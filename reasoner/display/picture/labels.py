"""What is written at a node: its name as it is, or its `label`, which may have subscripts.

On request a label is LaTeX. TikZ then gets it whole, and the other formats its letters, common
symbols, accents, subscripts and superscripts.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from gdag.errors import InputError, LimitError

Script = Literal["", "sub", "sup"]

MAX_LABEL = 1_000
SCRIPT_SIZE = 0.72
_LINE = 18


def _greek(letter: str) -> str:
    _, case, _, name = unicodedata.name(letter).lower().replace("md", "mbd").split()
    return name.title() if case == "capital" else name


SYMBOLS = {
    **{_greek(letter): letter for letter in "ΓΔΘΛΞΠΣΥΦΨΩαβγδεζηθικλμνξπρστυφχψω"},
    **{"varsigma": "ς", "vartheta": "ϑ", "varpi": "ϖ", "varrho": "ϱ", "ell": "ℓ", "prime": "′"},
    **{"oplus": "⊕", "otimes": "⊗", "times": "×", "cdot": "·", "pm": "±", "ast": "∗", "star": "⋆"},
    **{"leq": "≤", "geq": "≥", "neq": "≠", "to": "→", "infty": "∞", "dagger": "†", "ldots": "…"},
    **{"langle": "⟨", "rangle": "⟩", "hbar": "ħ"},
}
"""The commands of LaTeX's mathematics that are one character."""

_SYNONYMS = {"varepsilon": "ε", "varphi": "φ", "le": "≤", "ge": "≥", "dots": "…", "mid": "|"}
_ACCENTS = {"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "dot": "\u0307", "vec": "\u20d7"}
_FONT = re.compile(r"math(?:rm|it|bf|sf|tt|cal|bb)|text(?:rm|it|bf)?|boldsymbol|left|right")
_TEX_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")
# blood_pressure has no subscript.
_SCRIPTED = re.compile(r"(?<=\S)([_^])(?:\{([^{}]+)\}|([0-9]+|[^\W_])(?![^\W_]))")
_SCRIPTS: dict[str, Script] = {"_": "sub", "^": "sup"}
_MAX_DEPTH = 20


class Span(NamedTuple):
    """A run of text on the baseline, or below or above it."""

    text: str
    script: Script = ""


Line = tuple[Span, ...]


class Label(NamedTuple):
    """The spans, and the LaTeX that they stand for, if any. `unknown` are commands left out."""

    spans: Line
    tex: str | None = None
    unknown: tuple[str, ...] = ()

    def lines(self) -> tuple[Line, ...]:
        """Return the spans, broken at spaces into short lines."""
        lines: list[list[Span]] = [[]]
        for text, script in self.spans:
            for word in [text] if script or self.tex else re.findall(r" *[^ ]+| +$", text):
                full = sum(len(span.text) for span in lines[-1]) + len(word) > _LINE
                if lines[-1] and full and word.startswith(" ") and not script:
                    lines.append([])
                lines[-1].append(Span(word if lines[-1] else word.lstrip(), script))
        return tuple(_joined(line) for line in lines)


def label_of(name: str, label: str | None, latex: bool = False) -> Label:
    """Return what to write for a name and its attribute `label`.

    >>> label_of("x", "X_{t-1}").spans
    (Span(text='X', script=''), Span(text='t-1', script='sub'))
    """
    label = (label or "").replace("\\N", name).strip()
    if label in ("", name):
        return Label((Span(name),))
    if len(label) > MAX_LABEL:
        raise LimitError(f"a label has at most {MAX_LABEL:,} characters, unlike {label[:20]}…")
    if latex and re.search(r"[$\\]", label):
        return _mathematics(label if "$" in label else f"${label}$")
    # DOT breaks a line with \n, \l or \r.
    label = re.sub(r"\\[nlr](?!u\b|ambda|ho\b)", " ", label).strip() or name
    spans, start = [], 0
    for found in _SCRIPTED.finditer(label):
        spans += [
            Span(label[start : found.start()]),
            Span(found[2] or found[3], _SCRIPTS[found[1]]),
        ]
        start = found.end()
    return Label(_joined([*spans, Span(label[start:])]))


def _joined(spans: list[Span]) -> Line:
    groups = groupby((span for span in spans if span.text), key=lambda span: span.script)
    return tuple(Span("".join(span.text for span in group), script) for script, group in groups)


def _mathematics(tex: str) -> Label:
    parts = re.split(r"(?<!\\)\$", tex)
    braces = re.sub(r"\\.|[^{}]", "", tex)
    for _ in range(_MAX_DEPTH):
        braces = braces.replace("{}", "")
    if braces or not len(parts) % 2:
        raise InputError(f"in the label {tex}, a $ or a brace is not closed")
    spans, unknown = [], list[str]()
    for i, part in enumerate(parts):
        if i % 2:
            spans += _group(iter(_TEX_TOKEN.findall(part)), "", unknown)
        else:
            unknown += re.findall(r"\\[A-Za-z]+", part)
            spans.append(Span(re.sub(r"\\(\W|_)", r"\1", part)))
    return Label(_joined(spans), tex, tuple(unknown))


def _group(tokens: Iterator[str], script: Script, unknown: list[str]) -> list[Span]:
    """Read up to a closing brace."""
    spans: list[Span] = []
    while (token := next(tokens, "}")) != "}":
        if token in _SCRIPTS:
            spans += _atom(next(tokens, ""), tokens, script or _SCRIPTS[token], unknown)
        else:
            spans += _atom(token, tokens, script, unknown)
    return spans


def _atom(token: str, tokens: Iterator[str], script: Script, unknown: list[str]) -> list[Span]:
    accents = ""
    while token[:1] == "\\" and (token[1:] in _ACCENTS or _FONT.fullmatch(token[1:])):
        accents, token = accents + _ACCENTS.get(token[1:], ""), next(tokens, "")
    command = token[1:] if token[:1] == "\\" else ""
    if token == "{":
        spans = _group(tokens, script, unknown)
    elif not command:
        spans = [Span({"-": "−", "'": "′", "~": " "}.get(token, token), script)]
    elif not command.isalpha():
        spans = [Span(" " if command in ",;:!" else command, script)]
    else:
        spans = [Span(SYMBOLS.get(command) or _SYNONYMS.get(command, ""), script)]
        if not spans[0].text:
            unknown.append(token)
    return [*spans, Span(accents, script)]
