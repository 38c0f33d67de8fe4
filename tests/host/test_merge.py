"""Which runs join into one series."""

import pytest
from msgspec.structs import replace

from cipherbench.analysis.merge import merge
from cipherbench.results import Shard
from synthetic import HARDWARE, IMAGE, MBEDTLS, MODELLED, results, row

FIRST = results(row(size=16))


def built(**changes):
    return {"images": (replace(IMAGE, **changes),)}


def test_shards_join_even_with_other_libraries():
    nettle = built(hash="ff", libraries=(replace(MBEDTLS, name="nettle", version="3.10"),))
    other = results(row("nettle/aes-128/cbc/encrypt"), complete=False, **nettle)
    (series,) = merge([FIRST, results(row(size=32)), other, FIRST])
    assert (series.shards, len(series.results.rows), len(series.results.images)) == (3, 3, 2)
    assert not series.results.complete


@pytest.mark.parametrize(
    ("difference", "label"),
    [
        ({"target": HARDWARE}, "(hardware)"),
        ({"target": replace(MODELLED, board="nucleo_f439zi")}, "nucleo_f439zi"),
        ({"target": replace(MODELLED, memory="cache off")}, "off"),
        ({"target": replace(MODELLED, model_version=1)}, "run 2"),
        (built(flags="-O2"), "(-O2)"),
        (built(runtime="zephyr", runtime_version="4.3.0"), "(zephyr 4.3.0)"),
        (built(compiler="GCC 14.2.0"), "14.2.0"),
        (built(libraries=(replace(MBEDTLS, version="3.6.6"),)), "(mbedtls 3.6.6)"),
        (built(libraries=(replace(MBEDTLS, hash="bb22"),)), "(mbedtls bb22)"),
        ({"build_arguments": ("-DCONFIG_X=y",)}, "-DCONFIG_X=y"),
    ],
)
def test_unlike_runs_stay_apart_under_labels_that_say_why(difference, label):
    first, second = merge([FIRST, results(row(size=32), **difference)])
    assert label in second.label and label not in first.label


def test_a_repeat_with_other_figures_is_neither_dropped_nor_pooled():
    series = merge([FIRST, results(row(size=16, cost=1001))])
    assert [each.results.rows[0].median for each in series] == [1000, 1001]


@pytest.mark.parametrize("order", [1, -1])
def test_a_second_try_fills_a_lost_row_but_never_hides_a_wrong_one(order):
    (series,) = merge([results(row(size=16, status="lost")), FIRST][::order])
    assert series.results.rows == FIRST.rows
    assert len(merge([results(row(size=16, status="wrong")), FIRST][::order])) == 2


def shard(index, count=3, plan="p", cost=1000, **fields):
    part = Shard(index=index, count=count, plan=plan)
    return results(row(size=16 * index, cost=cost), shard=part, **fields)


@pytest.mark.parametrize(
    ("runs", "faults"),
    [
        ([shard(1), shard(3), shard(2)], []),
        ([shard(1), shard(3)], ["2/3 is missing"]),
        ([shard(1), shard(1), shard(3)], ["2/3 is missing", "1/3 was given more than once"]),
        ([shard(1, 2), shard(2, 2, "other")], ["2/2 is missing", "1/2 is missing"]),
        ([shard(1, 2), shard(2, 2), shard(2, 2, cost=9)], ["1/2 is missing", "different figures"]),
        ([shard(n, 2, **built(flags=flags)) for n in (1, 2) for flags in ("-Os", "-O2")], []),
    ],
)
def test_a_missing_or_doubled_shard_is_named(runs, faults):
    series = merge(runs)
    found = [fault for each in series for fault in each.faults]
    assert len(found) == len(faults) and all(map(str.__contains__, found, faults))
    assert found == [note for each in series for note in each.results.notes]
