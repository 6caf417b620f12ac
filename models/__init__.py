"""The bundled models: named graphs from the literature, one `.gdag` file each."""

from pathlib import Path

_FOLDER = Path(__file__).parent

ALIASES = {
    "hlp-1": "instrumental",
    "hlp-2": "bell",
    "hlp-8": "triangle",
    "hlp-3": "unrelated-confounders",
}


def model_names() -> list[str]:
    """Return every name that `model_path` knows."""
    return [path.stem for path in _FOLDER.glob("*.gdag")] + list(ALIASES)


def model_path(name: str) -> Path | None:
    """Return the file of a bundled model, or None if there is no such model."""
    name = name.lower()
    return _FOLDER / f"{ALIASES.get(name, name)}.gdag" if name in model_names() else None
