"""The end of a run or an import: the report, the table and the exit status."""

from pathlib import Path

from cipherbench.console import say
from cipherbench.errors import EXIT_FINDING, Unusable
from cipherbench.html import page as report
from cipherbench.results import Results
from cipherbench.terminal.table import show
from cipherbench.workflows.recorder import FILES, REPORT_NAME


def conclude(results: Results, folder: Path, table: bool = True) -> int:
    """Finish a folder that has its results saved. The files come first: the table may be piped."""
    report.write([results], folder / REPORT_NAME)
    say(f"Wrote {', '.join(FILES)} to {folder}")
    show(results)
    if results.complete and not results.rows:
        reasons = "; ".join(dict.fromkeys(skip.reason for skip in results.skipped))
        raise Unusable(f"nothing was measured: {reasons or 'no case ran'}. See `cipherbench list`.")
    sound = results.complete and all(row.status == "ok" for row in results.rows)
    return 0 if sound else EXIT_FINDING
