"""Read users' files, and write files whole or not at all."""

import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from gdag.errors import InputError, LimitError, Place

StrPath = str | os.PathLike[str]

MAX_TEXT_BYTES = 50 * 2**20


def display_name(path: StrPath) -> str:
    """Return what messages call this path."""
    return "<stdin>" if path == "-" else os.fspath(path)


@contextmanager
def opened(path: StrPath) -> Iterator[TextIO]:
    """Open a UTF-8 file, or standard input for "-", with its line endings made "\\n".

    A failure to read it, or a `UnicodeError` from the caller, becomes an `InputError`.
    """
    place = Place(display_name(path))
    if path == "-" and sys.stdin is None:
        raise InputError("standard input is closed; name a file instead", place)
    try:
        source = sys.stdin.fileno() if path == "-" else path
        with open(source, encoding="utf-8-sig", closefd=path != "-") as stream:
            yield stream
    except UnicodeError:
        raise InputError("this is not UTF-8 text; save it as text or CSV in UTF-8", place) from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read it: {_cause(error)}", place) from None


def textual(text: str) -> str:
    """Return text from `opened`, unless it holds NUL bytes, as UTF-16 and binary files do."""
    if "\0" in text:
        raise UnicodeError
    return text


def read_text(path: StrPath, limit: int = MAX_TEXT_BYTES) -> str:
    """Return the whole of a file, as `opened` reads it."""
    with opened(path) as stream:
        text = textual(stream.read(limit + 1))
    if len(text) > limit:
        message = f"the file is larger than the limit of {limit >> 20} MB"
        raise LimitError(message, Place(display_name(path)))
    return text


def protect(
    path: StrPath, kind: str, same_kind: Callable[[bytes], object], inputs: Iterable[StrPath] = ()
) -> None:
    """Refuse to let an output replace one of the `inputs`, or a file that is not of its `kind`.

    `same_kind` judges by the content of the file that is there.
    """
    place = Place(os.fspath(path))
    if not os.path.isfile(path) or not os.path.getsize(path):
        return
    for source in inputs:
        with suppress(OSError):  # A bundled model, or a closed standard input.
            if os.path.samestat(os.stat(path), os.stat(0 if source == "-" else source)):
                raise InputError("the output would replace this input; give it another name", place)
    try:
        with open(path, "rb") as stream:
            content = stream.read(MAX_TEXT_BYTES)
    except OSError as error:
        raise InputError(f"cannot write it: {_cause(error)}", place) from None
    if not same_kind(content):
        raise InputError(
            f"this file exists and is not {kind}, so it is not replaced; "
            "give the output another name, or delete the file first",
            place,
        )


def write_file(path: StrPath, content: str | bytes) -> None:
    """Replace a file in one step, so that a failed write leaves the old one as it was."""
    data = content.encode() if isinstance(content, str) else content
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            Path(path).write_bytes(data)  # A pipe or a device cannot be replaced.
        else:
            _replace(Path(os.path.realpath(path)), data)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot write it: {_cause(error)}", Place(os.fspath(path))) from None


def _replace(target: Path, data: bytes) -> None:
    exists = target.exists()
    if exists:
        target.open("ab").close()  # Renaming would get round a read-only file.
    draft = target.with_name(f".gdag-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if exists:
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _cause(error: Exception) -> str:
    return (getattr(error, "strerror", None) or str(error)).lower()
