"""A census on disk: Parquet shards, and a manifest that says what they are part of."""

import io
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from gdag.errors import InputError, Place
from gdag.files import StrPath, read_text, write_file
from gdag.reasoner.census.tally import Tally
from gdag.reasoner.core.result import Json
from gdag.reasoner.enumeration.packed import pack, unpack

FORMAT = 1

# Readers of Parquet folders pass over names that start with an underscore.
MANIFEST = "_census.json"

_MANIFEST_KEYS = {"settings": dict, "criteria": list, "shards": int, "total": int}
_SETTINGS_KEYS = {"family": str, "n": int, "verify": bool, "irreducible": bool}


def encode(
    graphs: Sequence[tuple[int, str]],
    labels: Sequence[tuple[str, str | None]],
    extra: Mapping[str, Sequence[object]],
) -> bytes:
    """Return one shard's file."""
    columns: dict[str, Any] = {
        "graph": [spec for _, spec in graphs],
        "verdict": [verdict for verdict, _ in labels],
        "criterion": [criterion for _, criterion in labels],
        "projection": ["{:x}:{:x}:{:x}".format(*unpack(packed)) for packed, _ in graphs],
        **extra,
    }
    schema = {name: pl.Boolean if name == "irreducible" else pl.String for name in columns}
    buffer = io.BytesIO()
    pl.DataFrame(columns, schema=schema).write_parquet(buffer)
    return buffer.getvalue()


class Folder:
    """The folder of one census. A shard's file is there whole or not at all."""

    def __init__(self, path: StrPath) -> None:
        self.path, self.place = Path(path), Place(str(path))

    def manifest(self) -> Json:
        """Return what the folder says that it holds."""
        path = self.path / MANIFEST
        if not path.is_file():
            raise InputError(f"this is not a census folder: it has no {MANIFEST}", self.place)
        try:
            found = json.loads(read_text(path))
        except (json.JSONDecodeError, RecursionError):
            found = None
        if isinstance(found, dict) and found.get("format", FORMAT) != FORMAT:
            message = f"this gdag reads census format {FORMAT}, not format {found['format']}"
            raise InputError(message, self.place)
        if not _shaped(found, _MANIFEST_KEYS) or not _shaped(found["settings"], _SETTINGS_KEYS):
            raise InputError("the file is damaged", Place(str(path)))
        return dict(found)

    def refuse_others(self, settings: Json) -> None:
        """Raise unless the folder is absent, empty, or a census with these settings."""
        if (self.path / MANIFEST).exists():
            theirs = self.manifest()["settings"]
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

    def begin(self, manifest: Json) -> None:
        """Create the folder and its manifest, unless this run resumes another."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot create the folder: {error.strerror}", self.place) from None
        if not (self.path / MANIFEST).exists():
            write_file(self.path / MANIFEST, json.dumps({"format": FORMAT} | manifest, indent=1))

    def write(self, number: int, data: bytes) -> None:
        """Store a shard."""
        write_file(self._file(number), data)

    def read(self, shards: int) -> dict[int, Tally]:
        """Return the counts of the shards that are there."""
        present = set(self.path.glob("shard-*.parquet"))
        numbers = range(min(shards, 10**5))
        return {i: self._tally(self._file(i)) for i in numbers if self._file(i) in present}

    def _file(self, number: int) -> Path:
        return self.path / f"shard-{number:05}.parquet"

    @staticmethod
    def _tally(path: Path) -> Tally:
        try:
            data = path.read_bytes()
            schema = pl.read_parquet_schema(io.BytesIO(data))
            wanted = [name for name in schema if name != "certificate"]
            rows = pl.read_parquet(data, columns=wanted)
            tally = Tally(_counts(rows, "criterion"))
            for text, spec in rows.filter(verdict="unknown").select("projection", "graph").rows():
                tally.undecided.append((pack(*(int(part, 16) for part in text.split(":"))), spec))
        except (OSError, ValueError, TypeError, pl.exceptions.PolarsError):
            message = "the shard is damaged; delete it, and run the census again to redo it"
            raise InputError(message, Place(str(path))) from None
        if "irreducible" in wanted:
            tally.irreducible = rows.filter("irreducible")["graph"].to_list()
        if "user_rule" in wanted:
            tally.user = _counts(rows, "user_rule")
        return tally


def _counts(rows: pl.DataFrame, column: str) -> Counter[Any]:
    return Counter({(v, key): n for v, key, n in rows.group_by("verdict", column).len().rows()})


def _shaped(found: Any, keys: Mapping[str, type]) -> bool:
    return isinstance(found, dict) and all(type(found.get(k)) is kind for k, kind in keys.items())
