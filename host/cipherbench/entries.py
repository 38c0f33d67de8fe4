"""Reads a catalogue's TOML file into typed records."""

import re
import tomllib
from pathlib import Path
from typing import TypeVar

import msgspec

from cipherbench.errors import Unusable

MAX_BYTES = 1024 * 1024

_T = TypeVar("_T")


class Entry(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The base of a record in a catalogue, where a misspelt key is an error."""


def convert(table: object, kind: type[_T], file: Path, under: str = "") -> _T:
    """Return a table of a file as a record. `under` is the table's own key."""
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).partition(" - at `$")
        key = f"{under}{path.rstrip('`')}".lstrip(".")
        problem = re.sub(r"^Object contains unknown field", "there is no key", problem)
        problem = re.sub(r"^Object missing required field", "it lacks the key", problem)
        raise Unusable(f"{file}: {key}: {problem}" if key else f"{file}: {problem}") from None


def read(file: Path, kind: type[_T]) -> _T:
    """Return a file as a record. An error names the file and the key."""
    if file.stat().st_size > MAX_BYTES:
        raise Unusable(f"{file} is over the limit of {MAX_BYTES >> 20} MiB")
    try:
        table = tomllib.loads(file.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise Unusable(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise Unusable(f"{file} is not valid TOML: {error}") from None
    return convert(table, kind, file)
