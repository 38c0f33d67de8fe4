"""`cipherbench profile`."""

from typing import Any

import click

from cipherbench.cli import options
from cipherbench.sizes import parse_size


@click.command("profile")
@click.argument("case")
@options.board_names
@click.option(
    "--size",
    type=parse_size,
    default="1K",
    show_default=True,
    metavar="N",
    help="The message's length. Key setup has none.",
)
@options.shape
@options.building
@options.product
@options.output
@click.option("--json", "as_json", is_flag=True, help="Print one JSON document, and nothing else.")
@options.yes
def command(case: str, size: int, as_json: bool, **values: Any) -> int:
    """Show where one case's cycles go, by function, source line and cause."""
    given = options.Given(**values)
    options.start_emulators(given, 1)
    from cipherbench.console import say
    from cipherbench.errors import EXIT_FINDING
    from cipherbench.terminal import profile as display
    from cipherbench.workflows.profile import profiler
    from cipherbench.workflows.run import Output

    output = Output(given.output, given.overwrite)
    done = profiler.profile(case, size, options.request(given), output)
    if not done.profile:
        row = done.results.rows[0]
        say(f"{row.status.upper()} {row.case}: {row.detail}. It has no figure, and so no profile.")
        return EXIT_FINDING
    if as_json:
        print(done.profile.as_json().decode(), end="")
    else:
        display.show(done.profile, done.results)
    say(
        f"Wrote {profiler.JSON_NAME}, {profiler.CALLGRIND_NAME} for KCachegrind and "
        f"{profiler.SPEEDSCOPE_NAME} to {done.folder}"
    )
    return 0
