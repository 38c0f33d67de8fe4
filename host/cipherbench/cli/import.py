"""`cipherbench import`."""

from pathlib import Path

import click

from cipherbench.cli import options


@click.command("import")
@click.argument("log", type=click.Path(path_type=Path))
@options.output
@click.option(
    "--run", "run_id", metavar="ID", help="Which run, by its id or board. Default: the last."
)
def command(log: Path, output: Path | None, overwrite: bool, run_id: str | None) -> int:
    """Turn a terminal capture, or Twister's output, into results."""
    from cipherbench.cli import outcome
    from cipherbench.workflows import stored

    done = stored.import_log(log, output, overwrite=overwrite, run_id=run_id)
    return outcome.conclude(done.results, done.folder)
