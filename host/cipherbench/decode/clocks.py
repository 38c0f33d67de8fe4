"""Decides what a counter counts, from the firmware's own probe of it."""

import statistics
from fractions import Fraction

from cipherbench.catalogue import boards, runtimes
from cipherbench.decode.protocol import ClockInfo, ImageInfo
from cipherbench.errors import Unusable
from cipherbench.results import Clock, Setup, Target, Unit

MODEL_UNKNOWN_INSTRUCTION = 1 << 0
MODEL_ENGINE_WITHOUT_LATENCY = 1 << 1
MODEL_COUNTS_INSTRUCTIONS = 1 << 31

_SILICON_RATIO = 1.2
"""On a real core, the slowest loop takes at least this much longer than the fastest."""
_LEAST_CYCLES_AN_INSTRUCTION = 0.3
_RATE_TOLERANCE = 0.1
_ROUNDS = 500
_LEAST_TICKS = 8
_JITTER_TICKS = 2
_DOUBT_FIRST = ("modelled", "emulated", "unclear", "hardware")


def _steady(ticks: tuple[int, ...]) -> bool:
    """Whether the three best repeats agree. Others may have met a cold cache or an interrupt."""
    best = sorted(ticks)[:3]
    return best[-1] - best[0] <= best[0] // 200 + _JITTER_TICKS


def _counts_instructions(info: ClockInfo, bests: list[int]) -> bool:
    """Whether the loops took the same time, which a core that waits for its flash can also do.

    Only the spread loop rules that out. Without it, whole cycles in each round leave a doubt.
    """
    waits = info.spread is None and info.core and bests[0] % _ROUNDS == 0 and bests[0] > info.probe
    # Renode's own counter stands still within a block of instructions.
    slack = 2 * _JITTER_TICKS if info.spread is None else max(2 * _JITTER_TICKS, min(bests) // 500)
    equal = max(bests) - min(bests) <= slack
    return equal and not waits and info.probe > 0 and min(bests) >= 1000


def _probed(info: ClockInfo) -> Clock | Fraction:
    """Return what the loops show, or for an emulator that counts them, the instructions a tick."""
    loops = [info.light, info.heavy, *([info.spread] if info.spread else [])]
    bests = [min(loop) for loop in loops]
    if info.core and bests[0] < _LEAST_CYCLES_AN_INSTRUCTION * info.probe:
        return "emulated"
    if min(bests) < _LEAST_TICKS or not all(map(_steady, loops)):
        return "unclear"
    if _counts_instructions(info, bests):
        return _instructions_a_tick(info.probe, statistics.median_low(bests))
    return "hardware" if max(bests) >= _SILICON_RATIO * min(bests) else "unclear"


def classify(info: ClockInfo, native: bool = False) -> tuple[Clock, Unit, float]:
    """Return the clock, its unit, and the units in one tick."""
    if info.model and info.flags & MODEL_COUNTS_INSTRUCTIONS:
        return "emulated", "instructions", 1.0
    clock = "modelled" if info.model else "hardware" if native else _probed(info)
    if isinstance(clock, Fraction):
        return "emulated", "instructions", float(clock)
    if info.core and clock != "emulated":
        return clock, "cycles", 1.0
    if not info.hz:
        raise Unusable(f"the rate of the counter {info.counter} is not known, so it times nothing")
    return clock, "ns", 1e9 / info.hz


def _instructions_a_tick(instructions: int, ticks: int) -> Fraction:
    """An emulator's ratio is a simple one, such as 5/16, which the probe misses by a tick."""
    measured = Fraction(instructions, ticks)
    simple = measured.limit_denominator(128)
    return simple if simple and abs(instructions / simple - ticks) <= _JITTER_TICKS else measured


def _memory(info: ClockInfo) -> str:
    parts = [info.memory] if info.memory else []
    if info.waits is not None:
        parts.append(f"{info.waits} flash wait states")
    switches = {"prefetch": info.prefetch, "I-cache": info.icache, "D-cache": info.dcache}
    stated = [f"{name} {'on' if on else 'off'}" for name, on in switches.items() if on is not None]
    if not parts:
        parts = ["wait states not known" if stated else "not known for this chip"]
    return ", ".join(parts + stated)


def doubts(info: ClockInfo, found: Target) -> list[str]:
    """Return what is known against the core's rate, which turns cycles into seconds."""
    if found.clock != "hardware" or not info.rate or not info.core:
        return []
    rate = f"The core's rate of {info.hz / 1e6:g} MHz"
    if not info.measured:
        return [f"{rate} is from {info.rate}, and no second clock has checked it."]
    if abs(info.measured - info.hz) > _RATE_TOLERANCE * info.hz:
        measured = f"{info.measured / 1e6:.4g} MHz"
        return [f"{rate} is from {info.rate}, but a second clock makes it {measured}."]
    return []


def target(image: ImageInfo, probes: list[ClockInfo]) -> Target:
    """Return the run's target. It is `hardware` only if every probe says so."""
    first = probes[0]
    if not first.ticking:
        raise Unusable(
            f"the counter ({first.counter}) does not tick, so nothing can be timed. "
            "Detach the debugger and power-cycle the board, or use an emulator that has a timer."
        )
    native = runtimes.named(image.runtime).native
    verdicts = [classify(probe, native) for probe in probes if probe.ticking]
    clock, unit, scale = min(verdicts, key=lambda one: _DOUBT_FIRST.index(one[0]))
    return Target(
        board=boards.canonical(image.board),
        core=image.core,
        clock=clock,
        unit=unit,
        counter=first.counter,
        counter_hz=first.hz,
        units_per_tick=scale,
        memory=_memory(first),
        setup=Setup(
            wait_states=first.waits,
            prefetch=first.prefetch,
            instruction_cache=first.icache,
            data_cache=first.dcache,
            fpu=first.fpu,
        ),
        model_version=first.model if clock == "modelled" else None,
    )
