"""What is said of the model's error is what the chip's entry holds, and no more."""

import runpy

import msgspec
import pytest

from cipherbench import cache, entries
from cipherbench.catalogue import accuracy, chips, models
from cipherbench.errors import Unusable
from synthetic import MODELLED

ERROR = chips.Error(figures=7, median_percent=1.5, worst_percent=4, code="programs")


def chip(**evidence):
    return chips.Chip(title="X1", core="c", architecture="arm", accuracy=chips.Evidence(**evidence))


def test_the_models_copy_of_the_catalogue_is_current():
    script = runpy.run_path(str(cache.PROJECT / "scripts/make_models.py"))
    assert script["FILE"].read_text() == script["text"](), "run scripts/generate"


@pytest.mark.parametrize("line", ["line_bytes = 12", "wait_states = -1", "line_byte = 8"])
def test_a_bad_profile_is_refused_by_file_and_key(tmp_path, line):
    (tmp_path / "x.toml").write_text(line)
    with pytest.raises(Unusable, match=f"x.toml: .*{line.split()[0]}"):
        entries.read(tmp_path / "x.toml", models.Memory)


def test_a_held_out_error_is_quoted_and_sets_the_margin():
    known = accuracy.of_chip(chip(held_out=ERROR))
    assert "X1 is off by 1.5% at the median and 4% at worst (7 programs)" in known.statement
    assert known.level(100, 103.9) and known.level(103.9, 100) and not known.level(100, 104.1)


def test_a_fit_is_never_called_the_error_and_never_narrows_the_margin():
    known = accuracy.of_chip(chip(fitted=ERROR))
    assert "no error has been measured" in known.statement and "1.5%" not in known.brief
    assert known.margin == accuracy.of_chip(None).margin == 0.1


def test_results_of_another_model_do_not_borrow_this_ones_error():
    other = msgspec.structs.replace(MODELLED, model_version=accuracy.MODEL_VERSION + 1)
    assert "%" not in accuracy.of(other).statement
    assert accuracy.of(msgspec.structs.replace(MODELLED, clock="hardware")) is None
