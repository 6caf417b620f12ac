"""The batch evaluator, against clingo's own answers."""

from itertools import product
from random import Random

import pytest

from gdag.asp.batches import GroundRules
from gdag.asp.solver import derive
from gdag.deadline import Deadline, OutOfTime
from gdag.errors import BugError

INPUTS = [f"i{k}" for k in range(4)]


def random_program(rng):
    """Atoms may depend on any of their own layer, and negate those of earlier layers."""
    lower, rules = list(INPUTS), []
    for layer in range(3):
        own = [f"p({layer},{k})" for k in range(4)]
        for head in own * 2:
            body = rng.sample(lower + own, rng.choice([0, 1, 1, 1, 1, 2, 2, 3]))
            body += [f"not {atom}" for atom in rng.sample(lower, rng.choice([0, 0, 1, 2]))]
            if body or rng.random() < 0.3:
                rules.append(f"{head} :- {', '.join(body)}.")
        rules += [f"{head} :- {head}." for head in own]
        lower += own
    rng.shuffle(rules)
    return "\n".join(rules)


def test_random_stratified_programs_have_the_models_that_clingo_finds():
    rng, rows = Random(0), list(product((False, True), repeat=len(INPUTS)))
    declared = "".join(f"#external {name}. #defined {name}/0." for name in INPUTS)
    for _ in range(60):
        text = declared + random_program(rng)
        rules = GroundRules(text)
        inputs = {
            rules.atoms[name]: sum(row[k] << i for i, row in enumerate(rows))
            for k, name in enumerate(INPUTS)
        }
        values = rules.evaluate(inputs, len(rows))
        for i, row in enumerate(rows):
            facts = "".join(f"{name}." for name, true in zip(INPUTS, row, strict=True) if true)
            expected = {f"p({a},{b})" for a, b in derive(text, facts)["p"]}
            found = {name for name, atom in rules.atoms.items() if values[atom] >> i & 1}
            assert found - set(INPUTS) == expected, text


@pytest.mark.parametrize(
    "text",
    ["{b}.", ":- a.", "b :- a, not c. c :- not b.", "b; c :- a.", "e :- 2 {a; d; f}."],
)
def test_a_program_that_is_not_stratified_is_refused(text):
    with pytest.raises(BugError, match="stratified"):
        GroundRules("#external a. #external d. #external f.", text)


def test_grounding_stops_at_the_deadline():
    text = "#external a. p(X, Y, Z) :- a, X = 1..1000, Y = 1..1000, Z = 1..1000."
    with pytest.raises(OutOfTime):
        GroundRules(text, deadline=Deadline(0.05))
