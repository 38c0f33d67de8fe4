"""Command-line options that several commands share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from cipherbench import system
from cipherbench.algorithms import MAX_NONCE_BYTES
from cipherbench.cases import DEFAULT_AAD_BYTES, DEFAULT_TAG_BYTES, MAX_AAD_BYTES
from cipherbench.catalogue import boards
from cipherbench.errors import Unusable

if TYPE_CHECKING:
    from cipherbench.workflows.request import Request

MAX_JOBS = 64
_EARLY_LANES = 4

_F = TypeVar("_F", bound=Callable[..., Any])


@dataclass(frozen=True, kw_only=True)
class Given:
    """The options of a command that builds and measures. None is one that was left out."""

    board: str | None
    board_dirs: tuple[Path, ...]
    runtime: str | None
    opt: str | None
    trees: tuple[str, ...]
    providers: tuple[Path, ...]
    arguments: tuple[str, ...]
    releases: tuple[str, ...]
    configs: tuple[str, ...]
    compiler: str | None
    yes: bool
    suite: str | None = None
    only: tuple[str, ...] = ()
    aad: int | None = None
    tag: int | None = None
    nonce: int | None = None
    jobs: int | None = None
    output: Path | None = None
    overwrite: bool = False


def _together(*decorators: Callable[[_F], _F]) -> Callable[[_F], _F]:
    def decorate(function: _F) -> _F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def _agree(context: click.Context, parameter: click.Parameter, given: bool) -> bool:
    if given:
        context.with_resource(system.installing("yes"))
    return given


yes = click.option(
    "--yes",
    is_flag=True,
    callback=_agree,
    help="Agree to install system packages, and to use a replayed run's build arguments.",
)
board_names = _together(
    click.option(
        "-b",
        "--board",
        metavar="BOARD",
        help=f"A Zephyr board name, or desktop. Default: {boards.DEFAULT}, or that of --board-dir.",
    ),
    click.option(
        "--board-dir",
        "board_dirs",
        multiple=True,
        type=click.Path(path_type=Path),
        metavar="DIR",
        help="A folder that describes a board of your own. May repeat.",
    ),
    click.option(
        "--runtime",
        type=click.Choice(["zephyr", "bare"]),
        help="Default: zephyr in a west workspace, and bare outside one.",
    ),
)


def board_name(given: str | None, folders: Sequence[Path]) -> str:
    """Return the board that -b and --board-dir mean."""
    own = [board.name for board in boards.users(folders)]
    if not given and len(own) > 1:
        raise Unusable(f"--board-dir has several boards. Choose one with -b: {', '.join(own)}.")
    return given or next(iter(own), boards.DEFAULT)


only = click.option(
    "--only",
    multiple=True,
    metavar="GLOB",
    help="Cases to take, as in 'mbedtls/aes-128/*'. May repeat.",
)
provider = click.option(
    "--provider",
    "providers",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="A folder with a provider of your own. May repeat.",
)
shape = _together(
    click.option(
        "--aad",
        type=click.IntRange(0, MAX_AAD_BYTES),
        default=DEFAULT_AAD_BYTES,
        metavar="N",
        show_default=True,
        help="Header bytes in authenticated encryption.",
    ),
    click.option(
        "--tag",
        type=click.IntRange(4, 16),
        default=DEFAULT_TAG_BYTES,
        metavar="N",
        show_default=True,
        help="Tag bytes.",
    ),
    click.option(
        "--nonce",
        type=click.IntRange(7, MAX_NONCE_BYTES),
        metavar="N",
        help="Nonce bytes. Default: the usual length for each algorithm.",
    ),
)
source = click.option(
    "--source",
    "trees",
    multiple=True,
    metavar="LIBRARY=DIR",
    help="Build a library from your own tree. May repeat.",
)
release = click.option(
    "--release",
    "releases",
    multiple=True,
    metavar="LIBRARY=VERSION",
    help="Build this release of a library. Give two, as in wolfcrypt=5.7,5.9, to compare them.",
)
product = _together(
    release,
    click.option(
        "--config",
        "configs",
        multiple=True,
        metavar="[LIBRARY=]FILE",
        help="Your product's configuration header for a library, or its prj.conf. May repeat.",
    ),
    click.option(
        "--compiler",
        type=click.Choice(["gcc", "clang"]),
        help="Default: gcc. Clang needs the bare runtime.",
    ),
)
building = _together(
    click.option(
        "--opt",
        type=click.Choice(["size", "speed"]),
        help="-Os or -O2. Default: size, as Zephyr builds, but speed on the desktop.",
    ),
    source,
    provider,
    click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[-- BUILD ARGUMENTS]"),
)
jobs = click.option(
    "--jobs",
    type=click.IntRange(1, MAX_JOBS),
    metavar="N",
    help="How many emulators run at once. Default: one for each core, if the run is long enough.",
)
output = _together(
    click.option(
        "-o",
        "--output",
        type=click.Path(path_type=Path),
        metavar="DIR",
        help="Default: a new folder under results/.",
    ),
    click.option("--overwrite", is_flag=True, help="Replace the results that DIR holds."),
)


def start_emulators(given: Given, lanes: int | None) -> None:
    """They take longer to start than the rest of this program does to load, so they go first."""
    from cipherbench.bench import emulators

    name = board_name(given.board, given.board_dirs)
    board = boards.named(name, boards.users(given.board_dirs))
    count = min(lanes or system.cores(), _EARLY_LANES)
    click.get_current_context().with_resource(emulators.warmed(board, count))


def request(given: Given, footprint: bool = True) -> "Request":
    """Return the request that a command's options make."""
    from cipherbench.workflows.request import Request

    asked = ((name, getattr(given, name, None)) for name in Request.__struct_fields__)
    fields: dict[str, Any] = {name: value for name, value in asked if value is not None}
    fields["board"] = board_name(given.board, given.board_dirs)
    return Request(**fields, footprint=footprint)


def refuse(when: str, reason: str, *names: str) -> None:
    """Refuse the options, by their parameters' names, that would be ignored."""
    context = click.get_current_context()
    for parameter in context.command.params:
        source = context.get_parameter_source(parameter.name or "")
        if parameter.name in names and source == click.core.ParameterSource.COMMANDLINE:
            name = "a build argument" if parameter.name == "arguments" else parameter.opts[-1]
            raise Unusable(f"{name} has no use {when}: {reason}")
