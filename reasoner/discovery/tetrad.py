"""Read Tetrad's knowledge files."""

import re
from collections.abc import Iterator
from itertools import product

from gdag.errors import InputError, Place, suggestion
from gdag.files import StrPath, display_name, read_text
from gdag.reasoner.discovery.knowledge import Entry, Stated

_SECTIONS = ("addtemporal", "forbiddirect", "requiredirect", "forbiddengroup", "requiredgroup")
_STRUCTURE = "tierstructure"
_TIER = re.compile(r"([0-9]{1,9})([*-]*)")
_WORD = re.compile(r'"([^"]+)"|([^\s,;]+)')
_BETWEEN_COMMAS = re.compile(r'"([^"]+)"|([^\s,](?:[^,]*[^\s,])?)')


def read_knowledge(path: StrPath) -> Stated:
    """Return the tiers and arrows of a file.

    Names may be put in quotes. After `/knowledge comma` only commas part them.
    """
    sections: dict[str, list[Entry]] = {name: [] for name in _SECTIONS}
    structures: list[list[Entry]] = []
    section, tiered, commas = None, False, False
    for number, line in enumerate(read_text(path).split("\n"), 1):
        words, place = _names(_WORD, line), Place(display_name(path), number)
        first = words[0].lower() if words else "#"
        if first.startswith(("#", "//", "```")):
            continue
        if first in ("/knowledge", "knowledge") and (section is None or len(words) == 1):
            commas = "comma" in line.lower()
        elif first == _STRUCTURE:
            structures.append(section := [])
            tiered = True
        elif first in sections and len(words) == 1:
            section, tiered = sections[first], first == "addtemporal"
        elif section is None:
            hint = suggestion(first, (*_SECTIONS, _STRUCTURE)) or f": {', '.join(_SECTIONS[:3])}"
            raise InputError(f"{words[0]} does not start a section of knowledge{hint}", place)
        elif commas and tiered:
            section.append(
                Entry((words[0], *_names(_BETWEEN_COMMAS, line.partition(words[0])[2])), place)
            )
        else:
            section.append(Entry(_names(_BETWEEN_COMMAS, line) if commas else words, place))
    if section is None:
        raise InputError("this file holds no knowledge", Place(display_name(path)))
    forbidden = [*map(_arrow, sections["forbiddirect"]), *_groups(sections["forbiddengroup"])]
    return Stated(
        _tiers(sections["addtemporal"]),
        [*map(_arrow, sections["requiredirect"]), *_groups(sections["requiredgroup"])],
        forbidden + [arrow for lines in structures for arrow in _backward(_tiers(lines))],
    )


def _names(pattern: re.Pattern[str], text: str) -> tuple[str, ...]:
    return tuple(quoted or bare for quoted, bare in pattern.findall(text))


def _backward(tiers: list[Entry]) -> Iterator[Entry]:
    """Yield the arrows that a further set of tiers forbids."""
    for level, tier in enumerate(tiers):
        if tier.local:
            raise InputError(f"a tier of a {_STRUCTURE} cannot be marked with -", tier.place)
        for other in tiers[: level + 1] if tier.sealed else tiers[:level]:
            pairs = product(tier.names, other.names)
            yield from (Entry((a, b), tier.place) for a, b in pairs if a != b or "*" in a)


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
