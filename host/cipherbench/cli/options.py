"""Command-line options that several commands share, and the build recipe that they make."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from cipherbench.cases import DEFAULT_AAD_BYTES, DEFAULT_TAG_BYTES, MAX_AAD_BYTES
from cipherbench.catalogue import boards
from cipherbench.console import say
from cipherbench.errors import Unusable

if TYPE_CHECKING:
    pass

_F = TypeVar("_F", bound=Callable[..., Any])


def _together(*decorators: Callable[[_F], _F]) -> Callable[[_F], _F]:
    def decorate(function: _F) -> _F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


board = _together(
    click.option(
        "-b", "--board", default=boards.DEFAULT, show_default=True, metavar="BOARD",
        help="A Zephyr board name, or desktop.",
    ),
    click.option(
        "--runtime", type=click.Choice(["zephyr", "bare"]),
        help="Default: zephyr in a west workspace, and bare outside one.",
    ),
)  # fmt: skip
only = click.option(
    "--only", multiple=True, metavar="GLOB",
    help="Cases to take, as in 'mbedtls/aes-128/*'. May repeat.",
)  # fmt: skip
provider = click.option(
    "--provider", "providers", multiple=True, type=click.Path(path_type=Path), metavar="DIR",
    help="A folder with a provider of your own. May repeat.",
)  # fmt: skip
shape = _together(
    click.option(
        "--aad", type=click.IntRange(0, MAX_AAD_BYTES), default=DEFAULT_AAD_BYTES, metavar="N",
        show_default=True, help="Header bytes in GCM and CCM.",
    ),
    click.option(
        "--tag", type=click.IntRange(4, 16), default=DEFAULT_TAG_BYTES, metavar="N",
        show_default=True, help="Tag bytes.",
    ),
    click.option(
        "--nonce", type=click.IntRange(7, 16), metavar="N",
        help="Nonce bytes. Default: 12 in GCM and 13 in CCM.",
    ),
)  # fmt: skip
source = click.option(
    "--source", "trees", multiple=True, metavar="LIBRARY=DIR",
    help="Build a library from your own tree. May repeat.",
)  # fmt: skip
building = _together(
    click.option(
        "--opt", type=click.Choice(["size", "speed"]),
        help="-Os or -O2. Default: size, as Zephyr builds, but speed on the desktop.",
    ),
    source,
    provider,
    click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[-- BUILD ARGUMENTS]"),
)  # fmt: skip
output = _together(
    click.option(
        "-o", "--output", type=click.Path(path_type=Path), metavar="DIR",
        help="Default: a new folder under results/.",
    ),
    click.option("--overwrite", is_flag=True, help="Replace the results that DIR holds."),
)  # fmt: skip


def runtime_for(board: boards.Board, asked: str | None, announce: bool = True) -> str:
    if board.name == boards.DESKTOP and sys.platform != "linux":
        raise Unusable(
            "-b desktop needs Linux. Run it in WSL or a Linux container, or choose another board."
        )
    if asked and asked not in board.runtimes:
        raise Unusable(f"{board.name} has no {asked} runtime. Leave out --runtime.")
    if asked or len(board.runtimes) == 1:
        return asked or board.runtimes[0]
    from cipherbench.firmware import workspace

    if workspace.current():
        return "zephyr"
    if announce:
        say("No west workspace here, so this is the bare runtime (--runtime zephyr gets Zephyr).")
    return "bare"
