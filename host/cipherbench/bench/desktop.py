"""The processes that time libraries on the desktop."""

import contextlib
import os
import socket
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from cipherbench import system
from cipherbench.bench import cpus
from cipherbench.bench.links import Bench, Link, SocketLink
from cipherbench.catalogue import libraries as catalogue
from cipherbench.catalogue.packages import SOFT


@contextlib.contextmanager
def _process(elf: Path, environment: Mapping[str, str]) -> Iterator[Link]:
    ours, theirs = socket.socketpair()
    command: system.Command = [elf, str(cpus.quiet_cpu())]
    with ours, theirs, system.started(command, stdin=theirs, stdout=theirs, env=environment):
        theirs.close()
        yield SocketLink(ours)


def environment(soft: bool) -> dict[str, str]:
    """Return a process's environment. A switch that the user has set would go unrecorded."""
    switches = {"CIPHERBENCH_SOFT": "1"}
    for library in catalogue.built_in():
        switches.update(library.manifest.system.soft_environment if library.manifest.system else ())
    kept = {name: value for name, value in os.environ.items() if name not in switches}
    return kept | switches if soft else kept


def bench(elf: Path) -> Bench:
    """Return two processes on one CPU: one for the -soft providers, and one for the rest."""
    soft = Bench("", lambda: _process(elf, environment(True)), None, crashes_with_case=True)
    return replace(
        soft,
        connect=lambda: _process(elf, environment(False)),
        apart=lambda case: soft if case.provider.endswith(SOFT) else None,
    )
