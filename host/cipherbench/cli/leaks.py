"""`cipherbench leaks`."""

from typing import Any

import click

from cipherbench.catalogue import suites
from cipherbench.cli import options


@click.command("leaks")
@options.board_names
@click.option("--suite", type=click.Choice(list(suites.SUITES)), help=f"Default: {suites.DEFAULT}.")
@options.only
@options.building
@options.product
@options.jobs
@click.option(
    "--fail-on",
    type=click.Choice(["branch", "address"]),
    help="Exit 1 on this verdict. address includes branch.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON list, and nothing else.")
@options.yes
def command(fail_on: str | None, as_json: bool, **values: Any) -> int:
    """Look for branches and addresses that depend on keys or messages."""
    given = options.Given(**values)
    options.start_emulators(given, 1 if given.only else given.jobs)
    from cipherbench import portable
    from cipherbench.errors import EXIT_FINDING
    from cipherbench.terminal import leaks as display
    from cipherbench.workflows.leaks import findings as leaks

    done = leaks.examine(options.request(given), given.jobs)
    recipe, findings = done.recipe, done.findings
    if as_json:
        print(portable.printed(findings))
    else:
        display.show(findings, f"{recipe.board.name}, {recipe.runtime}, built for {recipe.opt}")
    return EXIT_FINDING if any(finding.fails(fail_on) for finding in findings) else 0
