"""Finds a run in a file that a terminal program or Twister saved."""

import codecs
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

import msgspec

from cipherbench.catalogue import boards
from cipherbench.console import say
from cipherbench.decode.protocol import TRIAL_RUN, ImageInfo, Reader
from cipherbench.decode.transcript import Run, Transcript
from cipherbench.errors import Unusable
from cipherbench.results import Results

MAX_BYTES = 1 << 30
MAX_TWISTER_BYTES = 64 << 20
_CHUNK = 1 << 18
_LISTED_RUNS = 8


class _Recorded(msgspec.Struct):
    """One match of the `record` patterns in app/sample.yaml."""

    record: str = ""


class _Suite(msgspec.Struct):
    recording: list[_Recorded] = []


class _Twister(msgspec.Struct):
    testsuites: list[_Suite]


def _open(log: Path) -> TextIO:
    with log.open("rb") as file:
        wide = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    return log.open(encoding="utf-16" if wide else "utf-8-sig", errors="replace")


def _text(log: Path) -> Iterator[str]:
    with _open(log) as file:
        if log.suffix.lower() != ".json":
            yield from iter(lambda: file.read(_CHUNK), "")
            return
        try:
            suites = msgspec.json.decode(file.read(), type=_Twister).testsuites
        except (msgspec.DecodeError, RecursionError) as error:
            raise Unusable(f"{log} is not Twister's twister.json: {error}") from None
    for suite in suites:
        yield "".join(f"{line.record}\n" for line in suite.recording)


def _runs(log: Path) -> dict[str, Run]:
    if not log.is_file():
        raise Unusable(f"{log} is not a file. Give a capture, a handler.log or a twister.json.")
    limit = MAX_TWISTER_BYTES if log.suffix.lower() == ".json" else MAX_BYTES
    if log.stat().st_size > limit:
        raise Unusable(f"{log} is over the limit of {limit >> 20} MiB. Cut it down to one run.")
    transcript, reader = Transcript(), Reader()
    for text in _text(log):
        transcript.add(reader.feed(text))
    transcript.add(reader.feed("\n"))
    runs = {name: run for name, run in transcript.runs.items() if run.records}
    runs.pop(TRIAL_RUN, None)
    if reader.broken_lines > sum(len(run.records) for run in runs.values()) // 2 + 2:
        raise Unusable(
            f"most of the records in {log} stop short of their checksum, as when a terminal folds "
            "or cuts long lines. Capture it again, with line wrapping off or straight to a file."
        )
    return runs


def _board(run: Run) -> str:
    return next((boards.canonical(image.board) for image in run.all(ImageInfo)), "no header")


def read(log: Path, wanted: str | None) -> Results:
    """Return the last run in the log, or the last with the wanted id or board."""
    runs = _runs(log)
    if not runs:
        raise Unusable(
            f"{log} has no cipherbench run in it: no whole line such as `CB1 ... row ...`. "
            "Capture the board's UART at 115200 baud, from reset to `cipherbench: PASS`."
        )
    names = [f"{name} ({_board(run)})" for name, run in runs.items()][-_LISTED_RUNS:]
    fitting = [
        name
        for name, run in runs.items()
        if not wanted or wanted == name or boards.canonical(wanted) == _board(run)
    ]
    if not fitting:
        raise Unusable(f"{log} has no run {wanted!r}. Its last are {', '.join(names)}.")
    if len(fitting) > 1:
        say(f"Taking the last of the runs in {log}; --run chooses among {', '.join(names)}.")
    results = runs[fitting[-1]].results()
    if not results.rows and not results.skipped:
        raise Unusable(f"the last run in {log}, {fitting[-1]}, was cut off before its first row.")
    return results


def keep(log: Path, copy: Path) -> None:
    """Put the capture beside its results, in a form that `import` reads again."""
    if copy.exists() and log.samefile(copy):
        return
    partial = copy.with_name(f".{copy.name}.{os.getpid()}")
    try:
        if log.suffix.lower() == ".json":
            partial.write_text("".join(_text(log)), "utf-8")
        else:
            shutil.copyfile(log, partial)
        partial.replace(copy)
    finally:
        partial.unlink(missing_ok=True)
