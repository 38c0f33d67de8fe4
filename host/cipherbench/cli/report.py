"""cipherbench report"""

from pathlib import Path

import click

from cipherbench.console import say
from cipherbench.errors import Unusable
from cipherbench.sizes import parse_sizes


@click.command("report")
@click.argument("runs", metavar="DIR...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.html",
    help="Where to write. [default: report.html, inside DIR when one folder is given]",
)
@click.option(
    "--svg",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write the charts there as SVG files. The page is then written only with -o.",
)
@click.option(
    "--only",
    multiple=True,
    metavar="PATTERN",
    help="With --svg: the charts of these cases, such as '*/aes-128/gcm/*'. May repeat.",
)
@click.option(
    "--sizes", type=parse_sizes, metavar="16,1K", help="With --svg. Default: each case's largest."
)
@click.option(
    "--show",
    type=click.Choice(["cost", "time", "throughput"]),
    help="With --svg: what the charts show. Default: the cost per byte.",
)
def command(
    runs: tuple[Path, ...],
    output: Path | None,
    svg: Path | None,
    only: tuple[str, ...],
    sizes: tuple[int, ...] | None,
    show: str | None,
) -> None:
    """Write one HTML page from one or more runs, or its charts as SVG.

    Each DIR is a results folder or its results.json. Shards of a suite join into one series.
    Other boards, clocks and builds stand side by side.
    """
    from cipherbench.html import page as report
    from cipherbench.workflows import stored
    from cipherbench.workflows.recorder import REPORT_NAME

    if not svg and (only or sizes or show):
        raise Unusable("--only, --sizes and --show choose charts. Add --svg DIR.")
    results = [stored.load(run) for run in runs]
    for series in stored.series(results):
        for fault in series.faults:
            say(f"{series.label}: {fault}")
    if svg:
        from cipherbench.html import figures

        paths = figures.write(results, svg, only, sizes or (), show or "cost")
        say(f"Wrote {paths[0]}" if len(paths) == 1 else f"Wrote {len(paths)} charts to {svg}")
        if not output:
            return
    folder = runs[0] if len(runs) == 1 and runs[0].is_dir() else Path()
    path = output or folder / REPORT_NAME
    named_as_page = output and output.suffix.lower() in (".html", ".htm")
    if path.exists() and not named_as_page and not report.is_report(path):
        raise Unusable(f"{path} exists and is not a report. Name another file with -o FILE.html.")
    path.parent.mkdir(parents=True, exist_ok=True)
    report.write(results, path)
    say(f"Wrote {path}")
