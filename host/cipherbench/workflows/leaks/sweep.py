"""Runs sweeps in Renode, on several cores, and collects what its observer saw."""

import os
import tempfile
import threading
from collections.abc import Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from pathlib import Path

import msgspec

from cipherbench import progress
from cipherbench.bench import links, renode
from cipherbench.bench.session import Session
from cipherbench.cases import Case, Shape
from cipherbench.catalogue.boards import Board
from cipherbench.catalogue.plan import Group
from cipherbench.decode.protocol import Reader, Record
from cipherbench.decode.transcript import Run
from cipherbench.firmware.build import Image
from cipherbench.workflows.leaks import secret_inputs

_RUN_ID = "1ea4ed00"
_MOST_EMULATORS = 4
_CASES_WORTH_AN_EMULATOR = 12


class Difference(msgspec.Struct, frozen=True):
    cause: str
    pc: int
    data: int


class Step(msgspec.Struct, frozen=True):
    inputs: int
    branch: Difference | None
    address: Difference | None
    in_flash: bool
    in_ram: bool


class Observed(msgspec.Struct, frozen=True):
    """A line from renode/models/leaks/LeakWatcher.cs."""

    case: str
    peripheral: int
    steps: dict[str, Step]


def run(
    board: Board, image: Image, watched: int, cases: Sequence[Case], advance: progress.Advance
) -> tuple[list[Run], dict[str, Observed]]:
    """Return each emulator's records, and what was seen of each case that came to its end."""
    groups = [Group(case, (secret_inputs.LONG_BYTES,), Shape(), 1, verb="vary") for case in cases]
    count = min(os.cpu_count() or 1, _MOST_EMULATORS, 1 + len(cases) // _CASES_WORTH_AN_EMULATOR)
    stopped = threading.Event()
    renode.obtain()

    def sweep(share: Sequence[Group], answer: Path) -> Run:
        records, reader = Run(), Reader()

        def heard(data: bytes) -> list[Record]:
            if stopped.is_set():
                raise CancelledError
            new = reader.feed(data.decode("latin-1"))
            for record in new:
                if record.run == _RUN_ID and record.number:
                    records.add(record.number, record.body)
            return new

        answer.touch()
        watch = f"timing WatchForLeaks cpu {watched:#x} {renode.quoted(answer)}"
        Session(
            links.simulated(board, image.elf, [watch]), image.hash, _RUN_ID, records, heard,
            lambda group: advance(1, str(group.case)),
        ).measure(share, 1, last_image=False)  # fmt: skip
        return records

    with (
        tempfile.TemporaryDirectory(prefix="cipherbench-") as folder,
        ThreadPoolExecutor(count) as pool,
    ):
        answers = [Path(folder, f"{index}.jsonl") for index in range(count)]
        try:
            jobs = [pool.submit(sweep, groups[i::count], answers[i]) for i in range(count)]
            runs = [job.result() for job in as_completed(jobs)]
        finally:
            stopped.set()
        lines = msgspec.json.Decoder(Observed).decode_lines(b"".join(map(Path.read_bytes, answers)))
    return runs, {line.case: line for line in lines}
