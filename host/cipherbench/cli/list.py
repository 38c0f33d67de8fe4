"""`cipherbench list`."""

from pathlib import Path

import click

from cipherbench.catalogue import runtimes
from cipherbench.cli import options


@click.command("list")
@options.board_names
@options.provider
@click.option("--cases", "as_ids", is_flag=True, help="Print every case id instead, one a line.")
def command(
    board: str | None,
    board_dirs: tuple[Path, ...],
    runtime: str | None,
    providers: tuple[Path, ...],
    as_ids: bool,
) -> None:
    """Show the libraries, cases and suites that a board has, and what it lacks."""
    from cipherbench.catalogue import boards, releases
    from cipherbench.catalogue import libraries as catalogue
    from cipherbench.firmware.fetch import workspace
    from cipherbench.terminal import listing
    from cipherbench.workflows import targets

    target = boards.named(options.board_name(board, board_dirs), boards.users(board_dirs))
    runtime = targets.runtime_for(target, runtime, announce=False)
    target = targets.with_facts_at_hand(target)
    libraries = catalogue.with_own(providers)
    if runtimes.named(runtime).west and (space := workspace.current()):
        libraries = releases.in_workspace(libraries, space.topdir)
    if as_ids:
        usable = listing.runnable(libraries, target, runtime)
        click.echo("\n".join(str(case) for library in usable for case in library.cases))
    else:
        listing.show(target, runtime, libraries)
