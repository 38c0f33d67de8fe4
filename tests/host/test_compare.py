"""The gate's verdicts, its three outputs, and its false alarms on a noisy clock."""

import json
import random
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt
from msgspec.structs import replace

from cipherbench.analysis import store
from cipherbench.analysis.compare import Limit, compare
from cipherbench.cli.compare import command
from cipherbench.errors import Unusable
from synthetic import (
    CBC,
    DESKTOP,
    EMULATED,
    HARDWARE,
    IMAGE,
    MBEDTLS,
    MODELLED,
    footprint,
    large,
    results,
    row,
)

GCM = "mbedtls/aes-128/gcm/encrypt"
STEADY = row(size=16)
OLD = results(STEADY, row())


@pytest.fixture
def gate(tmp_path):
    def run(old, new, *options):
        store.save(old, tmp_path / "old")
        store.save(new, tmp_path / "new")
        arguments = [str(tmp_path / "old"), str(tmp_path / "new/results.json"), *options]
        done = CliRunner().invoke(command, arguments, catch_exceptions=False, standalone_mode=False)
        return done.return_value, done.output

    return run


@pytest.mark.parametrize(
    ("rows", "status", "words"),
    [
        ([row()], 0, "Passed: 2 within the limit"),
        ([row(cost=1020)], 0, "Passed"),
        ([row(cost=1021)], 1, f"SLOWER   {CBC} 1 KiB  1,000  1,021  +2.10%"),
        ([row(cost=500)], 0, "1 faster"),
        ([], 1, "MISSING"),
        ([row(tag=8)], 1, "MISSING"),
        ([row(overhead_only=True, cost=5)], 1, "engine's latency"),
        ([row(status="wrong", detail="known answer")], 1, "known answer"),
        ([row(status="error")], 1, "ERROR"),
        ([row(status="lost")], 1, "LOST"),
        ([row(), row(size=64)], 0, "1 with no baseline"),
        ([row(), row(size=64, status="wrong")], 1, "WRONG"),
    ],
)
def test_exact_verdicts(gate, rows, status, words):
    returned, output = gate(OLD, results(STEADY, *rows), "--fail-above", "2%")
    assert returned == status
    assert words in output and "p = " not in output


@pytest.mark.parametrize(("target", "limit"), [(MODELLED, 2), (HARDWARE, 2), (DESKTOP, 15)])
def test_the_default_limit_suits_the_board(gate, target, limit):
    old = results(row(), target=target)
    for cost, status in ((999 + 10 * limit, 0), (1001 + 10 * limit, 1)):
        assert gate(old, results(row(cost=cost), target=target))[0] == status


def test_a_failure_that_the_baseline_shares_is_shown_and_passes(gate):
    run = results(STEADY, row(status="error"))
    status, output = gate(run, run)
    assert status == 0 and "1 still failing" in output


def test_an_unfinished_new_run_fails_for_its_missing_rows(gate):
    status, output = gate(OLD, results(STEADY, complete=False))
    assert status == 1 and "cut off" in output and "1 missing" in output


@pytest.mark.parametrize(
    ("old", "cause"),
    [
        (replace(OLD, target=EMULATED), "unlike boards: mps2/an385 and nrf52840dk"),
        (replace(OLD, target=HARDWARE), "unlike clocks"),
        (replace(OLD, target=replace(MODELLED, unit="ns")), "unlike units"),
        (replace(OLD, target=replace(MODELLED, model_version=1)), "unlike timing-model versions"),
        (replace(OLD, complete=False), "unfinished"),
        (results(row(size=64)), "no rows in common"),
        (results(row(status="lost")), "no row with a figure"),
    ],
)
def test_what_cannot_be_compared_is_refused(gate, old, cause):
    with pytest.raises(Unusable, match=cause):
        gate(old, OLD)


@pytest.mark.parametrize("limit", ["2", "0.02", "-1%", "nan%", "2,5%", "1K", ""])
def test_an_unclear_limit_is_refused(gate, limit):
    with pytest.raises(Unusable, match="such as 2%"):
        gate(OLD, OLD, "--fail-above", limit)


def test_instruction_counts_tell_more_work_from_another_layout(gate):
    old = results(row(instructions=600))
    moved, grown = (results(row(cost=1100, instructions=count)) for count in (600, 660))
    status, output = gate(old, moved)
    assert status == 1 and "instructions +0.00%" in output and "hardly more" in output
    assert "hardly more" not in gate(old, grown)[1]
    assert gate(old, moved, "--instructions")[0] == 0
    status, output = gate(old, grown, "--instructions")
    assert status == 1 and "600  660  +10.00%" in output and "modelled cycles" not in output
    with pytest.raises(Unusable, match="no instruction counts"):
        gate(OLD, OLD, "--instructions")


def test_build_differences_are_shown_and_do_not_fail(gate):
    library = replace(MBEDTLS, version="3.6.6")
    image = replace(IMAGE, flags="-O2", compiler="GCC 14", libraries=(library,))
    status, output = gate(OLD, replace(OLD, images=(image,)))
    assert status == 0
    for line in ("Flags: -Os -> -O2", "GCC 12.2.1 -> GCC 14", "mbedtls version: 3.6.5 -> 3.6.6"):
        assert line in output


@pytest.mark.parametrize(
    ("resource", "grown"),
    [("flash", "flash"), ("ram", "ram"), ("ram", "context"), ("stack", "stack"), ("heap", "heap")],
)
def test_each_kind_of_memory_has_its_own_limit(gate, resource, grown):
    def run(flash=1000, ram=500, context=500, stack=1000, heap=1000):
        measured = row(stack_bytes=stack, context_bytes=context, heap_bytes=heap)
        return results(measured, footprints=(footprint(flash=flash, ram=ram),))

    old, new = run(), run(**{grown: 600 if resource == "ram" else 1100})
    assert gate(old, new)[0] == 0
    within = "3.4%" if resource == "ram" else "10%"
    for limit, status in (("3%", 1), (within, 0), ("99", 1), ("100", 0), ("1K", 0), ("0", 1)):
        assert gate(old, new, f"--fail-{resource}-above", limit)[0] == status
    others = {"flash", "stack", "heap"} - {resource}
    assert gate(old, new, *(f"--fail-{other}-above=0" for other in others))[0] == 0
    assert gate(old, new, "--fail-ram-above=99")[0] == (resource != "flash")


def test_a_memory_limit_never_passes_for_lack_of_figures(gate):
    linked = replace(OLD, footprints=(footprint(),))
    assert gate(linked, OLD, "--fail-flash-above", "1%")[0] == 1
    with pytest.raises(Unusable, match="no flash figures"):
        gate(OLD, linked, "--fail-flash-above", "1%")
    some, every = (results(row(heap_bytes=0), row(GCM, heap_bytes=heap)) for heap in (None, 0))
    with pytest.raises(Unusable, match="cannot be judged"):
        gate(some, every, "--fail-heap-above", "0")


def test_a_count_of_no_instructions_never_passes(gate):
    none, some = (results(row(instructions=count)) for count in (0, 600))
    for runs in ((none, none), (some, none), (none, some)):
        with pytest.raises(Unusable, match="counts 0 instructions"):
            gate(*runs, "--instructions")
    free = results(row(cost=0), target=EMULATED)
    with pytest.raises(Unusable, match="cannot be judged"):
        gate(free, free)


def test_instruction_counts_are_compared_across_models_with_a_first_release_baseline(gate):
    old = store.load(Path(__file__).parent / "format-1")
    new = replace(old, target=replace(old.target, model_version=99))
    with pytest.raises(Unusable, match="add --instructions"):
        gate(old, new)
    assert gate(old, new, "--instructions")[0] == 0
    more = tuple(replace(one, instructions=one.instructions * 2) for one in new.rows)
    assert gate(old, replace(new, rows=more), "--instructions")[0] == 1


def modelled(cost, placed=None, empty=10, **fields):
    """A run of one row whose figure is `cost`, or `placed` with its code placed anew."""
    fields = {"trace": "a", "instructions": 600, "ticks": (cost + empty,), **fields}
    return results(row(cost=cost, empty_ticks=empty, placed_ticks=placed and placed + 10, **fields))


def test_a_slower_row_names_its_functions(gate):
    old = modelled(1000, functions={"cbc": 300, "rounds": 700})
    status, output = gate(old, modelled(1100, functions={"cbc": 301, "rounds": 790, "wipe": 9}))
    assert status == 1 and "cycles in rounds +90, wipe +9\n" in output


@pytest.mark.parametrize(
    ("new", "status", "words"),
    [
        (modelled(1400, 900, trace="b"), 0, "moved .* placed anew [+]0.00%"),
        (modelled(1100, 918, instructions=610), 0, "moved .* placed anew [+]2.00%"),
        (modelled(1100, 919), 1, "SLOWER .* placed anew [+]2.11%"),
        (modelled(1000, 945), 1, "SLOWER .* hidden by a gain in layout; placed anew [+]5.00%"),
        (modelled(950, 945), 1, "SLOWER .* hidden by a gain in layout"),
        (modelled(1000, 945, engine=True), 0, "1 within the limit"),
        (modelled(950, 900), 0, "faster .* only moved"),
        (modelled(900, 810), 0, "faster .* -10.00%  instructions"),
        (modelled(1100, 900, ticks=(910, 1110, 1110)), 1, "SLOWER"),
        (modelled(1100, 900, ticks=(1010,), deferred=100), 1, "SLOWER"),
        (modelled(1100), 1, "SLOWER"),
        (modelled(1109, 900, ticks=(1110, 1119, 1119)), 0, "moved .* placed anew [+]0.00%"),
    ],
)
def test_a_row_is_judged_by_what_is_left_when_its_code_is_placed_anew(gate, new, status, words):
    returned, output = gate(modelled(1000, 900), new)
    assert returned == status and re.search(words, output)
    assert gate(modelled(1000, 900), new, "--instructions")[0] == 0


def test_a_moved_row_fails_on_request_and_the_empty_measurement_is_no_change(gate):
    assert gate(modelled(1000, 900), modelled(1100, 900), "--fail-moved")[0] == 1
    assert gate(modelled(20, 20), modelled(22, 20, empty=8), "--fail-above", "0")[0] == 0


def test_a_baseline_that_was_never_placed_anew_lets_nothing_move_without_limit(gate):
    old = modelled(1000)
    assert "1 moved" in gate(old, modelled(1100, 1020))[1]
    assert gate(old, modelled(1010, 1100))[0] == 0
    assert gate(old, modelled(1100, 1021))[0] == 1
    for new in (modelled(1100, 1000, trace="b"), modelled(1100)):
        status, output = gate(old, new)
        assert status == 1 and "Record both runs with this one" in output


def test_a_change_of_settings_is_listed_macro_by_macro(gate):
    def run(**macros):
        return replace(OLD, images=(replace(IMAGE, libraries=(replace(MBEDTLS, macros=macros),)),))

    output = gate(run(BITS="4", SAME=""), run(BITS="8", SAME="", ROM_TABLES=""))[1]
    assert "mbedtls BITS: 4 -> 8\n  mbedtls ROM_TABLES: not set -> set\n" in output
    assert "SAME" not in output and "differ" not in gate(run(), run(BITS="4"))[1]


def test_the_model_is_set_beside_a_real_board(gate, tmp_path):
    real = results(row(size=16, cost=200), row(), row(size=64, cost=400), target=HARDWARE)
    real = replace(real, command=("--source", "/home/me/secret"))
    model = results(row(size=16, cost=202), row(cost=900), row(size=64, cost=392), row(size=32))
    file = tmp_path / "error.json"
    options = ("--model-error", "-o", str(file))
    status, output = gate(real, model, *options)
    assert status == 0 and "1,000       900  -10.00%" in output
    assert "off by 2.00% at the median, with a bias of -2.00%" in output and "for them: 1" in output
    sent = json.loads(file.read_text())
    assert [one["error_percent"] for one in sent["rows"]] == [1, -10, -2] and sent["same_image"]
    assert "secret" not in file.read_text()
    relinked = replace(model, rows=(row(image="other"),))
    assert "not of the same image" in gate(real, relinked, *options)[1]
    for runs, cause in (
        ((model, real), "swap"),
        ((model, model), "not a real board's"),
        ((real, replace(model, images=(replace(IMAGE, flags="-O2"),))), "Flags is '-Os' and '-O2'"),
    ):
        with pytest.raises(Unusable, match=cause):
            gate(*runs, *options)
    with pytest.raises(Unusable, match="holds something else"):
        gate(real, model, "--model-error", "-o", str(tmp_path / "old/results.json"))


def test_device_text_stays_text_in_every_format(gate):
    text = "\x1b[2J<img src=x> | **b** [a](b) `c` @team &amp;\n# h ]]> \N{SNOWMAN}"
    new = results(STEADY, row(status="error", detail=text), images=(replace(IMAGE, flags=text),))
    assert "\x1b" not in gate(OLD, new)[1]

    page = MarkdownIt().enable("table").render(gate(OLD, new, "--format", "markdown")[1])
    assert page.count("<td") == 6 + 3 and page.count("&lt;img src=x&gt; | **b** [a](b) `c`") == 2
    assert "@team" not in page

    status, output = gate(OLD, new, "--format", "junit")
    suite = ElementTree.fromstring(output).find("testsuite")
    assert (status, suite.get("tests"), suite.get("failures")) == (1, "2", "1")
    assert "<img src=x>" in suite.find("testcase/failure").get("message")
    assert suite.findtext("testcase/failure") == suite.find("testcase/failure").get("message")


def test_markdown_fits_in_a_comment_and_junit_lists_every_row(gate):
    old = large(2000)
    new = replace(old, rows=old.rows[:1])
    assert len(gate(old, new, "--format", "markdown")[1]) < 65536
    assert gate(old, new, "--format", "junit")[1].count("<failure") == 1999


# The cost of a sample as a multiple of its true cost. `spread` is the row's own, 0.2% to 5%.
NOISE = {
    "even": lambda rng, spread: rng.gauss(1, 0.01),
    "uneven": lambda rng, spread: rng.gauss(1, spread),
    "interrupts": lambda rng, spread: (
        rng.gauss(1, 0.005) + (rng.random() < 0.05) * rng.uniform(0.05, 0.5)
    ),
    "skewed": lambda rng, spread: 1 + rng.expovariate(1 / 0.01),
}


def noisy_run(rng, noise, slowdown=0.0):
    """Return 500 rows of five samples. The slowdown is in the middle row."""
    rows = []
    for index in range(500):
        cost, spread = (
            1000 * (index + 1) * (1 + slowdown * (index == 250)),
            0.002 * 25 ** (index / 500),
        )
        samples = tuple(cost * NOISE[noise](rng, spread) for _ in range(5))
        rows.append(row(size=16 * (index + 1), samples=samples))
    return results(*rows, target=HARDWARE)


def failures(old, new):
    return [change.name for change in compare(old, new, Limit(1), {}).changes if change.fails]


@pytest.mark.parametrize("noise", NOISE)
def test_at_most_one_false_alarm_in_100_comparisons_of_500_rows(noise):
    rng = random.Random(5)
    alarms = [failures(noisy_run(rng, noise), noisy_run(rng, noise)) for _ in range(100)]
    assert sum(map(bool, alarms)) <= 1


@pytest.mark.parametrize("noise", NOISE)
def test_one_slow_row_among_500_noisy_ones_is_found_with_five_samples(noise):
    rng = random.Random(6)
    found = [failures(noisy_run(rng, noise), noisy_run(rng, noise, 0.15)) for _ in range(10)]
    assert found.count([f"{CBC} 4,016 B"]) >= 9


@pytest.mark.parametrize(
    ("before", "after", "status", "words"),
    [
        ((1000,) * 5, (1030,) * 5, 1, "SLOWER"),
        ((1000, 1002, 998), (1050, 1052, 1048), 1, "d = 25.0"),
        ((1000, 1100, 900, 950, 990), (1050, 1150, 905, 1040, 1060), 0, "more --samples"),
        ((1000, 1004), (1010, 1002), 0, "Passed"),
        ((0,) * 3, (10,) * 3, 1, "from 0"),
        ((1000,), (1050,), 1, "one sample cannot show noise"),
    ],
)
def test_verdicts_on_a_noisy_clock(gate, before, after, status, words):
    runs = (results(row(samples=samples), target=HARDWARE) for samples in (before, after))
    returned, output = gate(*runs)
    assert returned == status and words in output


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ((1000, 1200), (3300, 4100)),
        ((1000, 6000), (3000, 3010)),
        ((1000, 1100, 900), (1050, 1150, 950)),
        ((1000, 1900, 1200, 2800, 1500), (3000, 5700, 3600, 8400, 4500)),
    ],
)
@pytest.mark.parametrize("others", [0, 100])
def test_too_few_samples_to_tell_is_never_a_pass(before, after, others):
    steady = [row(size=16 * (n + 100), samples=(1000, 1300, 1100, 900, 950)) for n in range(others)]
    runs = [results(row(samples=each), *steady, target=HARDWARE) for each in (before, after)]
    assert not compare(*runs, Limit(2), {}).passes


@pytest.mark.parametrize("noise", NOISE)
def test_noise_alone_passes_at_the_default_limit(noise):
    rng = random.Random(7)
    runs = [noisy_run(rng, noise) for _ in range(6)]
    assert all(compare(runs[0], new, Limit(2), {}).passes for new in runs[1:])
