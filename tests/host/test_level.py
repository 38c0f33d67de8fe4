"""The one rule for faster, level and cannot tell."""

import random

import pytest
from msgspec.structs import replace

from cipherbench.analysis import leads
from synthetic import DESKTOP, EMULATED, HARDWARE, MODELLED, row


def noisy(rng, cost, count, spread):
    return [cost * rng.lognormvariate(0, spread) for _ in range(count)]


def verdicts(ratio, count, spread, trials=60):
    rng = random.Random(count)
    pairs = [
        (noisy(rng, 1000, count, spread), noisy(rng, 1000 * ratio, count, spread))
        for _ in range(trials)
    ]
    return leads.judge_samples(pairs, DESKTOP)


@pytest.mark.parametrize("target", [MODELLED, EMULATED, HARDWARE])
def test_steady_figures_are_level_up_to_the_margin_and_no_further(target):
    edge = 1000 * (1 + leads.margin(target))
    inside = max(1000, edge - 2)
    pairs = [(1000, inside), (inside, 1000), (1000, edge + 2), (edge + 2, 1000)]
    judged = leads.judge([(row(cost=one), row(cost=two)) for one, two in pairs], target)
    assert judged == ["level", "level", "faster", "slower"]


@pytest.mark.parametrize("count", [1, 2, 3, 4])
@pytest.mark.parametrize("ratio", [1, 1.01, 1.5, 20])
def test_too_few_samples_are_never_level(count, ratio):
    assert "level" not in verdicts(ratio, count, 0.001) + verdicts(ratio, count, 0.2)


def test_one_sample_of_a_noisy_clock_decides_nothing_but_a_models_does():
    pair = row(samples=(1000.0,)), row(samples=(20000.0,))
    assert leads.judge([pair], DESKTOP) == ["cannot tell"]
    assert leads.judge([pair], MODELLED) == ["faster"]


def test_level_needs_samples_that_rule_a_lead_out():
    assert set(verdicts(1, 9, 0.003)) == {"level"}
    wide = verdicts(1, 9, 0.3)
    assert "level" not in wide and wide.count("cannot tell") >= len(wide) - 1
    assert "level" not in verdicts(1.06, 9, 0.03)


def test_two_boards_are_judged_by_time_within_both_errors():
    other = replace(HARDWARE, board="other", counter_hz=2 * HARDWARE.counter_hz)
    pairs = [(row(cost=1000), row(cost=cost)) for cost in (2000, 2080, 2120, 1000)]
    assert leads.judge(pairs, HARDWARE, other) == ["level", "level", "faster", "slower"]
    assert leads.judge([(row(cost=1000), row(cost=1040))], HARDWARE, HARDWARE) == ["faster"]


def test_one_word_stands_for_several_verdicts_only_if_it_is_true_of_all():
    assert leads.overall(["faster", "faster"]) == "faster"
    assert leads.overall(["faster", "level"]) == leads.overall(["level", "cannot tell"]) == "mixed"
    assert leads.overall([]) == "cannot tell"
