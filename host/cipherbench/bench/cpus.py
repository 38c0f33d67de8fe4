"""Chooses the CPU on which a desktop run is least disturbed."""

import functools
import os
import re
import time
from pathlib import Path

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
