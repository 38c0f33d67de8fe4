"""The processes that time libraries on the desktop."""

import contextlib
import functools
import os
import re
import socket
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from cipherbench import system
from cipherbench.bench.links import Bench, Link, SocketLink
from cipherbench.catalogue import libraries as catalogue
from cipherbench.catalogue.packages import SOFT

_IDLE_WATCH_S = 0.05


def _idle_ticks() -> dict[int, int]:
    lines = re.findall(r"^cpu([0-9]+)(?: [0-9]+){3} ([0-9]+)", Path("/proc/stat").read_text(), re.M)
    return {int(cpu): int(ticks) for cpu, ticks in lines}


def _top_khz(cpu: int) -> int:
    file = Path(f"/sys/devices/system/cpu/cpu{cpu}/cpufreq/cpuinfo_max_freq")
    return int(file.read_text()) if file.exists() else 0


@functools.cache
def quiet_cpu() -> int:
    """Return the idlest of the fast CPUs that we may use. The first one takes most interrupts."""
    top_khz = {cpu: _top_khz(cpu) for cpu in os.sched_getaffinity(0)}
    fast = [cpu for cpu, khz in top_khz.items() if khz >= 0.9 * max(top_khz.values())]
    before = _idle_ticks()
    time.sleep(_IDLE_WATCH_S)
    after = _idle_ticks()
    return max(fast, key=lambda cpu: (after.get(cpu, 0) - before.get(cpu, 0), cpu))


@contextlib.contextmanager
def _process(elf: Path, environment: Mapping[str, str]) -> Iterator[Link]:
    ours, theirs = socket.socketpair()
    command: system.Command = [elf, str(quiet_cpu())]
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
