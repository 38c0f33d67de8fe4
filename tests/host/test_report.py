"""The report's answers, and the command that writes it."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from cipherbench.analysis import rankings as answers
from cipherbench.analysis import store
from cipherbench.analysis.merge import merge
from cipherbench.catalogue import accuracy, boards
from cipherbench.cli.report import command
from cipherbench.errors import Unusable
from cipherbench.html import page as report
from cipherbench.html import records, summary
from cipherbench.results import Skip
from synthetic import CBC, DESKTOP, EMULATED, MODELLED, footprint, large, results, row

SIZES = (16, 64, 256, 1024)


def line(provider, fixed, per_byte, algorithm="aes-128/cbc", sizes=SIZES, **fields):
    case = f"{provider}/{algorithm}/encrypt"
    return [row(case, size, fixed + per_byte * size, **fields) for size in sizes]


def summary_of(*rows, **fields):
    run = results(*rows, **fields)
    return summary.summarise(merge([run])[0], answers.rank(run))


def records_of(*rows, **fields):
    run = results(*rows, **fields)
    return records.records(merge([run])[0], answers.rank(run))


def winners(*rows, **fields):
    choices = summary_of(*rows, **fields)["choices"]
    return [[(cell.row.id.provider, cell.row.size) for cell in c.cells] for c in choices]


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


def test_unlike_jobs_never_meet_and_unfit_ones_never_lead():
    rows = line("a", 0, 90, "aes-128/gcm", tag=16) + line("b", 0, 80, "aes-128/gcm", tag=8)
    rows += line("c", 0, 50) + line("d", 0, 5, "aes-128/ecb") + line("e", 0, 4, "des-56/cbc")
    found = summary_of(*rows)
    leaders = {h.winner.row.id.provider: h.winner.runner_up for h in found["headlines"]}
    assert leaders == dict.fromkeys("abc")
    assert all(cell.runner_up is None for choice in found["choices"] for cell in choice.cells)
    assert set(found["unfit"]) == {"des", "ecb"}


@pytest.mark.parametrize(
    ("fixed", "per_byte", "verdict"),
    [
        # It passes `lean` at 80 B, and `wide` at 150 B.
        (4000, 10, "Overtakes software at about 160 B"),
        (0, 10, "Faster at every size from 16 B"),
        (4000, 70, "Never overtakes software"),
        (0, 50, "Behind software at the largest size"),
    ],
)
def test_where_an_engine_overtakes_the_best_software(fixed, per_byte, verdict):
    rows = line("lean", 0, 60) + line("wide", 1000, 30) + line("chip", fixed, per_byte, engine=True)
    assert [each.verdict for each in summary_of(*rows)["engines"]] == [verdict]


def test_only_what_nothing_beats_on_both_is_marked():
    sizes = {"fast": (10, 9000), "small": (90, 1000), "poor": (95, 2000), "equal": (10, 9001)}
    rows = [row(f"{name}/aes-128/cbc/encrypt", cost=cost) for name, (cost, _) in sizes.items()]
    linked = tuple(footprint(name, flash) for name, (_, flash) in sizes.items())
    found = records_of(*rows, footprints=linked)["rows"]
    assert {r["case"].split("/")[0] for r in found if r.get("flashUnbeaten")} == {"fast", "small"}


def test_noisy_clocks_get_the_tests_and_exact_ones_get_no_p_values():
    spread = (0, 1, 2, 3, 4)
    rows = [
        row(f"{name}/aes-128/cbc/encrypt", samples=tuple(start + step for step in spread))
        for name, start in (("a", 100.0), ("b", 100.5), ("c", 200.0))
    ]
    tests = records_of(*rows, target=DESKTOP)["tests"]
    assert [test["differs"] for test in tests] == [False, True, True]
    assert tests[1]["mannWhitney"] == pytest.approx(3 * 2 / 252)
    assert "not told apart from b" in words(results(*rows, target=DESKTOP))
    assert records_of(*rows)["tests"] == []
    assert "0.5% ahead of b" in words(results(*rows))


def test_the_clock_failures_and_gaps_are_in_plain_view():
    skip = Skip(case=CBC, size=17, reason="not whole blocks")
    failed = row(size=32, status="error", detail="bus fault")
    page = words(results(row(), failed, skipped=(skip,), complete=False))
    engines = boards.unreachable_engines(MODELLED.board)
    assert engines
    for expected in (
        "modelled cycles", accuracy.of(MODELLED).statement, "GCC 12.2.1", "unfinished",
        f"error {CBC} at 32 B: bus fault", "17 B: not whole blocks", *engines,
    ):  # fmt: skip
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
        "sys.exit(bool({'numpy', 'scipy'} & set(sys.modules)))"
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
