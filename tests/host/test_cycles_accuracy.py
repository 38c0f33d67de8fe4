"""What is said of the model's error is what the chip's entry holds, and no more."""

import csv
import statistics

import msgspec
import pytest

from cipherbench import cache, entries
from cipherbench.catalogue import accuracy, chips, models
from cipherbench.errors import Unusable
from synthetic import MODELLED

ERROR = chips.Error(figures=7, median_percent=1.5, worst_percent=4, code="programs")


def chip(**evidence):
    return chips.Chip(title="X1", core="c", architecture="arm", accuracy=chips.Evidence(**evidence))


@pytest.mark.parametrize("line", ["line_bytes = 12", "wait_states = -1", "line_byte = 8"])
def test_a_bad_profile_is_refused_by_file_and_key(tmp_path, line):
    (tmp_path / "x.toml").write_text(line)
    with pytest.raises(Unusable, match=f"x.toml: .*{line.split()[0]}"):
        entries.read(tmp_path / "x.toml", models.Memory)


def test_a_held_out_error_is_quoted_and_sets_the_margin():
    known = accuracy.of_chip(chip(held_out=ERROR))
    assert "X1 is off by 1.5% at the median and 4% at worst (7 programs)" in known.statement
    assert known.margin == 0.04


def test_a_fit_is_never_called_the_error_and_never_narrows_the_margin():
    known = accuracy.of_chip(chip(fitted=ERROR))
    assert "no error has been measured" in known.statement and "1.5%" not in known.brief
    assert known.margin == accuracy.of_chip(None).margin == 0.1


def test_results_of_another_model_do_not_borrow_this_ones_error():
    other = msgspec.structs.replace(MODELLED, model_version=accuracy.MODEL_VERSION + 1)
    assert "%" not in accuracy.of(other).statement
    assert accuracy.of(msgspec.structs.replace(MODELLED, clock="hardware")) is None


def test_each_chips_evidence_is_what_the_silicon_figures_yield_and_the_manual_says():
    docs = cache.PROJECT / "docs"
    percents = {}
    for row in csv.DictReader((docs / "silicon.csv").read_text("utf-8").splitlines()):
        ratio = float(row["modelled_cycles"]) / float(row["published_cycles"])
        percents.setdefault(row["evidence"], []).append(100 * abs(ratio - 1))
    del percents[""]
    assert len(percents) >= 7
    for name, found in percents.items():
        entry, kind = name.split(".")
        stated = getattr(chips.named(entry).accuracy, kind)
        figures = (len(found), round(statistics.median(found), 2), round(max(found), 2))
        assert (stated.figures, stated.median_percent, stated.worst_percent) == figures
        line = "| {} | {:g}% | {:g}% |".format(*figures).replace("| 0% |", "| under 0.01% |")
        assert line in (docs / "internals/timing-model.md").read_text()


@pytest.mark.parametrize(
    ("core", "memory", "words"),
    [
        ("cortex-m3", models.core("cortex-m3").default_memory, "STM32F100 is off by"),
        ("cortex-m4", "cc2652", "CC2652 is off by"),
        ("cortex-m33", "ideal", "RP2350 (Cortex-M33) is off by"),
        ("cortex-m4", "cc2652:2:nocache", "no error has been measured"),
        ("cortex-m3", "cc2652", "no error has been measured"),
        ("cortex-m4", "nrf52840", "For the nRF52840, no error has been measured"),
    ],
)
def test_evidence_holds_only_for_the_setting_that_was_measured(core, memory, words):
    assert words in accuracy.of_setting(core, models.profile(memory)).statement
