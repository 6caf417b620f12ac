"""Give other names to nodes whose own a format cannot hold."""

import re
from collections.abc import Sequence

from gdag.dsl.names import spell


def renamed(
    nodes: Sequence[str], unsafe: re.Pattern[str], replacement: str
) -> tuple[dict[str, str], list[str]]:
    """Return a distinct safe name for each node, and a phrase for each that has changed."""
    names, taken, changes = {}, set(nodes), []
    for old in nodes:
        names[old] = new = unsafe.sub(replacement, old)
        if new != old:
            while names[old] in taken:
                names[old] = f"{new}_{len(taken)}"
                new += "_"
            taken.add(names[old])
            changes.append(f"{spell(old)} is now {spell(names[old])}")
    return names, changes


def some(items: Sequence[str]) -> str:
    """Return the first few items, for a message."""
    more = f" and {len(items) - 10:,} more" if len(items) > 10 else ""
    return ", ".join(items[:10]) + more
