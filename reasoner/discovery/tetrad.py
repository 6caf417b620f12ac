"""Read Tetrad's knowledge files."""

import re

from gdag.errors import InputError, Place, suggestion
from gdag.files import StrPath, display_name, read_text
from gdag.reasoner.discovery.knowledge import Entry, Stated

_SECTIONS = ("addtemporal", "forbiddirect", "requiredirect", "forbiddengroup", "requiredgroup")
_TIER = re.compile(r"([0-9]{1,9})([*-]*)")
_WORD = re.compile(r'"([^"]+)"|([^\s,;]+)')


def read_knowledge(path: StrPath) -> Stated:
    """Return the tiers and arrows of a file. Names may be put in quotes."""
    sections: dict[str, list[Entry]] = {name: [] for name in _SECTIONS}
    section = None
    for number, line in enumerate(read_text(path).split("\n"), 1):
        words = tuple(quoted or bare for quoted, bare in _WORD.findall(line))
        place = Place(display_name(path), number)
        first = words[0].lower() if words else "#"
        if first.startswith(("#", "//", "```")) or first in ("/knowledge", "knowledge"):
            continue
        if first in sections and len(words) == 1:
            section = first
        elif section:
            sections[section].append(Entry(words, place))
        else:
            hint = suggestion(first, _SECTIONS) or f": {', '.join(_SECTIONS[:3])}"
            raise InputError(f"{words[0]} does not start a section of knowledge{hint}", place)
    if section is None:
        raise InputError("this file holds no knowledge", Place(display_name(path)))
    return Stated(
        _tiers(sections["addtemporal"]),
        [*map(_arrow, sections["requiredirect"]), *_groups(sections["requiredgroup"])],
        [*map(_arrow, sections["forbiddirect"]), *_groups(sections["forbiddengroup"])],
    )


def _tiers(lines: list[Entry]) -> list[Entry]:
    tiers: dict[int, Entry] = {}
    for (label, *names), place, *_ in lines:
        found = _TIER.fullmatch(label)
        if not found:
            hint = suggestion(label, _SECTIONS)
            raise InputError(f"a tier starts with its number, not with {label}{hint}", place)
        old = tiers.get(int(found[1]), Entry((), place))
        tiers[int(found[1])] = Entry(
            (*old.names, *names), place, old.sealed or "*" in label, old.local or "-" in label
        )
    return [tiers[number] for number in sorted(tiers)]


def _arrow(line: Entry) -> Entry:
    if len(line.names) != 2:
        hint = suggestion(line.names[0], _SECTIONS)
        raise InputError(f"an arrow is two names, its cause and its effect{hint}", line.place)
    return line


def _groups(lines: list[Entry]) -> list[Entry]:
    if len(lines) % 2:
        raise InputError("a group is a line of causes, then a line of effects", lines[-1].place)
    return [
        Entry((a, b), causes.place)
        for causes, effects in zip(lines[::2], lines[1::2], strict=True)
        for a in causes.names
        for b in effects.names
    ]
