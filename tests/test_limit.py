"""`--limit 0` lists everything, in every command that has the option."""

import pytest

from gdag.cli import COMMANDS

# Each with its complete list, counted by hand, and the way to it in the JSON.
LISTINGS = {
    "ask": (["bell", "-e", "{ a; b; c }."], 8, lambda found: found["answers"]),
    "find": (["--observed", 2], 5, lambda found: found["graphs"]),
    "independencies": (["A; B; C", "--all"], 6, lambda found: found["independencies"]),
    "moral": (["A -- B -- C", "--list"], 3, lambda found: found["orientations"]["dags"]),
    "structures": (["A o-o B"], 5, lambda found: found["structures"]),
}


@pytest.mark.parametrize("command", LISTINGS)
def test_a_limit_of_zero_is_no_limit(cli, command):
    arguments, count, listed = LISTINGS[command]
    sizes = [len(listed(cli(command, *arguments, "--limit", n, "--json").json)) for n in (0, 2)]
    assert sizes == [count, 2]
    assert cli(command, *arguments, "--limit", -1).status == 2


def test_those_are_all_the_commands_with_a_limit(cli):
    assert {c for c in COMMANDS if "--limit" in cli(c, "--help").out} == set(LISTINGS)
