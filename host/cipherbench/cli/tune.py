"""`cipherbench tune`."""

from pathlib import Path

import click

from cipherbench.cli import options
from cipherbench.sizes import parse_size


@click.command("tune")
@click.argument("algorithm", metavar="CIPHER/MODE")
@options.board
@click.option(
    "--op", type=click.Choice(["encrypt", "decrypt"]), default="encrypt", show_default=True,
    help="The direction to make fast.",
)  # fmt: skip
@click.option(
    "--size", type=parse_size, default="1K", show_default=True, metavar="N",
    help="Message bytes.",
)  # fmt: skip
@options.shape
@click.option("--max-flash", type=parse_size, metavar="N", help="The most flash that it may add.")
@click.option(
    "--max-ram", type=parse_size, metavar="N",
    help="The most RAM: static data, one context, stack and heap together.",
)  # fmt: skip
@click.option("--constant-time", is_flag=True, help="Only builds in which `leaks` sees nothing.")
@click.option("--no-copyleft", is_flag=True, help="Leave out GPL and LGPL libraries.")
@options.only
@click.option("--exhaustive", is_flag=True, help="Build every combination of settings.")
@options.source
@options.provider
@options.output
@click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
def command(
    algorithm: str,
    board: str,
    runtime: str | None,
    op: str,
    size: int,
    aad: int,
    tag: int,
    nonce: int | None,
    max_flash: int | None,
    max_ram: int | None,
    constant_time: bool,
    no_copyleft: bool,
    only: tuple[str, ...],
    exhaustive: bool,
    trees: tuple[str, ...],
    providers: tuple[Path, ...],
    output: Path | None,
    overwrite: bool,
    as_json: bool,
) -> int:
    """Find the fastest verified build within a budget.

    For example: tune aes-128/gcm --size 1K --max-flash 16K. It writes the settings to paste into a
    Zephyr application, and exits with 1 if nothing fits.
    """
    import msgspec

    from cipherbench import cache
    from cipherbench.cases import Shape
    from cipherbench.catalogue import boards
    from cipherbench.catalogue import libraries as catalogue
    from cipherbench.console import say
    from cipherbench.errors import EXIT_FINDING, Unusable
    from cipherbench.firmware import recipe as recipes
    from cipherbench.workflows import recorder
    from cipherbench.workflows.tune import answer, paste
    from cipherbench.workflows.tune import tuner as tune
    from cipherbench.workflows.tune.variants import Request

    target = boards.named(board)
    if not target.emulator:
        emulated = ", ".join(known.name for known in boards.built_in() if known.emulator)
        raise Unusable(f"tune needs an emulator, and {target.name} has none. Choose {emulated}.")
    if constant_time:
        from cipherbench.workflows.leaks import findings as leaks

        leaks.require_observable(target)
    libraries = catalogue.with_own(providers)
    recipe = recipes.make(target, options.runtime_for(target, runtime), libraries, trees=trees)
    shape = Shape(aad, tag, nonce or 0)
    request = Request(size, shape, max_flash, max_ram, constant_time, exhaustive)
    who = tune.field(recipe, libraries, algorithm, op, request, only, no_copyleft)
    names = paste.names(space.library for space in who.spaces)
    with recorder.claim(output, overwrite, names) as folder:
        found, clock, files = tune.tune(recipe, who, request)
        for name, text in files.items():
            cache.write_whole(folder / name, text.encode())
    found = msgspec.structs.replace(found, files=[str(folder / name) for name in files])
    if as_json:
        click.echo(msgspec.json.format(msgspec.json.encode(found)))
    else:
        answer.show(found, who.spaces[0].case, clock)
    if files:
        include = f", and include() {paste.CMAKE} after project()" * (paste.CMAKE in files)
        say(f"Wrote {', '.join(files)} to {folder}.")
        say(f"Add {paste.CONF} to your application's own{include}.")
    return 0 if found.best else EXIT_FINDING
