"""`cipherbench leaks`."""

from pathlib import Path

import click

from cipherbench.catalogue import suites
from cipherbench.cli import options


@click.command("leaks")
@options.board
@click.option("--suite", type=click.Choice(list(suites.SUITES)), help=f"Default: {suites.DEFAULT}.")
@options.only
@options.building
@click.option(
    "--fail-on", type=click.Choice(["branch", "address"]),
    help="Exit 1 on this verdict. address includes branch.",
)  # fmt: skip
@click.option("--json", "as_json", is_flag=True, help="Print one JSON list, and nothing else.")
def command(
    board: str,
    runtime: str | None,
    suite: str | None,
    only: tuple[str, ...],
    opt: str | None,
    trees: tuple[str, ...],
    providers: tuple[Path, ...],
    arguments: tuple[str, ...],
    fail_on: str | None,
    as_json: bool,
) -> int:
    """Look for branches and addresses that depend on keys or messages."""
    import msgspec

    from cipherbench.catalogue import boards, plan
    from cipherbench.catalogue import libraries as catalogue
    from cipherbench.errors import EXIT_FINDING, Unusable
    from cipherbench.firmware import recipe as recipes
    from cipherbench.terminal import leaks as display
    from cipherbench.workflows.leaks import findings as leaks

    target = boards.named(board)
    leaks.require_observable(target)
    runtime = options.runtime_for(target, runtime)
    libraries = catalogue.with_own(providers)
    recipe = recipes.make(target, runtime, libraries, opt, trees, arguments)
    findings = leaks.examine(
        recipe, libraries, plan.choose(libraries, target, runtime, suite, only)
    )
    if not findings:
        raise Unusable("this build supports none of these cases. Choose others with --only.")
    if as_json:
        print(msgspec.json.format(msgspec.json.encode(findings)).decode())
    else:
        display.show(findings, f"{target.name}, {runtime}, built for {recipe.opt}")
    return EXIT_FINDING if any(finding.fails(fail_on) for finding in findings) else 0
