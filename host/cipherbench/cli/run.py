"""`cipherbench run`."""

import contextlib
import re
import sys
from pathlib import Path

import click

from cipherbench.cases import MAX_SAMPLES
from cipherbench.catalogue import packages, suites
from cipherbench.cli import options
from cipherbench.errors import Unusable
from cipherbench.sizes import parse_sizes


def _parse_shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise ValueError(f"{text[:40]!r} is not a shard such as 2/4, counted from 1")
    return int(match[1]), int(match[2])


def _refuse_with(option: str, reason: str, *others: str) -> None:
    """Refuse the options, by their parameters' names, that would be ignored beside `option`."""
    context = click.get_current_context()
    for parameter in context.command.params:
        source = context.get_parameter_source(parameter.name or "")
        if parameter.name in others and source == click.core.ParameterSource.COMMANDLINE:
            name = "a build argument" if parameter.name == "arguments" else parameter.opts[-1]
            raise Unusable(f"{name} has no use {option}: {reason}")


@click.command("run")
@options.board
@click.option(
    "--port", metavar="PORT",
    help="The board's serial port, or a pyserial URL. Without it, an emulator runs.",
)  # fmt: skip
@click.option(
    "--baud", type=click.IntRange(1200, 20_000_000), default=115200, show_default=True, metavar="N",
    help="The rate of the board's console.",
)  # fmt: skip
@click.option("--no-flash", is_flag=True, help="The image is on the board already.")
@click.option("--probe", metavar="SERIAL", help="The debug probe to flash through.")
@click.option(
    "--runner", "flasher", metavar="NAME", help="As for west flash. Default: the board's."
)
@click.option(
    "--image", "built", type=click.Path(path_type=Path), metavar="PATH",
    help="Measure a build folder or ELF file of your own, and build nothing.",
)  # fmt: skip
@click.option("--build-only", is_flag=True, help="Put the image in DIR, and run nothing.")
@click.option("--suite", type=click.Choice(list(suites.SUITES)), help=f"Default: {suites.DEFAULT}.")
@options.only
@click.option("--sizes", type=parse_sizes, metavar="16,256,1K", help="Default: the suite's.")
@options.shape
@click.option(
    "--samples", type=click.IntRange(1, MAX_SAMPLES), metavar="N",
    help="Default: the study's, or else 3 in an emulator and 9 elsewhere.",
)  # fmt: skip
@click.option(
    "--shard", type=_parse_shard, metavar="2/4", help="Run one part. `report` joins the parts."
)
@options.building
@click.option("--no-footprint", is_flag=True, help="Do not link each case for its flash and RAM.")
@options.output
@click.option("--resume", is_flag=True, help="Go on with the run in DIR that was cut off.")
def command(
    board: str,
    runtime: str | None,
    port: str | None,
    baud: int,
    no_flash: bool,
    probe: str | None,
    flasher: str | None,
    built: Path | None,
    build_only: bool,
    shard: tuple[int, int] | None,
    suite: str | None,
    only: tuple[str, ...],
    sizes: tuple[int, ...] | None,
    aad: int,
    tag: int,
    nonce: int | None,
    samples: int | None,
    opt: str | None,
    trees: tuple[str, ...],
    providers: tuple[Path, ...],
    arguments: tuple[str, ...],
    no_footprint: bool,
    output: Path | None,
    overwrite: bool,
    resume: bool,
) -> int:
    """Build the firmware, verify and time its ciphers, and show the results."""
    import msgspec

    from cipherbench import system
    from cipherbench.analysis import store
    from cipherbench.bench import hardware, links, serial_link
    from cipherbench.cases import Shape
    from cipherbench.catalogue import boards, plan
    from cipherbench.catalogue import libraries as catalogue
    from cipherbench.cli import outcome
    from cipherbench.decode import reference
    from cipherbench.firmware import build, footprint, prebuilt
    from cipherbench.firmware import recipe as recipes
    from cipherbench.results import Results
    from cipherbench.workflows import recorder, runner

    if build_only:
        _refuse_with("with --build-only", "nothing is run", "port", "built", "resume", "shard")
    if not port:
        _refuse_with("without --port", "name the board's", "baud", "no_flash", "probe", "flasher")
    if no_flash:
        _refuse_with("with --no-flash", "nothing is flashed", "probe", "flasher")
    if own := prebuilt.read(built) if built else None:
        ignored = ("board",) * (boards.canonical(board) != own.board)
        ignored += ("runtime",) * (runtime != own.runtime)
        reason = f"that is built already, for {own.board} with the {own.runtime} runtime"
        _refuse_with("with --image", reason, *ignored, "opt", "trees", "arguments")
        board, runtime = own.board, own.runtime
    target = boards.named(board)
    if target.name == boards.DESKTOP:
        _refuse_with("on the desktop", "it runs as a process here", "port", "built")
    elif not port and not target.emulator and not build_only:
        emulated = ", ".join(known.name for known in boards.KNOWN if known.emulator)
        raise Unusable(
            f"{target.name} has no emulator. Connect one and give --port, or choose {emulated}."
        )
    if resume and (overwrite or not output):
        raise Unusable("--resume goes with -o and the folder of the run, and not with --overwrite")
    runtime = options.runtime_for(target, runtime)
    libraries = catalogue.with_own(providers)
    recipe = recipes.make(target, runtime, libraries, opt, trees, arguments)
    named = suites.SUITES[suite or suites.DEFAULT].on(target)
    work = plan.make(
        libraries,
        plan.choose(libraries, target, runtime, suite, only),
        sizes or named.sizes,
        Shape(aad, tag, nonce or 0),
        samples or named.samples or (3 if target.emulator and not port else 9),
        suites.notes(suite or suites.DEFAULT, target, as_given=not sizes and not samples),
    )
    if target.name == boards.DESKTOP:
        work = plan.interleaved(packages.runnable(work, recipe.trees))
    part = plan.shard(work, *shard) if shard else work
    build_files = recipes.named_files(recipe.arguments)

    def describe(results: Results) -> Results:
        return msgspec.structs.replace(
            results,
            command=("cipherbench", *sys.argv[1:]),
            build_arguments=recipe.arguments,
            build_files=build_files,
        )

    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(recorder.claim(output, overwrite or resume or build_only))
        device = None
        if port:
            line = stack.enter_context(contextlib.closing(serial_link.Port(port, baud)))
            device = hardware.Hardware(target, line, not no_flash, probe, flasher)
            device.check()
        system.ensure(
            *([] if own else build.needs(recipe)),
            *([] if port or build_only else links.needs(target)),
            *reference.needs(work.cases),
        )
        # Every shard builds the whole plan's images, as a figure can move with the layout of code.
        images = (
            [own.image(work.libraries)]
            if own
            else stack.enter_context(build.images(recipe, work.libraries, work.cases))
        )
        if build_only:
            print(*prebuilt.export(images, folder, overwrite), sep="\n")
            return 0
        linked = () if no_footprint or own or target.name == boards.DESKTOP else images
        with_footprints = stack.enter_context(footprint.meanwhile(linked, part.cases))
        results = runner.measure(
            part,
            images,
            device.bench if device else lambda image: links.simulated(target, image.elf),
            folder,
            describe,
            resume,
        )
        results = with_footprints(results)
        store.save(results, folder)
        return outcome.conclude(results, folder)
