"""The `gdag` command: this module runs one of `gdag.cli.commands` and prints its answer."""

import io
import json
import os
import sys
from collections.abc import Sequence
from inspect import getdoc
from typing import TextIO

from gdag.cli.commands import COMMANDS, HEADINGS
from gdag.cli.interrupt import end_on_interrupt
from gdag.cli.parser import Parser
from gdag.errors import GdagError, InputError, suggestion, visible

_CLOSED_PIPE = 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    if argv is None:
        argv = sys.argv[1:]
        _own_the_process()
    try:
        text, status = _answer(list(argv))
    except GdagError as error:
        return _fail(error)
    except OSError as error:  # Such as a full disk under a library's temporary file.
        return _fail(f"the system refused an operation: {error}")
    except MemoryError:
        return _fail("out of memory; try a smaller input")
    return _show(text) or status


def _own_the_process() -> None:
    end_on_interrupt()
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        if isinstance(raw := sys.stdout.buffer, io.RawIOBase):
            # Under `python -u`, the rest of a partial write would be lost in silence.
            sys.stdout = io.TextIOWrapper(io.BufferedWriter(raw), "utf-8", "backslashreplace")


def _answer(argv: list[str]) -> tuple[str, int]:
    if argv[:1] == ["help"]:
        argv = [*argv[1:2], "--help"]
    if not argv or argv[0] in ("-h", "--help"):
        return _overview(), 0
    if argv[0] == "--version":
        from importlib.metadata import version

        return f"gdag {version('gdag')}", 0
    name, *arguments = argv
    if name not in COMMANDS:
        hint = suggestion(name, COMMANDS) or "; `gdag --help` lists the commands"
        raise InputError(f"there is no command {name}{hint}")
    parser = Parser(name, getdoc(COMMANDS[name]) or "", arguments)
    result, args = COMMANDS[name](parser), parser.args
    if isinstance(result, str):
        return json.dumps({"text": result}, ensure_ascii=False) if args.json else result, 0
    text = json.dumps(result.to_json(), ensure_ascii=False) if args.json else str(result)
    return text, result.exit_status


def _show(text: str) -> int:
    if sys.stdout is None:
        return _fail("cannot write the output: standard output is closed")
    try:
        print(visible(text).removesuffix("\n") + "\n", end="", flush=True)
    except OSError as error:
        _silence(sys.stdout)
        if isinstance(error, BrokenPipeError):
            return _fail("the pipe closed before all the output was written", _CLOSED_PIPE)
        return _fail(f"cannot write the output: {error.strerror}")
    return 0


def _fail(cause: object, status: int = 2) -> int:
    try:
        print(visible(f"gdag: {cause}"), file=sys.stderr)
    except OSError:  # Standard error may be the same closed pipe.
        _silence(sys.stderr)
    return status


def _silence(stream: TextIO) -> None:
    # Python flushes again on exit, which would print a traceback.
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _overview() -> str:
    lines = [
        "usage: gdag COMMAND ...",
        "\nDecide whether a causal structure with hidden variables is interesting.",
    ]
    for heading, commands in HEADINGS.items():
        lines.append(f"\n{heading}:")
        lines += [f"  {name:<16}{str(f.__doc__).splitlines()[0]}" for name, f in commands.items()]
    lines.append("\nStart with `gdag classify bell`. `gdag COMMAND --help` gives its options.")
    return "\n".join(lines)
