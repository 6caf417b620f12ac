"""The bundled models: named graphs from the literature, one `.gdag` file each."""

from pathlib import Path

_FOLDER = Path(__file__).parent

ALIASES = {"hlp-3": "unrelated-confounders"}

FAMILIES = {
    "hlp-": "The irreducible graphs of Henson, Lal and Pusey (2014).",
    "hard-": "The hardest graphs on four observed nodes.",
    "open-": "The hardest graphs on five observed nodes.",
    "verma-pearl-g": "Undirected graphs from Verma and Pearl (1993).",
}
"""The numbered models, by how their names begin."""


def model_names() -> list[str]:
    """Return every name that `model_path` knows."""
    return [path.stem for path in _FOLDER.glob("*.gdag")] + list(ALIASES)


def model_path(name: str) -> Path | None:
    """Return the file of a bundled model, or None if there is no such model."""
    name = name.lower()
    return _FOLDER / f"{ALIASES.get(name, name)}.gdag" if name in model_names() else None
