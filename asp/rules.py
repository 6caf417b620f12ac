"""Rule files: their headers, and the libraries that each one reads.

A header is the lines that start with `%!`, which together are TOML. `reads` names other
rule files: a library by its bare name, and any other by its path, as in "morality/cliques".
"""

import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from gdag.errors import Place, RuleError

ROOT = Path(__file__).parent


@dataclass(frozen=True)
class RuleFile:
    """The text of a `.lp` file and its parsed header."""

    path: str
    text: str
    header: Mapping[str, Any]

    @classmethod
    def from_text(cls, text: str, path: str) -> "RuleFile":
        """Read the header of a rule file's text."""
        # Other lines stay as blanks, so that TOML's line numbers are the file's.
        lines = (line.lstrip() for line in text.split("\n"))
        toml = "\n".join(line[2:] if line.startswith("%!") else "" for line in lines)
        try:
            return cls(path, text, tomllib.loads(toml))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise RuleError(f"the %! header is not TOML: {error}", Place(path)) from None


@cache
def rule_file(name: str) -> RuleFile:
    """Return a shipped rule file."""
    path = f"{name}.lp" if "/" in name else f"lib/{name}.lp"
    return RuleFile.from_text((ROOT / path).read_text(encoding="utf-8"), path)


def shipped(folder: str) -> list[str]:
    """Return the names of the rule files in one folder of `asp/`."""
    prefix = "" if folder == "lib" else f"{folder}/"
    return sorted(prefix + path.stem for path in (ROOT / folder).glob("*.lp"))


def program(*names: str, without: Collection[str] = ()) -> str:
    """Return these rule files and all that they read, as one text.

    `without` names libraries whose predicates the caller supplies in another way.
    """
    return _program(names, frozenset(without))


@cache
def _program(names: tuple[str, ...], without: frozenset[str]) -> str:
    needed = [name for name in dict.fromkeys(names) if name not in without]
    for name in needed:
        reads = rule_file(name).header.get("reads", ())
        needed += [read for read in reads if read not in needed and read not in without]
    return "".join(f"{rule_file(name).text}\n#program base.\n" for name in reversed(needed))
