"""Inequalities in probabilities, read without the product's code."""

import re
from math import prod


def slack(table, text):
    """Evaluate an inequality from its text alone. It is 1 if a condition never occurs."""

    def chance(assignments):
        at = [(table.nodes.index(a[0]), int(a[1])) for a in re.findall(r"(\w+)=(\d)", assignments)]
        return sum(p for row, p in table.probabilities.items() if all(row[k] == v for k, v in at))

    left, relation, bound = re.split(r" ([<>])= ", text)
    total = 0
    for sign, weight, term in re.findall(r"(- )?(\d+ )?((?:P\(.*?\) ?)+)", left):
        pairs = re.findall(r"P\(([^|)]*)\|?(.*?)\)", term)
        if not all(chance(given) for _, given in pairs):
            return 1
        value = prod(chance(f"{event},{given}") / chance(given) for event, given in pairs)
        total += (-1 if sign else 1) * int(weight or 1) * value
    return int(bound) - total if relation == "<" else total - int(bound)
