"""Feed mutated answers to `verify`. Whatever it accepts, an oracle must find true.

A false claim that is accepted, an exception and a slow check are faults.
"""

import json
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import gdag
from benchmarks.certificates import answers, census, facets, gaps, tables, truth
from benchmarks.certificates.mutations import copied, mutant_of, places
from benchmarks.fuzz import PATIENCE
from benchmarks.harness import Row, call
from gdag.reasoner.core.result import Json

MUTANTS = 60_000
"""How many are tried in all."""

_ROUNDS = 12

QUESTIONS = {
    "classify": (answers.classifications, truth.true_classification, 4),
    "compare": (answers.comparisons, truth.true_comparison, 1),
    "prove": (answers.proofs, truth.true_proof, 1),
    "check": (tables.checks, tables.true_check, 2),
    "inequalities": (answers.lists, truth.true_list, 1),
    "facets": (facets.facets, facets.true_facets, 1),
    "support": (answers.feasibilities, truth.true_support, 1),
    "gap": (gaps.gaps, gaps.true_gap, 2),
    "census": (census.families, census.true_family, 1),
    "moral": (answers.moralities, truth.true_morality, 1),
}
"""For each question: its true answers, its oracle, and its share of the mutants."""


@dataclass
class Tally:
    """How many mutants of each kind were tried and accepted, and one input for each fault."""

    tried: Counter[str] = field(default_factory=Counter)
    accepted: Counter[str] = field(default_factory=Counter)
    faults: dict[str, Json] = field(default_factory=dict)


def mutate(question: str, seed: int, count: int, rounds: int = _ROUNDS) -> Tally:
    """Try mutants of answers to one question. `rounds` scales the number of random answers."""
    rng, tally = random.Random(f"{seed} {question}"), Tally()
    kinds, pool = defaultdict(list), defaultdict(list)
    for answer in map(copied, QUESTIONS[question][0](rng, rounds)):
        if any(map(answer.get, ("certificate", "frequencies_certificate", "failed", "cases"))):
            if not (gdag.verify(answer).valid and QUESTIONS[question][1](answer)):
                tally.faults.setdefault("an answer as it was given is not confirmed", answer)
            kinds[(answer.get("certificate") or {}).get("kind", question)].append(answer)
            for holder, key, role in places(answer):
                pool[role].append(holder[key])
    for _ in range(count):
        kind = rng.choice(list(kinds))
        mutant = mutant_of(rng, rng.choice(kinds[kind]), pool)
        tally.tried[kind] += 1
        try:
            start = time.process_time()
            verification = gdag.verify(mutant, timeout=PATIENCE / 2)
            if time.process_time() - start > PATIENCE:
                tally.faults.setdefault("the check overran its timeout", mutant)
            if verification.valid:
                tally.accepted[kind] += 1
                if not QUESTIONS[mutant["question"]][1](mutant):
                    tally.faults.setdefault(f"falsely accepted: {verification.reason}", mutant)
        except Exception as error:
            tally.faults.setdefault(f"{type(error).__name__} {str(error)[:60]!r}", mutant)
    return tally


def _prepare(question: str, seed: int, count: int) -> Callable[[], str]:
    def job() -> str:
        tally = mutate(question, seed, count)
        shown = [f"{fault} on {json.dumps(answer)}" for fault, answer in tally.faults.items()]
        faults = "FAULTS: " + "; ".join(shown).replace("|", "¦") if shown else "no fault"
        return f"{tally.accepted.total():,} accepted; {faults}"

    return job


def rows(seed: int) -> Iterator[Row]:
    for question, (_, _, share) in QUESTIONS.items():
        count = MUTANTS * share // sum(entry[2] for entry in QUESTIONS.values())
        measure = call(_prepare, question, seed, count, repeat=1)
        note = measure.value or "FAULT: it did not end"
        yield Row(f"{count:,} mutants: {question}", replace(measure, value=None), note=note)
