"""Say which of a user's rules is to blame when they outgrow a limit in a child process."""

from collections.abc import Iterator
from contextlib import contextmanager

from gdag.asp.sandbox import MEMORY_LIMIT, Crashed
from gdag.errors import Place, RuleError
from gdag.reasoner.user_rules.rules import Rules


@contextmanager
def blaming(rules: Rules | None) -> Iterator[None]:
    """Turn the death of the child that ran these rules into a located error."""
    try:
        yield
    except (Crashed, MemoryError) as death:
        if rules is None:
            # The shipped rules crash clingo only by meeting the memory limit.
            raise MemoryError from None
        if isinstance(death, MemoryError):
            raise runaway(rules, f"need more than {MEMORY_LIMIT >> 30} GB of memory") from None
        if rules.division and not rules.grows:
            message = "the rules crashed clingo; most likely this division overflows"
            raise RuleError(message, rules.division) from None
        raise runaway(rules, "crashed clingo") from None
    except RuntimeError as error:
        # clingo raises this very class, and gdag only its subclasses.
        if rules is None or type(error) is not RuntimeError:
            raise
        message = f"clingo cannot solve these rules ({str(error).rpartition(': ')[2].strip()})"
        hint = "; the weights in one #minimize or #sum must add up to less than 2147483648"
        raise RuleError(message + hint, Place(rules.file.path)) from None


def runaway(rules: Rules, symptom: str) -> RuleError:
    """Return the error for rules that outgrew a limit."""
    cause = "feeds itself new terms without end" if rules.grows else "has too many instances"
    return RuleError(f"the rules {symptom}; most likely this one {cause}", rules.costliest)


def suspect(rules: Rules) -> str:
    """Return a note on where the time probably went."""
    cause = "may feed itself new terms without end" if rules.grows else "may be the costly one"
    return Place(*rules.costliest[:3]).locate(f"this rule {cause}")
