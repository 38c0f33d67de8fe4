"""Progress on standard error: a bar in a terminal, and a line now and then anywhere else."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

from cipherbench.console import is_quiet, say

_LINE_EVERY_S = 10

Advance = Callable[[int, str], None]
"""Takes how many more steps are done, and the name of the last."""


@contextlib.contextmanager
def shown(total: int, unit: str = "rows") -> Iterator[Advance]:
    if sys.stderr.isatty() and not is_quiet():
        from rich import progress
        from rich.console import Console

        with progress.Progress(
            progress.BarColumn(20),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.description}", markup=False),
            console=Console(stderr=True),
            transient=True,
            refresh_per_second=4,
        ) as bar:
            task = bar.add_task("starting", total=total)
            yield lambda steps, name: bar.update(task, advance=steps, description=name)
        return
    done, last_line = 0, time.monotonic()

    def advance(steps: int, name: str) -> None:
        nonlocal done, last_line
        done += steps
        if time.monotonic() - last_line > _LINE_EVERY_S:
            last_line = time.monotonic()
            say(f"{done} of {total} {unit}: {name}")

    yield advance
