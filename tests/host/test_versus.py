"""What a page says of two releases or several runs, at every size."""

import html
import re

import pytest
from msgspec.structs import replace

from cipherbench.analysis import versus
from cipherbench.analysis.merge import merge, with_releases_named
from cipherbench.html import page
from synthetic import DESKTOP, IMAGE, MBEDTLS, MODELLED, footprint, results, row

SIZES = (16, 256, 1024)
TIMES = "\N{MULTIPLICATION SIGN}"


def rows(costs, provider="lib", job="aes-128/cbc/encrypt", **fields):
    case = f"{provider}/{job}"
    return [row(case, size, cost, **fields) for size, cost in zip(SIZES, costs, strict=False)]


def words(*runs):
    body = page.render(runs).partition("<main>")[2].partition("</main>")[0]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())


def image(version, provider="lib", licence="MIT", **fields):
    library = replace(MBEDTLS, name="lib", version=version, providers=(provider,), licence=licence)
    return replace(IMAGE, libraries=(library,), **fields)


def releases(old, new, licence="MIT", **fields):
    images = image("5.7.2"), image("5.9.2", "lib@5.9", licence)
    return results(*old, *new, images=images, **fields)


def board(name, *lines):
    return results(*(one for line in lines for one in line), target=replace(MODELLED, board=name))


@pytest.mark.parametrize(
    ("costs", "counts", "detail"),
    [
        ((180, 101, 101), (0, 1, 0), "At 16 B: slower in 1 (+80.0%)"),
        ((100, 180, 100), (0, 1, 0), "At 256 B: slower in 1"),
        ((50, 100, 100), (1, 0, 0), "At 1 KiB: level in 1"),
        ((180, 100, 50), (0, 0, 0), "In 1 it is faster at some sizes and slower at others"),
        ((101, 100, 99), (0, 0, 1), "At 16 B: level in 1 (+1.0%)"),
    ],
)
def test_a_release_is_judged_at_every_size(costs, counts, detail):
    said = words(releases(rows((100, 100, 100)), rows(costs, "lib@5.9")))
    assert "faster in {}, slower in {} and level in {}".format(*counts) in said
    assert detail in said


def test_too_few_samples_leave_a_release_and_a_run_undecided():
    old, new = (rows((1,), name, samples=(cost,)) for name, cost in (("lib", 1), ("lib@5.9", 20)))
    said = words(releases(old, new, target=DESKTOP))
    assert "level in 0" in said and "In 1 the samples cannot tell" in said
    runs = (results(*rows((1,), samples=(cost,)), target=DESKTOP) for cost in (1.0, 20.0))
    said = words(*runs)
    assert "cannot tell which of" in said and "are level in" not in said


@pytest.mark.parametrize(
    ("licence", "notice"),
    [
        ("GPL-3.0-only", "The licence changes. 5.7.2: MIT. 5.9.2: GPL-3.0-only."),
        ("", "5.9.2: licence not recorded"),
        ("MIT", ""),
    ],
)
def test_a_change_of_licence_is_named_and_only_a_known_one(licence, notice):
    said = words(releases(rows((100,)), rows((100,), "lib@5.9"), licence))
    assert notice in said
    assert ("The licence changes" in said) == licence.startswith("GPL")


def test_the_first_release_is_named_in_every_row_of_the_page():
    run = releases(rows((100,)), rows((200,), "lib@5.9"), footprints=(footprint("lib", 4321),))
    rendered = page.render([run])
    assert "lib@5.7/aes-128/cbc/encrypt" in rendered and "lib/aes-128" not in rendered
    assert "4,321" in rendered
    alone = merge([results(*rows((100,)), images=(image("5.7.2"),))])[0]
    assert with_releases_named(alone) == alone


def test_two_trees_of_one_release_keep_different_names():
    images = image("5.9.1"), image("5.9.2", "lib@5.9")
    run = results(*rows((1,)), *rows((1,), "lib@5.9"), images=images)
    named = with_releases_named(merge([run])[0]).results
    assert [one.id.provider for one in named.rows] == ["lib@5.9.1", "lib@5.9"]


def test_two_cores_are_judged_at_every_size_and_in_both_directions():
    back = "aes-128/cbc/decrypt"
    arm = board("arm", rows((100, 100, 100)), rows((300, 300, 300), job=back))
    riscv = board("rv", rows((50, 100, 200)), rows((100, 100, 100), job=back))
    said = words(arm, riscv)
    for expected in (
        "It depends on the size in 1 of 2",
        "rv is faster in 1 of 2, at every size",
        "At 16 B, rv is faster in 2.",
        f"16 B: rv 2.00{TIMES} as fast as the other 256 B: level",
        "1 KiB: arm",
    ):
        assert expected in said
    assert "arm is faster in 1 of 2" not in said


def test_a_verdict_on_one_shared_size_names_it():
    said = words(board("arm", rows((100, 100, 100))), board("rv", rows((50,))))
    assert "rv is faster in 1 of 1, at 16 B" in said


@pytest.mark.parametrize(
    ("costs", "claim"),
    [
        ((100, 101, 300, 400), "a and b are level in first place in 1 of 1"),
        ((300, 100, 101, 102), "b, c and d are level in first place in 1 of 1"),
        ((100, 101, 102, 103), "a, b, c and d are level in 1 of 1"),
        ((400, 300, 300, 100), "d is fastest in 1 of 1"),
    ],
)
def test_level_names_the_runs_that_it_is_said_of(costs, claim):
    runs = (board(name, rows((cost,))) for name, cost in zip("abcd", costs, strict=True))
    assert claim in words(*runs)


@pytest.mark.parametrize("change", [{"runtime": "zephyr"}, {"flags": "-O2"}])
def test_builds_whose_releases_differ_too_get_a_verdict_and_what_differs(change):
    one = results(*rows((100,)), *rows((900,), "other"), images=(image("3.6.6"),))
    two = results(*rows((200,)), *rows((900,), "other"), images=(image("3.6.5", **change),))
    said = words(one, two)
    assert "is faster in 1 of 1" in said and "lib version: 3.6.6 against 3.6.5" in said
    assert ("Runtime: bare 0.1.0 against zephyr 0.1.0" in said) == ("runtime" in change)
    assert ("From lib 3.6.5 to 3.6.6" in said) == ("flags" in change)
    assert re.search(f"For the same software cases, [^{TIMES}]* takes 1.00{TIMES}", said)
    assert re.search(f"With lib 3.6.5 against 3.6.6, [^{TIMES}]* takes 2.00{TIMES}", said)


def test_runs_that_differ_only_in_a_release_are_told_once():
    both = [results(*rows((100,)), images=(image(version),)) for version in ("1.0", "2.0")]
    runs = [versus.Run(series) for series in merge(both)]
    steps = versus.upgrades(runs)
    assert len(steps) == 1 and not versus.matches(runs, steps)


def test_an_upgrade_is_taken_between_the_builds_that_are_most_alike():
    images = image("1.0", flags="-O2"), image("1.0"), image("2.0")
    series = merge([results(*rows((100,)), images=(one,)) for one in images])
    (step,) = versus.upgrades([versus.Run(one) for one in series])
    assert not step.also_differ


def test_builds_for_one_board_meet_on_the_providers_that_both_ran():
    plain = results(*rows((100,)), images=(image("1.0"),))
    more = results(*rows((200,)), *rows((10,), "quick"), images=(image("1.0", flags="-O2"),))
    said = words(plain, more)
    assert "among the providers that both ran" in said and "(-Os) is faster in 1 of 1" in said
    assert "(-O2) ran providers that the other did not: quick" in said
    unshared = replace(more, rows=more.rows[1:])
    assert "(-O2) is faster in 1 of 1" in words(plain, unshared)
    other_board = replace(more, target=replace(MODELLED, board="rv"))
    assert "rv is faster in 1 of 1" in words(plain, other_board)


def test_what_differs_among_many_runs_says_which_has_what():
    runs = [board(name, rows((100,))) for name in "abc"]
    runs[1] = replace(runs[1], images=(replace(IMAGE, compiler="<i>Clang</i>"),))
    assert "Compiler: GCC 12.2.1 in a and c against <i>Clang</i> in b" in words(*runs)
