"""cipherbench compare"""

import contextlib
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cipherbench.errors import EXIT_FINDING, Unusable
from cipherbench.sizes import parse_size

if TYPE_CHECKING:
    from cipherbench.analysis.compare import Limit, Resource

# docs/compare.md has the measured layout noise and desktop drift behind these.
DEFAULT_LIMIT = "2%"
DESKTOP_LIMIT = "15%"
RESOURCES: "tuple[Resource, ...]" = ("flash", "RAM", "stack", "heap")


def _option_name(resource: str) -> str:
    return f"--fail-{resource.lower()}-above"


def _memory_options(function: Callable[..., Any]) -> Callable[..., Any]:
    for resource in reversed(RESOURCES):
        explanation = f"Fail if {resource} grows by more than this: 5%, or bytes such as 64 or 1K."
        option = click.option(
            _option_name(resource), resource.lower(), metavar="LIMIT", help=explanation
        )
        function = option(function)
    return function


def _limit(option: str, text: str, in_bytes: bool) -> "Limit":
    from cipherbench.analysis.compare import Limit

    if match := re.fullmatch(r"(\d{1,9}(?:\.\d*)?|\.\d+) *%|0", text.strip()):
        return Limit(float(match[1] or 0))
    if in_bytes:
        with contextlib.suppress(ValueError):
            return Limit(parse_size(text), relative=False)
    # A bare 0.02 could mean 2% or 0.02%.
    example = "a percentage such as 2%" + (", or bytes such as 64 or 1K" if in_bytes else "")
    raise Unusable(f"{option} {text} is not a limit. Give {example}.")


@click.command("compare")
@click.argument("old", type=click.Path(path_type=Path))
@click.argument("new", type=click.Path(path_type=Path))
@click.option(
    "--fail-above", metavar="PERCENT",
    help="Fail if a row is slower by more than this. "
    f"Default: {DEFAULT_LIMIT}, or {DESKTOP_LIMIT} on the desktop.",
)  # fmt: skip
@click.option(
    "--instructions", is_flag=True,
    help="Judge a modelled run by its instruction counts, which code layout does not move.",
)  # fmt: skip
@_memory_options
@click.option(
    "--format", "style", type=click.Choice(["text", "markdown", "junit"]), default="text",
    show_default=True, help="What to print on standard output.",
)  # fmt: skip
def command(
    old: Path,
    new: Path,
    fail_above: str | None,
    instructions: bool,
    style: str,
    **memory: str | None,
) -> int:
    """Fail if a run is slower than a baseline.

    OLD and NEW are each a results folder or its results.json. Exit status: 1 if a row is slower,
    larger, missing or wrong; 2 if the runs cannot be compared.
    """
    from cipherbench.analysis import compare, store
    from cipherbench.terminal import compare_output

    runs = (store.load(old), store.load(new))
    default = DESKTOP_LIMIT if runs[0].target.board == "desktop" else DEFAULT_LIMIT
    limit = _limit("--fail-above", default if fail_above is None else fail_above, in_bytes=False)
    memory_limits = {
        resource: _limit(_option_name(resource), text, in_bytes=True)
        for resource in RESOURCES
        if (text := memory[resource.lower()]) is not None
    }
    comparison = compare.compare(*runs, limit, memory_limits, instructions)
    click.echo(compare_output.FORMATS[style](comparison).encode())
    return EXIT_FINDING if comparison.fails else 0
