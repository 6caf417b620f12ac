"""Find the modules of a package by name, so that adding one needs no registry."""

from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType


@cache
def module_names(package: str) -> tuple[str, ...]:
    """Return the package's modules, with hyphens for underscores."""
    folder = Path(import_module(package).__path__[0])
    return tuple(sorted(path.stem.replace("_", "-") for path in folder.glob("[a-z]*.py")))


def module_named(package: str, name: str) -> ModuleType | None:
    """Import the module that `module_names` calls `name`, or return None."""
    if name not in module_names(package):
        return None
    return import_module(f"{package}.{name.replace('-', '_')}")
