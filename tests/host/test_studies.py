"""When a study's finding holds, and whether default samples can decide."""

import random

import pytest

from cipherbench.analysis import leads, studies
from cipherbench.catalogue import suites
from cipherbench.workflows.request import HARDWARE_SAMPLES
from synthetic import DESKTOP, HARDWARE, MODELLED, results, row
from test_versus import TIMES, words

OWN = suites.SUITES["spallotta"].desktop.sizes[-1]
AES, CAMELLIA = (f"openssl/{name}-128/cbc/encrypt" for name in ("aes", "camellia"))


def judged(ratios, samples=9, target=DESKTOP):
    """Return the verdict on Camellia against AES, which is published as 2.05."""
    rows = [
        row(case, size, samples=(1000.0 * cost,) * samples)
        for size, ratio in ratios.items()
        for case, cost in ((AES, 1), (CAMELLIA, ratio))
    ]
    run = studies.of(results(*rows, suite="spallotta", target=target))
    found = run.judge(run.study.findings[0])
    return found.verdict, found.size


@pytest.mark.parametrize(
    ("ratios", "expected"),
    [
        ({OWN: 2}, ("holds", OWN)),
        ({16: 9, OWN: 2, 4 * OWN: 9}, ("holds", OWN)),
        ({16: 2, OWN: 9, 4 * OWN: 2}, ("higher", OWN)),
        ({16: 2}, ("similar", 16)),
        ({16: 9, 4 * OWN: 2}, ("similar", 4 * OWN)),
        ({OWN: 1.4}, ("lower", OWN)),
        ({OWN: 1.01}, ("level", OWN)),
        ({OWN: 0.96}, ("reversed", OWN)),
    ],
)
def test_a_finding_holds_only_at_the_studys_size(ratios, expected):
    assert judged(ratios) == expected


def test_a_study_is_level_by_the_same_rule_as_a_ranking():
    assert judged({OWN: 0.96}, target=MODELLED)[0] == "level"
    assert {judged({OWN: ratio}, samples=1)[0] for ratio in (0.5, 1, 2, 9)} == {"cannot tell"}


def test_a_page_at_other_sizes_says_that_it_confirms_nothing():
    def page(size):
        rows = row(AES, size, 1000), row(CAMELLIA, size, 2000)
        return words(results(*rows, suite="spallotta", target=DESKTOP))

    assert "2.00 similar at 16 B, not the study's size" in page(16)
    assert "cannot confirm" in page(16)
    assert "2.00 holds" in page(OWN) and "cannot confirm" not in page(OWN)


SAMPLES = {
    form.samples or HARDWARE_SAMPLES
    for suite in suites.SUITES.values()
    for form in (suite, suite.desktop or suite)
}


@pytest.mark.parametrize("count", sorted(SAMPLES))
@pytest.mark.parametrize(
    ("target", "spread", "ratio", "verdict"),
    [
        (DESKTOP, 0.25, 20, "faster"),
        (DESKTOP, 0.05, 1.5, "faster"),
        (HARDWARE, 0.002, 1.04, "faster"),
        (HARDWARE, 0.002, 1.01, "level"),
    ],
)
def test_every_suites_default_samples_can_decide(count, target, spread, ratio, verdict):
    rng = random.Random(1)

    def samples(cost):
        return [cost * rng.lognormvariate(0, spread) for _ in range(count)]

    pairs = [(samples(1000), samples(1000 * ratio)) for _ in range(50)]
    assert set(leads.judge_samples(pairs, target)) == {verdict}


def twins(gains, samples=9):
    return results(
        *(
            row(f"{provider}/aes-128/ecb/encrypt", size, samples=(100.0 * cost,) * samples)
            for size, gain in gains.items()
            for provider, cost in (("nettle", 1), ("nettle-soft", gain))
        ),
        target=DESKTOP,
    )


def test_a_desktop_page_states_the_gain_from_hardware_aes():
    said = words(twins({16: 4, 256: 1, 1024: 20}))
    assert f"a library is 4{TIMES} as fast at 16 B. It is 20{TIMES} as fast at 1 KiB." in said
    assert "at 256 B level" in said
    assert "clearly faster in 0 of 1" in words(twins({16: 20}, samples=1))
    assert "gain from hardware AES" not in words(results(row(AES), target=DESKTOP))


def test_published_and_measured_figures_share_a_row_for_each_library():
    run = twins({16: 10})
    said = words(results(*run.rows, suite="kompara", target=DESKTOP))
    assert "Published (cycles/B) This run (ns/B)" in said
    assert "libgcrypt-soft 9.69 not measured nettle 1.29 6.25 nettle-soft 11.55 62.5" in said
