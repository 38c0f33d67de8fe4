"""Decides what a counter counts, from the firmware's own probe of it."""

from fractions import Fraction

from cipherbench.catalogue import boards
from cipherbench.decode.protocol import ClockInfo, ImageInfo
from cipherbench.errors import Unusable
from cipherbench.results import Clock, Target, Unit

MODEL_UNKNOWN_INSTRUCTION = 1 << 0
MODEL_ENGINE_WITHOUT_LATENCY = 1 << 1
MODEL_COUNTS_INSTRUCTIONS = 1 << 31

_SILICON_RATIO = 1.5
"""The heavy loop takes any real core at least this much longer than the light one."""
_LEAST_CYCLES_AN_INSTRUCTION = 0.45
_LEAST_TICKS = 8
_JITTER_TICKS = 2


def _steady(ticks: tuple[int, ...]) -> bool:
    """Whether the three best repeats agree. Others may have met a cold cache or an interrupt."""
    best = sorted(ticks)[:3]
    return best[-1] - best[0] <= best[0] // 200 + _JITTER_TICKS


def classify(info: ClockInfo, desktop: bool = False) -> tuple[Clock, Unit, float]:
    """Return the clock, its unit, and the units in one tick."""
    if info.model:
        if info.flags & MODEL_COUNTS_INSTRUCTIONS:
            return "emulated", "instructions", 1.0
        if info.core:
            return "modelled", "cycles", 1.0
    light, heavy = min(info.light), min(info.heavy)
    steady = light >= _LEAST_TICKS and _steady(info.light) and _steady(info.heavy)
    possible = not info.core or light >= _LEAST_CYCLES_AN_INSTRUCTION * info.probe
    silicon = desktop or (
        not info.model and steady and possible and heavy >= _SILICON_RATIO * light
    )
    if silicon and info.core:
        return "hardware", "cycles", 1.0
    if not silicon and steady and light >= 1000 and info.probe and abs(heavy - light) <= light / 50:
        return "emulated", "instructions", float(_instructions_a_tick(info.probe, light))
    if not info.hz:
        raise Unusable(f"the rate of the counter {info.counter} is not known, so it times nothing")
    return "modelled" if info.model else "hardware" if silicon else "emulated", "ns", 1e9 / info.hz


def _instructions_a_tick(instructions: int, ticks: int) -> Fraction:
    """An emulator's ratio is a simple one, such as 5/16, which the probe misses by a tick."""
    measured = Fraction(instructions, ticks)
    simple = measured.limit_denominator(100)
    return simple if simple and abs(instructions / simple - ticks) <= _JITTER_TICKS else measured


def target(image: ImageInfo, probes: list[ClockInfo]) -> Target:
    """Return the run's target. It is `hardware` only if every probe says so."""
    first = probes[0]
    if not first.ticking:
        raise Unusable(
            f"the counter ({first.counter}) does not tick, so nothing can be timed. "
            "Detach the debugger and power-cycle the board, or use an emulator that has a timer."
        )
    desktop = image.runtime == boards.DESKTOP
    verdicts = [classify(probe, desktop) for probe in probes if probe.ticking]
    clock, unit, scale = next((one for one in verdicts if one[0] != "hardware"), verdicts[0])
    return Target(
        board=boards.canonical(image.board),
        core=image.core,
        clock=clock,
        unit=unit,
        counter=first.counter,
        counter_hz=first.hz,
        units_per_tick=scale,
        memory=first.memory,
        model_version=first.model if clock == "modelled" else None,
    )
