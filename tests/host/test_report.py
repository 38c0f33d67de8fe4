"""The report's answers, and the command that writes it."""

import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from cipherbench.analysis import answers, store, versus, wording
from cipherbench.analysis.merge import merge
from cipherbench.catalogue import accuracy, boards
from cipherbench.cli.report import command
from cipherbench.errors import Unusable
from cipherbench.html import charts, records, summary
from cipherbench.html import page as report
from cipherbench.results import Skip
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

SIZES = (16, 64, 256, 1024)
UNCLEAR = replace(HARDWARE, clock="unclear")


def line(provider, fixed, per_byte, algorithm="aes-128/cbc", sizes=SIZES, **fields):
    case = f"{provider}/{algorithm}/encrypt"
    return [row(case, size, fixed + per_byte * size, **fields) for size in sizes]


def run_of(*rows, **fields):
    return versus.Run(merge([results(*rows, **fields)])[0])


def summary_of(*rows, **fields):
    return summary.summarise(run_of(*rows, **fields))


def records_of(*rows, **fields):
    return records.Records(run_of(*rows, **fields))


def winners(*rows, **fields):
    lines = [line for table in summary_of(*rows, **fields)["tables"] for line in table.lines]
    return [[(cell.row.id.provider, cell.row.size) for cell in cells] for _, cells in lines]


def words(*runs):
    """Return what the page says with scripts turned off."""
    body = report.render(runs).partition("<main>")[2].partition("</main>")[0]
    return " ".join(re.sub("<[^>]*>", " ", body).replace("&#39;", "'").split())


def test_short_and_long_messages_have_their_own_winners():
    rows = line("lean", 100, 60) + line("wide", 2000, 30)
    assert winners(*rows) == [[("lean", 16), ("wide", 1024)]]


def test_a_size_that_the_faster_rival_lacks_does_not_decide():
    rows = line("slow", 0, 60) + line("fast", 0, 30, sizes=SIZES[:-1])
    assert winners(*rows) == [[("fast", 16), ("fast", 256)]]


def test_driver_overhead_and_cases_with_a_wrong_answer_are_not_ranked():
    rows = line("mbedtls", 0, 60) + line("driver", 0, 1, engine=True, overhead_only=True)
    rows += [*line("broken", 0, 2), row("broken/aes-128/cbc/encrypt", 32, status="wrong")]
    assert winners(*rows) == [[("mbedtls", 16), ("mbedtls", 1024)]]
    assert [each.verdict for each in summary_of(*rows)["engines"]] == ["Driver overhead only"]


def test_the_page_shows_the_answers_of_the_analysis_with_their_units():
    memory = {"stack_bytes": 200, "context_bytes": 280, "heap_bytes": 0}
    rows = line("quick", 0, 50, **memory) + line("tiny", 0, 500, **memory) + line("mid", 0, 100)
    rows += [*line("d", 0, 5, "aes-128/ecb"), row("quick/sha-256/hash/digest", cost=6400)]
    rows += [row("quick/aes-128/cbc/setkey-encrypt", 0, 9000, deferred=6400.0, **memory)]
    libraries = tuple(
        replace(MBEDTLS, name=name, providers=(name,), licence=licence)
        for name, licence in (("quick", "GPL-3.0-only"), ("mid", "MIT"))
    )
    run = results(
        *rows,
        footprints=(footprint("quick", 9000), footprint("tiny", 1200, 0)),
        images=(replace(IMAGE, libraries=libraries),),
    )
    page = words(run)
    assert [answer.title for answer in answers.of(run)] == ["Plain encryption", "Hash"]
    for expected in (
        "Time (µs) cycles/B Flash (B) RAM (B) Timing Licence",
        "Fastest quick AES-128-CBC quick/aes-128/cbc/encrypt 2.00\N{MULTIPLICATION SIGN} as fast",
        "takes 100 µs more, put off from key setup. 800 50 9,000 580 unknown GPL-3.0",
        "tiny/aes-128/cbc/encrypt 8,000 500 1,200 480 unknown unknown",
        "mid/aes-128/cbc/encrypt 1,600 100 unknown unknown unknown MIT",
        "Hash digest 1 KiB",
        "Plain encryption authenticates nothing.",
        "Fastest in constant time None here is known to be constant time.",
        "ECB: equal blocks show",
    ):
        assert expected in page


def test_a_job_and_its_algorithm_name_the_same_fastest_though_a_level_rival_is_smaller():
    rows = [
        row(f"{name}/sha-256/hash/digest", cost=cost) for name, cost in (("a", 881), ("b", 946))
    ]
    linked = (
        footprint("a", 9000, rest="sha-256/hash/digest"),
        footprint("b", 900, rest="sha-256/hash/digest"),
    )
    assert "Fastest a SHA-256" in words(results(*rows, footprints=linked))
    assert winners(*rows, footprints=linked) == [[("a", 1024)]]


def test_the_page_says_where_an_engines_latency_comes_from():
    rows = line("soft", 0, 60) + line("chip", 0, 10, engine=True)
    assert records.ENGINE_LATENCY in words(results(*rows))
    assert records.ENGINE_LATENCY in records.provenance(run_of(*rows))
    assert "manual" not in words(results(*rows, target=HARDWARE), results(*rows[:4]))


def test_the_curves_keep_each_implementation_that_is_fastest_at_any_size():
    costs = {"short": (0, 60), "middle": (700, 40), "long": (9000, 20), "never": (9000, 41)}
    rows = [
        one
        for name, cost in costs.items()
        for bits in (128, 192, 256)
        for one in line(name, *cost, f"aes-{bits}/cbc")
    ]
    drawn = charts.selected(list(records_of(*rows).rows()), ["*/aes-128/*"], [1024], "cost")
    kept = {one.kind.name: {mark.row["provider"] for mark in one.marks} for one in drawn}
    assert (kept["ciphers"], kept["algorithms"]) == ({"short", "middle", "long"}, {"long"})


def test_a_lead_within_the_models_error_is_level():
    page = words(results(*line("a", 0, 100), *line("b", 0, 101)))
    assert "Level with b AES-128-CBC" in page and "level with b" in page
    assert "ahead of" not in page
    assert "1.0% ahead of b" in words(
        results(*line("a", 0, 100), *line("b", 0, 101), target=EMULATED)
    )


@pytest.mark.parametrize("target", [MODELLED, EMULATED, HARDWARE, DESKTOP, UNCLEAR])
def test_every_page_says_how_far_to_trust_it_and_what_its_suffixes_mean(target):
    page = words(results(*line("x-soft", 0, 60), *line("y-hw@2.0", 0, 90), target=target))
    assert wording.trust(target) in page
    assert ("No real board was used" in page) == target.deterministic
    assert ("Timed on a real board" in page) == (target is HARDWARE)
    assert summary.SUFFIXES["-soft"] in page and summary.SUFFIXES["-hw"] in page
    assert summary.SUFFIXES["-asm"] not in page


def test_an_algorithm_of_a_later_release_is_shown_and_never_recommended():
    rows = line("new", 0, 1, "kuz-256/siv") + line("new", 0, 2, "kuz-256/cbc") + line("a", 0, 60)
    page = words(results(*rows))
    recommended, _, unknown = page.partition("Unknown to this release")
    assert "kuz" not in recommended and "kuz-256/siv" in unknown and "kuz-256/cbc" in unknown


@pytest.mark.parametrize(
    ("fixed", "per_byte", "verdict"),
    [
        # It passes `lean` at 80 B, and `wide` at 150 B.
        (4000, 10, "Overtakes software at about 160 B"),
        (0, 10, "Faster at every size from 16 B"),
        (4000, 70, "Never clearly faster"),
        (0, 31, "Level with software at the largest size"),
        (0, 45, "Behind software at the largest size"),
    ],
)
def test_where_an_engine_overtakes_the_best_software(fixed, per_byte, verdict):
    rows = line("lean", 0, 60) + line("wide", 1000, 30) + line("chip", fixed, per_byte, engine=True)
    assert [each.verdict for each in summary_of(*rows)["engines"]] == [verdict]


def test_only_what_nothing_beats_on_both_is_marked():
    sizes = {"fast": (10, 9000), "small": (90, 1000), "poor": (95, 2000), "equal": (10, 9001)}
    rows = [row(f"{name}/aes-128/cbc/encrypt", cost=cost) for name, (cost, _) in sizes.items()]
    linked = tuple(footprint(name, flash) for name, (_, flash) in sizes.items())
    found = records_of(*rows, footprints=linked).rows()
    assert {r["case"].split("/")[0] for r in found if r.get("flashUnbeaten")} == {"fast", "small"}


@pytest.mark.parametrize(("start", "verdict"), [(100.5, "cannot tell"), (140.0, "faster")])
@pytest.mark.parametrize("rival", ["b/aes-128/cbc", "b/aria-128/ctr"])
def test_a_noisy_headline_says_what_the_table_of_tests_says(rival, start, verdict):
    rows = [
        row(f"{name}/encrypt", samples=tuple(least + step for step in range(5)))
        for name, least in (("a/aes-128/cbc", 100.0), (rival, start), ("c/aes-128/cbc", 200.0))
    ]
    tests = {
        (test["provider"], test["rival"][0]): test["verdict"]
        for test in records_of(*rows, target=DESKTOP).tests()
    }
    assert (tests["a", "b"], tests["a", "c"]) == (verdict, "faster")
    page = words(results(*rows, target=DESKTOP))
    assert ("Cannot tell from b" in page) == (verdict == "cannot tell")
    assert "evel with b" not in page
    assert list(records_of(*rows).tests()) == []


def test_two_cores_are_set_against_each_other_and_other_clocks_kept_apart():
    def board(name, hertz, cbc, ctr, *more):
        target = replace(MODELLED, board=name, core=f"{name}-core", counter_hz=hertz)
        return results(*line("a", 0, cbc), *line("a", 0, ctr, "aes-128/ctr"), *more, target=target)

    alone = line("a", 0, 1, "aria-128/cbc")
    runs = board("arm", 100_000_000, 100, 100), board("rv", 200_000_000, 400, 202, *alone)
    page = words(*runs, results(*line("a", 0, 1), target=DESKTOP))
    for expected in (
        "arm or rv?",
        "arm is faster in 1 of 2",
        "level in 1 of 2",
        "kept apart",
        "rv takes 3.01\N{MULTIPLICATION SIGN} the cycles of arm",
        "rv-core at 200 MHz",
        "Plain encryption encrypt 16 B to 1 KiB: level at most 1.0% apart",
    ):
        assert expected in page
    assert "desktop" not in page.partition("arm or rv?")[2].partition("How far to trust")[0][:900]


@pytest.mark.parametrize("one_run", [False, True])
def test_an_upgrade_reads_from_the_older_release_to_the_newer(one_run):
    def release(version, provider, cbc, flash, *others):
        library = replace(MBEDTLS, version=version, providers=(provider,))
        rows = [r for other in others for r in line(provider, 0, 100, other)]
        return results(
            *line(provider, 0, cbc),
            *rows,
            footprints=(footprint(provider, flash),),
            images=(replace(IMAGE, libraries=(library,)),),
        )

    new = release("10.1.0", "lib@10" if one_run else "lib", 150, 4500, "aes-128/ctr")
    old = release("9.6.0", "lib", 100, 4000, "aes-128/ctr", "des-56/cbc")
    both = {
        name: getattr(new, name) + getattr(old, name) for name in ("rows", "footprints", "images")
    }
    page = words(replace(new, **both)) if one_run else words(new, old)
    for expected in (
        "From mbedtls 9.6.0 to 10.1.0",
        "faster in 0, slower in 1 and level in 1",
        "Only 9.6.0 has a figure for des-56/cbc",
        "+50.0% slower",
        "+500 4,000 to 4,500",
    ):
        assert expected in page


def test_a_studys_run_stands_beside_the_published_figures():
    rows = [
        one
        for cipher, per_byte in (("aes", 63), ("camellia", 127))
        for one in (
            *line("nettle", 0, per_byte, f"{cipher}-128/cbc"),
            row(f"nettle/{cipher}-128/cbc/setkey-encrypt", 0, 1024),
        )
    ]
    page = words(results(*rows, suite="spallotta"))
    assert "nettle none 1 openssl 225.42 not measured" in page
    assert "Camellia / AES 2.05 at 2560 KiB 2.02 similar" in page
    assert "SM4 / AES 2.82 at 2560 KiB not measured" in page
    close = [row(cost=92000), row(CBC.replace("enc", "dec"), cost=100000)]
    assert "100 MiB 0.92 level" in words(results(*close, suite="canny"))
    assert "100 MiB 0.92 reversed" in words(results(*close, suite="canny", target=EMULATED))
    assert "Published" not in words(results(*rows, suite="a-later-suite"))


@pytest.mark.parametrize("suite", ["spallotta", "mioc", "canny", "kompara", "classic"])
def test_a_study_that_was_cut_short_still_makes_a_page(suite):
    for rows in ([], line("a", 0, 60) + line("a", 0, 80, "aes-256/cbc")):
        assert "not measured" in words(results(*rows, suite=suite, target=EMULATED))


def test_the_clock_failures_and_gaps_are_in_plain_view():
    skip = Skip(case=CBC, size=17, reason="not whole blocks")
    failed = row(size=32, status="error", detail="bus fault")
    page = words(results(row(), failed, skipped=(skip,), complete=False))
    engines = boards.chip_of(MODELLED.board).unreachable_engines
    assert engines
    for expected in (
        "modelled cycles",
        accuracy.of(MODELLED).statement,
        "GCC 12.2.1",
        "unfinished",
        f"error {CBC} at 32 B: bus fault",
        "17 B: not whole blocks",
        *engines,
    ):
        assert expected in page


def test_instructions_are_never_called_cycles_or_turned_into_time():
    page = words(results(*line("a", 0, 60), target=EMULATED))
    assert "instructions/B" in page and "cycles/B" not in page and "MB/s" not in page


@pytest.mark.parametrize("target", [MODELLED, DESKTOP])
@pytest.mark.parametrize(
    "rows",
    [
        [],
        [row(status="lost")],
        [row("a/aes-128/cbc/setkey-encrypt", 0)],
        line("a", 0, 0) + line("b", 0, 0, engine=True) + line("c", 1, 0),
        [row(samples=(1.0,)), row("a/aes-128/cbc/encrypt", samples=(2.0,))],
    ],
)
def test_odd_runs_still_make_a_page(rows, target):
    assert target.board in words(results(*rows, target=target, images=()))


def test_an_exact_run_is_saved_and_reported_without_heavy_imports(tmp_path):
    store.save(large(100), tmp_path)
    script = (
        "import sys, pathlib; from cipherbench.html import page as report;"
        "from cipherbench.analysis import store;"
        "at = pathlib.Path(sys.argv[1]);"
        "run = store.load(at); store.save(run, at); report.write([run], at / 'report.html');"
        "sys.exit(bool({'numpy', 'scipy', 'matplotlib'} & set(sys.modules)))"
    )
    subprocess.run(
        [sys.executable, "-c", script, tmp_path], cwd=Path(store.__file__).parents[2], check=True
    )


def test_the_command_replaces_its_own_page_and_nothing_else(tmp_path):
    def invoke(*options):
        CliRunner().invoke(command, [str(tmp_path), *options], catch_exceptions=False)

    store.save(large(10), tmp_path)
    invoke()
    invoke()
    assert report.is_report(tmp_path / "report.html")
    (tmp_path / "report.html").write_text("mine")
    for options in ((), ("-o", str(tmp_path / "results.json"))):
        with pytest.raises(Unusable, match="not a report"):
            invoke(*options)
    assert (tmp_path / "report.html").read_text() == "mine"
    assert store.load(tmp_path) == large(10)


def test_the_command_writes_charts_and_replaces_only_its_own(tmp_path):
    def invoke(*options):
        CliRunner().invoke(command, [str(tmp_path), *options], catch_exceptions=False)

    target = replace(MODELLED, board="../$x^$ <b>\x01")
    store.save(
        results(*line("a", 9, 60), *line("b", 9, 70, "sm4-128/cbc"), target=target), tmp_path
    )
    options = ("--svg", str(tmp_path / "svg"), "--only", "b/*", "--sizes", "64")
    invoke(*options)
    paths = sorted((tmp_path / "svg").iterdir())
    assert [path.stem.removeprefix("x-b-") for path in paths] == [
        "algorithms-plain-encryption-encrypt-64-b",
        "ciphers-plain-encryption-in-cbc-encrypt",
        "implementations-sm4-128-cbc-encrypt-64-b",
        "sizes-sm4-128-cbc-encrypt",
    ]
    text = " ".join(ElementTree.parse(paths[1]).getroot().itertext())
    for expected in ("AES-128-CBC, a", "SM4-128-CBC, b", "modelled cycles", "$x^$ <b>", "64 MHz"):
        assert expected in text
    assert not (tmp_path / "report.html").exists()

    invoke(*options)
    paths[-1].write_text("mine")
    for refused, message in (
        (options, "is not from --svg"),
        ((*options[:3], "c/*"), "nothing to chart"),
        (options[2:], "Add --svg"),
    ):
        with pytest.raises(Unusable, match=message):
            invoke(*refused)
    assert paths[-1].read_text() == "mine"
