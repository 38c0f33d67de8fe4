"""The desktop port's method: batches, rounds, counters, doubts and the study suites."""

import os
import re
import subprocess
import sys

import pytest

from cipherbench.bench import cpus
from cipherbench.cases import Case, Shape
from cipherbench.catalogue import boards, plan, suites
from cipherbench.catalogue import libraries as catalogue
from cipherbench.decode import noise
from cipherbench.errors import Unusable
from cipherbench.firmware.configure import recipe as recipes
from cipherbench.results import Row, Target
from cipherbench.workflows import targets
from conftest import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the desktop target needs Linux")

PLANTED = ("--provider", ROOT / "examples/my-aes", "--provider", ROOT / "tests/desktop/planted")
DESKTOP = boards.named("desktop")
STUDIES = [name for name, suite in suites.SUITES.items() if suite.desktop]


def planted(cli, *names, more=(), **expected):
    only = [word for name in ("my-aes", *names) for word in ("--only", f"{name}/*")]
    return cli("run", "-b", "desktop", *PLANTED, *only, "-o", "out", *more, **expected)


@pytest.fixture(scope="module")
def run(cli):
    names = ("lazy", "spills", "lazy-key", "five-slots", "dies", "sleeps", "pinned")
    return planted(
        cli, *names, "asserts", "prints", more=("--sizes", "16,1K,16K", "--samples", "3"), status=1
    )


def rows_of(run, provider):
    return {
        row["size"]: row for row in run.results["rows"] if row["case"].startswith(provider + "/")
    }


def test_short_calls_are_batched_and_samples_are_for_one_message(run):
    rows = rows_of(run, "my-aes")
    assert {size: row.get("batch") for size, row in rows.items()} == {
        0: 16,
        16: 64,
        1024: 16,
        16384: None,
    }
    for row in rows.values():
        each = [(ticks - row["empty_ticks"]) / row.get("batch", 1) for ticks in row["ticks"]]
        assert row["samples"] == pytest.approx(each, abs=0.01)


@pytest.mark.parametrize(
    ("provider", "size", "words"),
    [("lazy", 16, "timed output"), ("spills", 16, "outside"), ("lazy-key", 0, "timed output")],
)
def test_every_call_of_a_batch_is_verified(run, provider, size, words):
    row = rows_of(run, provider)[size]
    assert row["status"] == "wrong"
    assert words in row["detail"]


def test_library_with_few_key_slots_gets_a_smaller_batch(run):
    row = rows_of(run, "five-slots")[0]
    assert (row["status"], row["batch"]) == ("ok", 4)


def test_crash_costs_only_its_own_rows(run):
    assert {row["detail"] for row in rows_of(run, "dies").values()} == {"it faulted"}
    assert run.results["complete"]


def test_assertion_and_printing_are_errors(run):
    assert rows_of(run, "asserts")[1024]["detail"].startswith("an assertion failed at planted.c:")
    assert "printed while it was timed" in rows_of(run, "prints")[16]["detail"]


def test_what_cannot_be_measured_is_unknown(run):
    row = rows_of(run, "my-aes")[16]
    assert (row.get("heap_bytes"), row.get("stack_bytes")) == (None, None)
    assert row["unchecked"] == ["saved registers"]


def test_process_is_pinned(run):
    assert {row["status"] for row in rows_of(run, "pinned").values()} == {"ok"}


def test_time_off_the_cpu_is_not_counted(run):
    target = run.results["target"]
    asleep_ticks = 0.05 * target["counter_hz"]
    assert min(rows_of(run, "sleeps")[16384]["ticks"]) < asleep_ticks / 2


def test_cases_take_turns_and_each_row_has_every_round(run):
    order = re.findall(r" case case=(\S+)", (run.folder / "out/uart.log").read_text())
    order = [case for case in order if not case.startswith("dies/")]  # Announced once more.
    assert order == list(dict.fromkeys(order)) * 3
    assert {len(row["samples"]) for row in run.results["rows"] if row["status"] == "ok"} == {3}


def test_import_gives_the_same_results(run, cli):
    again = cli("import", run.folder / "out/uart.log", "-o", "out", status=1)
    for member in ("target", "images", "rows", "notes"):
        assert again.results[member] == run.results[member]


def test_row_with_a_lost_round_has_no_figure(run, cli, tmp_path):
    text = (run.folder / "out/uart.log").read_text()
    row = "row case=my-aes/aes-128/ecb/encrypt size=16 "
    (tmp_path / "log").write_text(text.replace(row, "garbled", 1))
    rows = rows_of(cli("import", tmp_path / "log", "-o", "out", status=1), "my-aes")
    assert (rows[16]["status"], rows[1024]["status"]) == ("lost", "ok")


def test_libraries_are_built_for_speed_unless_asked(run):
    assert run.results["images"][0]["flags"].startswith("-O2")
    assert recipes.make(DESKTOP, "desktop", (), "size").opt == "size"
    assert recipes.make(boards.named(boards.DEFAULT), "bare", ()).opt == "size"


def test_core_cycles_where_the_kernel_counts_them_and_else_nanoseconds(cli, tmp_path):
    shim = tmp_path / "fake_pmu.so"
    source = ROOT / "tests/desktop/fake_pmu.c"
    subprocess.run(["gcc", "-shared", "-fPIC", "-o", shim, source], check=True)
    env = {"LD_PRELOAD": str(shim)}
    refused = planted(cli, "pinned", env=env | {"PMU_REFUSED_WITH": "PATH"}, status=0)
    assert {(row["clock"], row["unit"]) for row in refused.rows} == {("hardware", "ns")}
    counted = planted(cli, "pinned", env=env, status=0)
    target = counted.results["target"]
    if target["counter"] == "CPU time":
        pytest.skip("this kernel lets the process open no perf event at all")
    assert (target["counter"], target["unit"]) == ("perf core cycles", "cycles")
    assert target["counter_hz"] >= 900_000_000


def test_other_systems_are_told_that_it_needs_linux(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(Unusable, match="needs Linux"):
        targets.runtime_for(DESKTOP, None)


def test_cpu_is_one_that_the_user_allows():
    assert cpus.quiet_cpu() in os.sched_getaffinity(0)


@pytest.mark.parametrize("cases", [1, 5000, 40_000])
def test_rounds_share_out_exactly_the_samples(cases):
    case = Case.parse("openssl/aes-128/cbc/encrypt")
    groups = tuple(plan.Group(case, (16 * (n + 1),), Shape(), 7) for n in range(cases))
    turns = plan.interleaved(plan.Plan((), groups, ())).groups
    assert sum(turn.samples for turn in turns if turn.sizes == (16,)) == 7
    assert len(turns) // cases == {1: 7, 5000: 3, 40_000: 1}[cases]


def doubts(board="desktop", **samples):
    target = Target(
        board=board,
        core="",
        clock="hardware",
        unit="ns",
        counter="",
        counter_hz=10**9,
        units_per_tick=1,
        memory="",
    )
    rows = [
        Row(case=f"{name.replace('_', '-')}/aes-128/ecb/encrypt", size=1024, status="ok", samples=s)
        for name, s in samples.items()
    ]
    return " ".join(noise.doubts(target, rows))


def test_scatter_flags_a_run_and_one_spike_does_not():
    assert doubts(a=(100, 101, 100, 99, 900)) == ""
    assert "Noisy run: in 1 of 1 rows" in doubts(a=(100, 120, 90, 110, 130))
    assert doubts("nucleo_f439zi", a=(100, 120, 90, 110, 130)) == ""


def test_switch_that_changes_nothing_is_named():
    assert "nettle is no faster than nettle-soft" in doubts(nettle=(100,), nettle_soft=(104,))
    assert doubts(nettle=(100,), nettle_soft=(400,)) == ""


def chosen(suite, board, *only):
    target = boards.named(board)
    return plan.choose(catalogue.built_in(), target, target.runtimes[-1], suite, only)


@pytest.mark.parametrize("board", ["desktop", boards.DEFAULT])
@pytest.mark.parametrize(
    ("suite", "ciphers"),
    [
        ("spallotta", "aes camellia sm4"),
        ("mioc", "aes camellia seed"),
        ("canny", "aes aria camellia 3des"),
        ("kompara", "aes camellia des 3des serpent twofish"),
        ("classic", "des 3des aes blowfish"),
    ],
)
def test_study_has_all_its_ciphers_on_every_target(suite, ciphers, board):
    assert {case.cipher for case in chosen(suite, board)} == set(ciphers.split())


def test_only_narrows_a_study_or_moves_it_to_another_provider():
    assert {case.provider for case in chosen("canny", "desktop", "*/aes-128/*")} == {"openssl"}
    moved = chosen("mioc", "desktop", "libgcrypt/*")
    assert {(case.provider, case.mode) for case in moved} == {("libgcrypt", "cbc")}


@pytest.mark.parametrize("name", STUDIES)
def test_scaling_is_stated_where_it_applies(name):
    small = suites.SUITES[name]
    assert len(small.sizes) == len(small.desktop.sizes)
    assert all(size % 16 == 0 for size in small.sizes + small.desktop.sizes)
    assert small.scaling in suites.notes(name, boards.named(boards.DEFAULT), True)[0]
    assert "Scaled" not in suites.notes(name, DESKTOP, True)[0]
    assert "not the suite's own" in suites.notes(name, DESKTOP, False)[0]
