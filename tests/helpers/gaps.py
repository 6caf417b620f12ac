"""Graphs on which each gap rule fires: with one pair, and with a swap."""

import gdag

DIRECT = {
    "bell": "X -> A <-> B <- Y",
    "instrumental": "Z -> X -> Y; X <-> Y",
    "linked": "A -> C -> D; A <-> B <-> D",
    "idle": "A -> D; A <-> {B C D}; {B C} <-> D",
    "evans": "A -> {C D}; A <-> {C D}",
    "rare": "A -> D; B -> C; A <-> {B C}; latent U; U -> {B C D}",
    "hidden": "A -> B -> C -> D; A <-> {B C D}; latent U; U -> {B C D}",
    "repeated": "A -> B -> C -> D; B -> D; A <-> {C D}; B <-> C",
}

SWAPPED = {
    "bell": "A -> D; A <-> {B C}; {B C} <-> D",
    "instrumental": "A -> D; A <-> {B C}; B <-> D",
    "linked": "{A B} -> C; A <-> {B C D}; B <-> D <-> E <-> B",
    "idle": "A -> {B D}; C -> {D E}; A <-> {B E}; B <-> {C E}; C <-> D <-> E",
    "evans": "A -> {B C}; B -> {C D}; A <-> {B D}; B <-> C",
    "rare": "A -> {B C D E}; B -> {C D E}; {B C} <-> {D E}",
    "hidden": "A -> B -> D -> E; A <-> D; B <-> {C D}; C <-> {D E}",
    "repeated": "A -> {B C D E}; B -> {C E}; C -> E; A <-> {C D}; {B D} <-> E",
}

EXAMPLES = [*DIRECT.items(), *SWAPPED.items()]


def strategy_for(rule, text=None):
    """What `gap` answers with this rule alone."""
    result = gdag.gap(gdag.parse(text or DIRECT[rule]), only=rule)
    assert (result.gap, result.criterion) == (True, rule)
    return result
