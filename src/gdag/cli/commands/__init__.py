"""The commands, in one module for each heading of `gdag --help`.

Each public function of such a module is a command, and its docstring is the help: a summary
line, then examples. It declares its arguments on the parser, calls `parser.parse()`, and returns
a `Result`, or text to print as it is. It reaches the reasoner through the lazy names of `gdag`
or by an import of its own, so that no command pays for another's libraries.
"""

from collections.abc import Callable
from types import FunctionType, ModuleType

from gdag.cli.commands import constraints, data, graphs, main, morality, searches
from gdag.cli.parser import Parser
from gdag.reasoner.core.result import Result

Command = Callable[[Parser], Result | str]


def _commands(module: ModuleType) -> dict[str, Command]:
    return {
        name: value
        for name, value in vars(module).items()
        if isinstance(value, FunctionType)
        and value.__module__ == module.__name__
        and not name.startswith("_")
    }


HEADINGS = {
    str(module.__doc__).rstrip("."): _commands(module)
    for module in (main, graphs, constraints, data, searches, morality)
}
COMMANDS = {name: command for group in HEADINGS.values() for name, command in group.items()}
