"""results.csv: one line for each case and size. docs/reference/results.md lists the columns."""

import csv
import io

from cipherbench.analysis import c_library, licences, memory, stats, wording
from cipherbench.console import printable
from cipherbench.results import Footprint, Results, Row

FIGURES = ("median", "per_byte")
STATISTICS = ("samples", "mean", "stdev", "min", "ci_low", "ci_high", "ci_level", "instructions")
MEMORY = ("flash_bytes", "ram_bytes", "heap_bytes", "stack_bytes", "context_bytes")
COLUMNS = (
    "case", "provider", "cipher", "key_bits", "mode", "op", "size", "status", *FIGURES,
    "unit", "clock", "aad", "tag", "nonce", *STATISTICS, *MEMORY,
    "engine", "overhead_only", "board", "runtime", "detail",
    "microseconds", "deferred", "total_ram_bytes", "licence", "leaks_time", "c_library_share",
)  # fmt: skip


def _text(text: str) -> str:
    """Return text that a spreadsheet shows and does not evaluate."""
    # Where the list separator is a semicolon, one would start a new cell.
    line = printable(" ".join(text.split())).replace(";", ",")
    return f"'{line}" if line.startswith(("=", "+", "-", "@")) else line


def _numbers(*values: float | None) -> list[str]:
    return ["" if value is None else f"{round(value, 6):.15g}" for value in values]


def _figures(row: Row, footprint: Footprint | None) -> list[str]:
    """Return the cells of FIGURES, STATISTICS and MEMORY."""
    if row.status != "ok":
        return [""] * len(FIGURES + STATISTICS + MEMORY)
    summary = stats.summarise(row.samples)
    linked = (footprint.flash_bytes, footprint.ram_bytes) if footprint else (None, None)
    return _numbers(
        summary.median, row.per_byte, len(row.samples), summary.mean, summary.stdev,
        summary.minimum, summary.ci_low, summary.ci_high, summary.ci_level, row.instructions,
        *linked, row.heap_bytes, row.stack_bytes, row.context_bytes,
    )  # fmt: skip


def encode(results: Results) -> bytes:
    target = results.target
    board = _text(target.board)
    runtimes = {image.hash: _text(image.runtime) for image in results.images}
    footprints = memory.footprints(results)
    needs, licence_of = memory.by_row(results), licences.by_provider(results)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS)
    for row in results.rows:
        case = row.id
        median, per_byte, *more = _figures(row, footprints.get(row.key))
        ram_bytes = needs[row.key].ram_bytes if row.key in needs else None
        writer.writerow((
            _text(row.case), _text(case.provider), case.cipher, case.key_bits, case.mode, case.op,
            row.size, row.status, median, per_byte, target.unit, target.clock,
            row.aad, row.tag, row.nonce, *more, int(row.engine), int(row.overhead_only),
            board, runtimes.get(row.image, ""), _text(row.detail),
            *_numbers(wording.microseconds(row.median, target), row.deferred, ram_bytes),
            _text(licence_of.get(case.provider, "")),
            "" if row.leaks_time is None else int(row.leaks_time),
            *_numbers(c_library.share(row)),
        ))  # fmt: skip
    return text.getvalue().encode()
