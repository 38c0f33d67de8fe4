"""cipherbench report"""

from pathlib import Path

import click

from cipherbench.console import say
from cipherbench.errors import Unusable


@click.command("report")
@click.argument("runs", metavar="DIR...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), metavar="FILE.html",
    help="Where to write. [default: report.html, inside DIR when one folder is given]",
)  # fmt: skip
def command(runs: tuple[Path, ...], output: Path | None) -> None:
    """Write one HTML page from one or more runs.

    Each DIR is a results folder or its results.json. Shards of a suite join into one series.
    Other boards, clocks and builds stand side by side.
    """
    from cipherbench.html import page as report
    from cipherbench.workflows import stored
    from cipherbench.workflows.recorder import REPORT_NAME

    results = [stored.load(run) for run in runs]
    for series in stored.series(results):
        for fault in series.faults:
            say(f"{series.label}: {fault}")
    folder = runs[0] if len(runs) == 1 and runs[0].is_dir() else Path()
    path = output or folder / REPORT_NAME
    named_as_page = output and output.suffix.lower() in (".html", ".htm")
    if path.exists() and not named_as_page and not report.is_report(path):
        raise Unusable(f"{path} exists and is not a report. Name another file with -o FILE.html.")
    path.parent.mkdir(parents=True, exist_ok=True)
    report.write(results, path)
    say(f"Wrote {path}")
