"""The attributes that give a node a role, in the spellings that people use."""

from gdag.dsl.diagram import Attributes
from gdag.errors import InputError, Place, suggestion

_SPELLINGS = {
    "latent": ("latent", "unobserved", "hidden", "unmeasured", "l", "u"),
    "selected": ("selected", "selection", "s"),
    "exposure": ("exposure", "e"),
    "outcome": ("outcome", "o"),
    "adjusted": ("adjusted", "a"),
}
_ROLE = {spelling: role for role, spellings in _SPELLINGS.items() for spelling in spellings}
_TRUTH = {None: True, "true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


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
        is_role = word == "observed" or (word in _ROLE and (len(word) > 1 or value is None))
        if not is_role:
            _refuse_misspelling(key, value, place)
            others[key] = value
            continue
        truth = _TRUTH.get(value and value.lower())
        if truth is None:
            raise InputError(f"{key} must be true or false, not {value!r}", place)
        role, truth = ("latent", not truth) if word == "observed" else (_ROLE[word], truth)
        if roles.setdefault(role, truth) != truth:
            raise InputError(f"the attributes disagree on whether the node is {role}", place)
    return roles, others


def _refuse_misspelling(key: str, value: str | None, place: Place | None) -> None:
    # Keeping "latnet" as an unknown attribute would answer for another graph.
    if (value and value.lower()) not in _TRUTH:
        return
    from difflib import get_close_matches

    decisive = ["latent", "unobserved", "hidden", "selected", "observed"]
    if get_close_matches(key[:100].lower(), decisive, cutoff=0.8):
        raise InputError(f"unknown attribute {key}{suggestion(key, decisive)}", place)
