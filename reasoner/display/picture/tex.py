"""Write text so that pdfLaTeX prints it as it is, with no package."""

import re
import unicodedata

from gdag.reasoner.display.picture.labels import SYMBOLS

_T1 = r"{\fontencoding{T1}\selectfont%s}"
_LETTERS = {
    **{character: "\\" + character for character in "#%&{}_"},
    **{character: rf"\texttt{{\char{ord(character)}}}" for character in '"$\\^~'},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\texttt{\char18}"},
    **{"-": "-{}", "'": "'{}", "[": "{[}", "]": "{]}", "−": "$-$", "ʼ": "'{}"},
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),
    **{
        letter: rf"{{\{command}}}"
        for letter, command in zip(
            "ßæÆœŒøØłŁı", ["ss", "ae", "AE", "oe", "OE", "o", "O", "l", "L", "i"], strict=True
        )
    },
    **{letter: _T1 % f" {letter}" for letter in "ðÐþÞđĐŋŊ«»"},
    **{"Ħ": r"\rlap{--}H", "ŧ": r"\rlap{-}t", "Ŧ": r"\rlap{--}T", "ĸ": r"$\kappa$"},
    **{character: f"$\\{command}$" for command, character in SYMBOLS.items()},
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0326\u0327"
        "\u0331\u0342",
        "`'^~=u.\"rHvdccb~",
        strict=True,
    )
)
_IN_MATHEMATICS = {"`": "grave", "'": "acute", "^": "hat", "~": "tilde", "=": "bar", '"': "ddot"}
_OGONEK = "\u0328"
_CLUSTER = re.compile(r".[\u0300-\u036f]*")


def escaped(text: str) -> str:
    """Return the LaTeX for a text. Scripts other than Latin and Greek pass unchanged."""
    return "".join(map(_cluster, _CLUSTER.findall(text)))


def _cluster(cluster: str) -> str:
    if cluster in _LETTERS:
        return _LETTERS[cluster]
    plain = unicodedata.normalize("NFKD", cluster)
    kind = unicodedata.decomposition(cluster[0]).partition(" ")[0]
    if kind in ("<sub>", "<super>"):
        return rf"\text{kind[1:-1]}script{{{escaped(plain)}}}"
    base, marks = plain[0], plain[1:]
    if not (base.isascii() or base in _LETTERS):
        return cluster
    if not _CLUSTER.fullmatch(plain):  # A ligature, such as ĳ.
        return escaped(plain)
    tex = _LETTERS.get(base, base)
    for mark in marks:
        tex = _accented(tex, mark)
    return tex


def _accented(tex: str, mark: str) -> str:
    accent = _ACCENTS.get(mark, "")
    if tex[0] == tex[-1] == "$" and accent in _IN_MATHEMATICS:
        return f"$\\{_IN_MATHEMATICS[accent]}{{{tex[1:-1]}}}$"
    if tex[0] == "\\" and accent in _IN_MATHEMATICS:  # Text accents do not stack.
        return f"$\\{_IN_MATHEMATICS[accent]}{{\\mbox{{{tex}}}}}$"
    if mark == _OGONEK:
        return _T1 % rf"\k{{{tex}}}"
    if not accent or "$" in tex:
        return tex + "'{}"  # TeX has no such accent, and this keeps the name distinct.
    if tex == "i" and accent not in "dcb":
        tex = r"\i"
    return rf"\{accent}{{{tex}}}"
