"""What a desktop run's own samples say against it."""

import statistics
from collections.abc import Iterator, Sequence

from cipherbench import sizes
from cipherbench.catalogue import runtimes
from cipherbench.catalogue.packages import SOFT
from cipherbench.results import Row, Target

NOISY_SPREAD = 0.05
"""A row is noisy if the middle half of its samples spans more than this much of their median."""
NOISY_SHARE = 0.1
"""A run is noisy if more than this many of its rows are."""
LEAST_HARDWARE_GAIN = 1.25


def spread(row: Row) -> float:
    """Return the interquartile range of a row's samples, as a fraction of their median."""
    low, median, high = statistics.quantiles(row.samples, method="inclusive")
    return (high - low) / (median or 1)


def _noise(rows: Sequence[Row]) -> Iterator[str]:
    judged = [row for row in rows if len(row.samples) >= 3]
    noisy = [row for row in judged if spread(row) > NOISY_SPREAD]
    if len(noisy) > NOISY_SHARE * len(judged):
        worst = max(noisy, key=spread)
        yield (
            f"Noisy run: in {len(noisy)} of {len(judged)} rows the middle half of the samples "
            f"spans over {NOISY_SPREAD:.0%} of the median, and {spread(worst):.0%} in "
            f"{worst.case} {sizes.written(worst.size)}. "
            "Run it again on an idle machine, or raise --samples."
        )


def _idle_switches(rows: Sequence[Row]) -> Iterator[str]:
    """Name each library whose AES is no faster than its twin's, wherever the size could show it."""
    least = {(r.case, r.size): min(r.samples) for r in rows if r.samples and r.size >= 1024}
    gains: dict[str, float] = {}
    for (case, size), soft in least.items():
        name, twin, rest = case.partition(f"{SOFT}/aes-")
        if twin and (hard := least.get((f"{name}/aes-{rest}", size))):
            gains[name] = max(gains.get(name, 0), soft / hard)
    for name in (name for name, gain in gains.items() if gain < LEAST_HARDWARE_GAIN):
        yield (
            f"{name} is no faster than {name}{SOFT}: the processor has no AES instructions, "
            "or this build of the library does not use them or cannot turn them off."
        )


def doubts(target: Target, rows: Sequence[Row]) -> list[str]:
    """Return what a desktop run's own samples say against it."""
    return [*_noise(rows), *_idle_switches(rows)] if runtimes.is_native(target.board) else []
