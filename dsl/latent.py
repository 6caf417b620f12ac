"""The attributes that would make a latent node other than classical and unbounded."""

_BOUNDS = frozenset(
    {"card", "cardinality", "states", "nstates", "levels", "values", "dim", "dimension"}
)
_THEORIES = frozenset({"quantum", "entangled", "nonclassical", "gpt"})
_FALSE = ("false", "no", "0")


def restricts_latent(key: str, value: str | None) -> bool:
    """Return whether an attribute of a latent node bounds its values, or makes it not classical."""
    key, value = key.lower(), (value or "").lower()
    if key in _THEORIES:
        return value not in _FALSE
    if key == "classical":
        return value in _FALSE
    return key in _BOUNDS or (key in ("type", "kind", "theory") and value in _THEORIES)
