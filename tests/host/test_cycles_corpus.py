"""No count may change while the model keeps its version. corpus.py records them."""

import pytest

import corpus


@pytest.mark.parametrize("shortcuts", ["1", "0"])
def test_every_count_is_the_one_recorded_for_this_version(tmp_path, monkeypatch, shortcuts):
    monkeypatch.setenv("CIPHERBENCH_SHORTCUTS", shortcuts)
    counts, recorded = corpus.measure(tmp_path), corpus.recorded()
    assert not corpus.changes(recorded, counts), "raise the version, then run corpus.py"
    assert counts.keys() == recorded.keys(), "run tests/host/corpus.py"


def test_a_changed_count_cannot_be_recorded_under_the_same_version(tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "RECORD", tmp_path / "model.csv")
    corpus.record({("core", "memory", "a"): 10})
    corpus.record({("core", "memory", "a"): 10, ("new", "memory", "a"): 7})
    with pytest.raises(SystemExit, match="10 -> 11"):
        corpus.record({("core", "memory", "a"): 11})
    assert list(corpus.recorded().values()) == [10, 7]
