"""List and show the shipped rules, and start a criterion from the template."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from gdag.asp.criterion import Criterion, criteria, gap_rules
from gdag.asp.rules import RuleFile, rule_file, shipped
from gdag.errors import InputError, Place, suggestion
from gdag.files import StrPath, write_file
from gdag.reasoner.core.result import Json, Result
from gdag.reasoner.display.blocks import Block, Heading, Table
from gdag.reasoner.user_rules.vocabulary import vocabulary


@dataclass(frozen=True)
class Catalogue(Result):
    """The criteria and gap rules, in the order in which they are tried, and the libraries."""

    def to_json(self) -> Json:
        keys = ("name", "proves", "certificate", "summary", "source")
        return {
            "criteria": [{key: getattr(c, key) for key in keys} for c in criteria()],
            "gap_rules": [
                {"name": r.name, "summary": r.summary, "source": r.source} for r in gap_rules()
            ],
            "examples": [{"name": name, "summary": text} for name, text in _queries()],
            "libraries": [{"name": name, "summary": text} for name, text in _libraries()],
        }

    def blocks(self) -> Iterator[Block]:
        rows = [(c.name, c.proves, c.summary) for c in criteria()]
        yield Table(("criterion", "proves", "by"), rows)
        yield Table(("gap rule", "by"), [(rule.name, rule.summary) for rule in gap_rules()])
        yield Table(("library", "covers"), _libraries())
        yield Table(("example query for ask", "lists"), _queries())


@dataclass(frozen=True)
class Vocabulary(Result):
    """Every public predicate."""

    def to_json(self) -> Json:
        entries = vocabulary().items()
        return {"predicates": [{"signature": key} | p._asdict() for key, p in entries]}

    def blocks(self) -> Iterator[Block]:
        yield Heading("Your rules may read all of these, and derive those marked +.")
        rows = [("+" if p.role == "accepts" else "", p, p.meaning) for p in vocabulary().values()]
        yield Table(("", "predicate", "meaning"), rows)


def list_rules() -> Catalogue:
    """Return the built-in criteria and the libraries."""
    return Catalogue()


def list_predicates() -> Vocabulary:
    """Return the predicates that users' rules can read."""
    return Vocabulary()


def built_in(name: StrPath) -> Criterion | None:
    """Return the built-in criterion of this name. A file has precedence."""
    if not isinstance(name, str) or name == "-" or os.path.isfile(name):
        return None
    known = {criterion.name: criterion for criterion in criteria()}
    if name not in known and not os.path.exists(name):
        hint = suggestion(name, known) or "; `gdag rules` lists the criteria"
        raise InputError(f"there is no file or criterion called {name}{hint}")
    return known.get(name)


def example_named(name: StrPath | None) -> RuleFile | None:
    """Return the example query of this name. A file has precedence."""
    if not isinstance(name, str) or name == "-" or os.path.isfile(name):
        return None
    known = _examples()
    if name not in known and not os.path.exists(name) and (hint := suggestion(name, known)):
        raise InputError(f"there is no file or example query called {name}{hint}")
    return known.get(name)


def rule_text(name: str) -> str:
    """Return the text of a criterion, a gap rule or a library: "lib/NAME" if both exist."""
    files = {f"lib/{library}": rule_file(library) for library in shipped("lib")}
    files |= {library: rule_file(library) for library in shipped("lib")}
    files |= {shared: rule_file(shared) for shared in shipped("quantum")}
    files |= _examples()
    files |= {criterion.name: criterion.file for criterion in (*criteria(), *gap_rules())}
    if name not in files:
        hint = suggestion(name, files) or "; `gdag rules` lists them"
        raise InputError(f"there is no criterion or library called {name}{hint}")
    return files[name].text


def template(name: str = "mine") -> str:
    """Return a working criterion to start from."""
    return rule_file("templates/criterion").text.replace('"mine"', f'"{name}"', 1)


def start_rules(path: StrPath) -> None:
    """Write the template to a file that does not exist yet."""
    if os.path.lexists(path):
        raise InputError("this file exists already; choose another name", Place(os.fspath(path)))
    write_file(path, template(re.sub(r"[^\w.-]+", "-", Path(path).stem)))


def _libraries() -> list[tuple[str, str]]:
    return [(name, rule_file(name).header["summary"]) for name in shipped("lib")]


def _examples() -> dict[str, RuleFile]:
    return {Path(name).name.replace("_", "-"): rule_file(name) for name in shipped("examples")}


def _queries() -> list[tuple[str, str]]:
    return [(name, file.header["summary"]) for name, file in _examples().items()]
