"""The findings of `cipherbench leaks` on standard output."""

import textwrap
from collections import Counter
from collections.abc import Sequence
from typing import get_args

from cipherbench.console import printable
from cipherbench.terminal import table
from cipherbench.workflows.leaks.findings import Finding, Verdict

_WIDEST_TEXT = 100


def _label(finding: Finding) -> str:
    """Return the verdict, with what tells its meanings apart."""
    if finding.verdict == "address":
        return f"address ({', '.join(finding.memory)})"
    plain = finding.cause in (None, "jump", "engine")
    return finding.verdict if plain else f"{finding.verdict} ({finding.cause})"


def _where(finding: Finding) -> str:
    if finding.pc is None:
        return ""
    where = f"{finding.file}:{finding.line}" if finding.file else f"{finding.pc:#010x}"
    where += f" in {finding.function}" * bool(finding.function)
    return where + f", on {finding.table}" * bool(finding.table) + f" ({finding.during})"


def show(findings: Sequence[Finding], heading: str) -> None:
    out = table.console()

    def write(line: str, style: str = "") -> None:
        width = min(out.width, _WIDEST_TEXT)
        out.print(textwrap.fill(printable(line), width, subsequent_indent="  "), style=style)

    write(heading, "bold")
    places = dict.fromkeys(filter(None, map(_where, findings)))
    marks = {place: f"[{number}]" for number, place in enumerate(places, 1)}
    grid = table.plain_table(["case", "verdict"], ["inputs", "at"])
    for finding in findings:
        mark = marks.get(_where(finding), "")
        grid.add_row(finding.case, _label(finding), str(finding.inputs or ""), mark)
    out.print(grid, soft_wrap=False)
    if marks:
        out.print("\nThe first instruction that differs", style="bold")
    for place, mark in marks.items():
        out.print(printable(f"{mark} {place}"))
    out.print()
    failed = [finding for finding in findings if finding.verdict in ("wrong", "error")]
    for label, meaning in sorted({(_label(f), f.meaning) for f in findings if f not in failed}):
        write(f"{label}: {meaning}")
    for finding in failed:
        write(f"{finding.verdict.upper()} {finding.case}: {finding.meaning}")
    counts = Counter(finding.verdict for finding in findings)
    tally = ", ".join(f"{counts[each]} {each}" for each in get_args(Verdict) if counts[each])
    write(f"{tally}. Each verdict includes key setup, and holds for this build alone.")
