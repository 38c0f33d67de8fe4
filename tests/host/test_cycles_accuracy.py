"""The stated error is the one that the table of silicon figures yields."""

import csv
import statistics

import pytest

from cipherbench import cache
from cipherbench.catalogue import accuracy

DOCS = cache.PROJECT / "docs"
ROWS = list(csv.DictReader((DOCS / "silicon.csv").read_text("utf-8").splitlines()))


def error(language, waits, profile=""):
    percents = [
        100 * abs(float(row["modelled_cycles"]) / float(row["published_cycles"]) - 1)
        for row in ROWS
        if row["language"] == language
        and (row["wait_states"] != "0") == waits
        and row["memory"].startswith(profile)
    ]
    spread = (statistics.median(percents), max(percents)) if percents else (0, 0)
    return accuracy.Error(len(percents), *(round(percent, 1) for percent in spread))


def test_the_general_error():
    assert error("assembly", waits=False) == accuracy.ZERO_WAIT_STATES
    assert error("assembly", waits=True) == accuracy.WAIT_STATES


@pytest.mark.parametrize("profile", accuracy.COMPILED)
def test_the_evidence_for_each_board(profile):
    assert error("assembly", True, profile).figures == accuracy.ASSEMBLY_FIGURES[profile]
    assert error("c", True, profile) == accuracy.COMPILED[profile]


def test_the_manual_gives_the_same_figures():
    manual = (DOCS / "timing-model.md").read_text("utf-8")
    profiles = {row["memory"].split(":")[0] for row in ROWS}
    groups = [error("assembly", waits) for waits in (False, True)]
    groups += [error(language, True, name) for language in ("assembly", "c") for name in profiles]
    for figures, median, worst in groups:
        assert not figures or f"| {figures} | {median}% | {worst}% |" in manual


def test_a_board_gets_its_own_evidence_and_any_other_the_general_error():
    general = accuracy.statement("mps2/an385")
    assert str(accuracy.WAIT_STATES) in general
    assert accuracy.statement("nrf52840dk/nrf52840").startswith(f"{general} The nRF52840 profile")
