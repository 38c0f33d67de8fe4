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
    from cipherbench.analysis import store
    from cipherbench.cli import outcome
    from cipherbench.decode import capture
    from cipherbench.workflows import recorder

    there = [output / name for name in recorder.FILES if (output / name).exists()] if output else []
    only_the_log = [path.resolve() for path in there] == [log.resolve()]
    with recorder.claim(output, overwrite or only_the_log) as folder:
        results = capture.read(log, run_id)
        capture.keep(log, folder / recorder.LOG_NAME)
        store.save(results, folder)
        return outcome.conclude(results, folder)
