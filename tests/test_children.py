"""The one policy for child processes."""

import os

import pytest

from gdag.asp.children import QUICK, bounded, in_child, side_by_side
from gdag.asp.sandbox import Crashed
from gdag.deadline import Deadline, OutOfTime
from gdag.errors import TooLarge
from helpers import children


def test_only_a_quick_job_runs_here():
    assert bounded(children.process, deadline=Deadline(60), steps=QUICK) == os.getpid()
    child = bounded(children.process, deadline=Deadline(60), steps=QUICK + 1)
    assert child != os.getpid()
    assert bounded(children.double, 21, deadline=Deadline(60)) == 42


def test_a_death_is_too_large_for_our_rules_and_a_crash_for_a_users():
    with pytest.raises(TooLarge):
        bounded(children.die, deadline=Deadline(60))
    with pytest.raises(Crashed):
        in_child(children.die, deadline=Deadline(60))


def test_a_job_that_ignores_its_deadline_is_ended():
    with pytest.raises(OutOfTime):
        bounded(children.sleep, deadline=Deadline(0.2))


def test_jobs_side_by_side_keep_their_items():
    done = side_by_side(children.double, items=range(5), workers=2, deadline=Deadline(60))
    assert dict(done) == {i: 2 * i for i in range(5)}
