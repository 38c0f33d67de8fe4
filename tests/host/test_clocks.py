"""What a counter is called, given the firmware's probe of it."""

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cipherbench.decode import clocks
from cipherbench.decode.protocol import ClockInfo, ImageInfo
from cipherbench.errors import Unusable

IMAGE = ImageInfo(2, "ab", "nucleo_f439zi/stm32f439xx", "", "zephyr", "", 1024, "", "", "")


def probe(light, heavy, **changes):
    light, heavy = (ticks if isinstance(ticks, tuple) else (ticks,) * 5 for ticks in (light, heavy))
    info = ClockInfo("dwt", 64_000_000, True, True, 0, 0, "", 0, 9000, light, heavy)
    return msgspec.structs.replace(info, **changes)


@pytest.mark.parametrize(
    ("info", "expected"),
    [
        (probe(10_000, 42_000), ("hardware", "cycles", 1)),
        (probe((10_040, 10_000, 10_000, 10_900, 10_000), 42_000), ("hardware", "cycles", 1)),
        (probe(2500, 10_500, core=False, hz=16_000_000), ("hardware", "ns", 62.5)),
        (probe(10_000, 42_000, model=1), ("modelled", "cycles", 1)),
        (probe(9000, 9000, model=1, flags=1 << 31), ("emulated", "instructions", 1)),
        (probe((28801, 28800, 28800, 28800, 28799), 28800), ("emulated", "instructions", 0.3125)),
        (probe((130, 95, 110, 400, 101), (900, 700, 810, 760, 990)), ("emulated", "ns", 15.625)),
        (probe(100, 700), ("emulated", "ns", 15.625)),
        # Two instructions a cycle; a core that waits for its flash in both of the dense loops.
        (probe(4500, 6000, spread=(9000,) * 5), ("hardware", "cycles", 1)),
        (probe(27_000, 27_000, spread=(80_000,) * 5), ("hardware", "cycles", 1)),
        (probe(27_000, 27_000, spread=(27_000,) * 5), ("emulated", "instructions", 1 / 3)),
        (probe(27_000, 27_000), ("unclear", "cycles", 1)),
        (probe(40_000, 44_000), ("unclear", "cycles", 1)),
        (probe((10_000, 11_000, 12_000, 13_000, 14_000), 42_000), ("unclear", "cycles", 1)),
        (probe(5, 21, core=False, hz=32768), ("unclear", "ns", 1e9 / 32768)),
    ],
)
def test_classification(info, expected):
    assert clocks.classify(info) == expected


@given(st.integers(0, 10**7), st.lists(st.integers(0, 2), min_size=10, max_size=10), st.booleans())
def test_equal_cost_for_every_instruction_is_never_hardware(ticks, jitter, core):
    readings = tuple(ticks + extra for extra in jitter)
    assert clocks.classify(probe(readings[:5], readings[5:], core=core))[0] != "hardware"


def test_one_doubtful_probe_is_enough():
    target = clocks.target(IMAGE, [probe(10_000, 42_000), probe(9000, 9000)])
    assert (target.clock, target.board) == ("emulated", "nucleo_f439zi")


def test_unclear_clock_is_never_taken_to_repeat_itself():
    assert not clocks.target(IMAGE, [probe(10_000, 42_000), probe(40_000, 44_000)]).deterministic


def test_settings_are_typed_and_read_as_before():
    info = probe(10_000, 42_000, waits=5, prefetch=True, icache=True, dcache=False, fpu=True)
    target = clocks.target(IMAGE, [info])
    assert target.memory == "5 flash wait states, prefetch on, I-cache on, D-cache off"
    assert (target.setup.wait_states, target.setup.data_cache, target.setup.fpu) == (5, False, True)


@pytest.mark.parametrize(
    ("measured", "words"), [(63_000_000, None), (0, "no second clock"), (11_200_000, "11.2 MHz")]
)
def test_rate_that_a_second_clock_does_not_confirm_is_noted(measured, words):
    info = probe(10_000, 42_000, rate="the devicetree", measured=measured)
    notes = clocks.doubts(info, clocks.target(IMAGE, [info]))
    assert [words in note for note in notes] == ([True] if words else [])


def test_dead_counter_fails_the_run():
    with pytest.raises(Unusable, match="does not tick"):
        clocks.target(IMAGE, [probe(0, 0, ticking=False)])
