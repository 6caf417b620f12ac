"""The attributes that give a node a role, in the spellings that people use."""

from functools import lru_cache

from gdag.dsl.diagram import Attributes
from gdag.errors import InputError, Place, suggestion

_SPELLINGS = {
    "latent": ("latent", "unobserved", "hidden", "unmeasured", "l", "u"),
    "selected": ("selected", "selection", "s"),
    "exposure": ("exposure", "e", "source"),
    "outcome": ("outcome", "o", "target"),
    "adjusted": ("adjusted", "a"),
}
_ROLE = {spelling: role for role, spellings in _SPELLINGS.items() for spelling in spellings}
SHORT_ROLES = frozenset({"l", "u", "s", "e", "o", "a", "source", "target"})
"""dagitty's spellings. Outside its text they give a role only as flags, having other uses too."""

_TRUTH = {None: True, "true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_DECISIVE = ("latent", "unobserved", "hidden", "selected", "observed")


def names_role(key: str) -> bool:
    """Return whether an attribute with this key gives a role, whatever its value."""
    word = key.lower()
    return word == "observed" or (word in _ROLE and word not in SHORT_ROLES)


def split_roles(
    attributes: Attributes, place: Place | None = None
) -> tuple[dict[str, bool], dict[str, str | None]]:
    """Return the roles that the attributes turn on or off, and the other attributes.

    >>> split_roles({"observed": "no", "pos": "1,2"})
    ({'latent': True}, {'pos': '1,2'})
    """
    roles: dict[str, bool] = {}
    others: dict[str, str | None] = {}
    for key, value in attributes.items():
        word = key.lower()
        truth = _TRUTH.get(value and value.lower())
        if not (names_role(word) or (word in _ROLE and value is None)):
            # Keeping "latnet" as an unknown attribute would answer for another graph.
            if truth is not None and _is_misspelt(word[:100]):
                raise InputError(f"unknown attribute {key}{suggestion(key, _DECISIVE)}", place)
            others[key] = value
            continue
        if truth is None:
            raise InputError(f"{key} must be true or false, not {value!r}", place)
        role, truth = ("latent", not truth) if word == "observed" else (_ROLE[word], truth)
        if roles.setdefault(role, truth) != truth:
            raise InputError(f"the attributes disagree on whether the node is {role}", place)
    return roles, others


def dagitty_roles(attributes: Attributes) -> Attributes:
    """Return a node's attributes with a role's full name for each short one that has a value."""
    found = {key: value for key, value in attributes.items() if key not in SHORT_ROLES}
    for key in SHORT_ROLES.intersection(attributes):
        value = attributes[key]
        found.setdefault(_ROLE[key], value if value and value.lower() in _TRUTH else None)
    return found


@lru_cache(maxsize=256)
def _is_misspelt(word: str) -> bool:
    from difflib import get_close_matches

    return bool(get_close_matches(word, _DECISIVE, cutoff=0.8))
