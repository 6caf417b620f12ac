"""A census on disk: Parquet shards, a manifest that says what they are part of, and checksums.

A shard's checksum is listed before the shard is written, whole or not at all. So whenever a run
is killed, every shard that is there has its checksum. Release 0.1.0 kept no checksums.
"""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from gdag.deadline import NEVER, Deadline
from gdag.errors import InputError, Place
from gdag.files import StrPath, read_text, write_file
from gdag.reasoner.census import table
from gdag.reasoner.census.tally import Columns, Tally
from gdag.reasoner.core.result import Json

FORMAT = 1

# Readers of Parquet folders pass over names that start with an underscore or a dot.
MANIFEST = "_census.json"
CHECKSUMS = "_checksums.txt"
_LOCK = ".lock"

_MANIFEST_KEYS = {"settings": dict, "criteria": list, "shards": int, "total": int}
_SETTINGS_KEYS = {"family": str, "n": int, "verify": bool, "irreducible": bool}
_CHECKSUM = re.compile(r"^(?:# )?([0-9a-f]{64})  (\S+)$", re.MULTILINE)
_COMPARED = 100
_REDO = "delete it, and run the census again to redo it"


class Folder:
    """The folder of one census."""

    def __init__(self, path: StrPath) -> None:
        self.path, self.place = Path(path), Place(str(path))

    @cached_property
    def manifest(self) -> Json:
        """What the folder says that it holds."""
        path = self.path / MANIFEST
        if not path.is_file():
            raise InputError(f"this is not a census folder: it has no {MANIFEST}", self.place)
        try:
            found = json.loads(read_text(path))
        except (ValueError, RecursionError):
            found = None
        if isinstance(found, dict) and found.get("format", FORMAT) != FORMAT:
            message = f"this gdag reads census format {FORMAT}, not format {found['format']!r}"
            raise InputError(message, self.place)
        if not _shaped(found, _MANIFEST_KEYS) or not _shaped(found["settings"], _SETTINGS_KEYS):
            raise InputError("the file is damaged", Place(str(path)))
        return dict(found)

    @cached_property
    def present(self) -> list[int]:
        """The numbers of the shards that are there."""
        numbers = []
        for path in sorted(self.path.glob("shard-*.parquet")):
            match = re.fullmatch(r"shard-([0-9]{5})", path.stem)
            if not match or int(match[1]) >= self.manifest["shards"]:
                raise InputError("this is no shard of the census; move it away", Place(str(path)))
            numbers.append(int(match[1]))
        return numbers

    @cached_property
    def checksums(self) -> Mapping[str, str] | None:
        """Each shard's checksum, if the folder has them. Read `present` first."""
        if not (self.path / CHECKSUMS).exists():
            return None
        found = {name: sum_ for sum_, name in _CHECKSUM.findall(read_text(self.path / CHECKSUMS))}
        if found.get(MANIFEST) != self._identity():
            message = f"{MANIFEST} and {CHECKSUMS} disagree: one is damaged, or another census's"
            raise InputError(message, self.place)
        return found

    @contextmanager
    def locked(self, settings: Json) -> Iterator[None]:
        """Keep other runs out of a folder that is new, empty, or a census with these settings."""
        self._refuse_others(settings)
        with ExitStack() as stack:
            try:
                self.path.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(self.path / _LOCK, blocking=False))
            except Timeout:
                message = "another census is writing here; wait for it, or use another folder"
                raise InputError(message, self.place) from None
            except OSError as error:
                raise InputError(f"cannot write here: {error.strerror}", self.place) from None
            self._refuse_others(settings)  # One may have come and gone meanwhile.
            yield

    def begin(self, manifest: Json) -> Tally:
        """Make a locked folder ready for new shards, and return the counts of those it has."""
        if not (self.path / MANIFEST).exists():
            write_file(self.path / MANIFEST, json.dumps({"format": FORMAT} | manifest, indent=1))
        if self.present and self.checksums is None:
            message = f"{CHECKSUMS} is missing; use another folder, or read this one with --open"
            raise InputError(message, self.place)
        tally, known = self.tally(), self.checksums or {}
        lines = [f"{known[name]}  {name}\n" for name in map(_name, self.present)]
        write_file(self.path / CHECKSUMS, "".join([f"# {self._identity()}  {MANIFEST}\n", *lines]))
        return tally

    def write(self, number: int, data: bytes) -> None:
        """Store a shard."""
        try:
            with (self.path / CHECKSUMS).open("ab") as stream:
                stream.write(f"{sha256(data).hexdigest()}  {_name(number)}\n".encode())
                stream.flush()
                os.fsync(stream.fileno())
        except OSError as error:
            raise InputError(f"cannot write here: {error.strerror}", self.place) from None
        write_file(self.path / _name(number), data)

    def tally(self, deadline: Deadline = NEVER) -> Tally:
        """Return the counts of the shards that are there, or of those read by the deadline."""
        tally, seen = Tally(), dict[tuple[str, ...], int]()
        for number in self.present:
            if not deadline.remaining:
                return tally
            columns, part = self.read(number)
            # Two shards of a sample of the smallest graphs may be alike.
            first = seen.setdefault(tuple(columns["graph"][:_COMPARED]), number)
            if first != number and self.checksums is None and self.manifest["settings"]["n"] > 1:
                message = f"{_name(first)} and {_name(number)} hold the same graphs"
                raise InputError(f"{message}, so one has been overwritten", self.place)
            tally.add(part)
        rows, total = tally.by.total(), self.manifest["total"]
        if rows > total or (rows < total and len(self.present) == self.manifest["shards"]):
            message = f"the shards hold {rows:,} graphs, but {MANIFEST} says {total:,}"
            raise InputError(f"the folder is damaged: {message}", self.place)
        return tally

    def read(self, number: int, certificates: bool = False) -> tuple[Columns, Tally]:
        """Return one shard's rows and their counts."""
        name, checksums = _name(number), self.checksums
        try:
            data = (self.path / name).read_bytes()
            if checksums is not None and checksums.get(name) != sha256(data).hexdigest():
                raise ValueError("it is not the file that this census wrote")
            columns = table.decode(data, self.manifest["settings"], certificates)
            return columns, table.count(columns, self.manifest["criteria"])
        except OSError as error:
            raise InputError(f"cannot read it: {error.strerror}", self.place_of(number)) from None
        except ValueError as cause:
            message = f"the shard is damaged ({cause}); {_REDO}"
            raise InputError(message, self.place_of(number)) from None

    def place_of(self, number: int) -> Place:
        """Return a shard's file, for messages."""
        return Place(str(self.path / _name(number)))

    def _identity(self) -> str:
        """Return a digest of all that `--open` reads in the manifest."""
        read = self.manifest | {"settings": self.manifest["settings"] | {"rule_files": None}}
        return sha256(json.dumps(read, sort_keys=True).encode()).hexdigest()

    def _refuse_others(self, settings: Json) -> None:
        if (self.path / MANIFEST).exists():
            theirs = {"gaps": False} | self.manifest["settings"]
            if differing := [key for key in settings if settings[key] != theirs.get(key)]:
                changes = ", ".join(
                    "other rule files"
                    if key == "rule_files"
                    else f"{key} = {json.dumps(theirs.get(key))}"
                    for key in differing
                )
                raise InputError(
                    f"this census was made with {changes}; use another folder, or read this "
                    "one with --open",
                    self.place,
                )
        elif self.path.is_file() or any(self.path.glob("[!.]*")):
            raise InputError("this holds something else; use a new or empty folder", self.place)


def _name(number: int) -> str:
    return f"shard-{number:05}.parquet"


def _shaped(found: Any, keys: Mapping[str, type]) -> bool:
    return isinstance(found, dict) and all(type(found.get(k)) is kind for k, kind in keys.items())
