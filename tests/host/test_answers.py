"""What is recommended for each job, and the screen that says so."""

import pytest
from msgspec.structs import replace

from cipherbench.analysis import answers, leads, licences, memory
from cipherbench.results import Library
from cipherbench.terminal import first_screen, table
from synthetic import DESKTOP, EMULATED, IMAGE, MODELLED, footprint, large, results, row

LICENCES = {"free": "MIT", "gnu": "GPL-3.0-or-later", "dual": "Apache-2.0 OR GPL-2.0-only"}
LICENSED = replace(
    IMAGE,
    libraries=tuple(
        Library(name=n, version="1", origin="", hash="", settings="", licence=v, providers=(n,))
        for n, v in LICENCES.items()
    ),
)
GCM = "aes-128/gcm/encrypt"
MARGIN = leads.margin(MODELLED)
NEEDS = {"context_bytes": 200, "stack_bytes": 100, "heap_bytes": 0}


def entry(provider, cost, flash=1000, ram=0, rest=GCM, **fields):
    measured = row(f"{provider}/{rest}", cost=cost, **NEEDS | fields)
    return measured, footprint(provider, flash, ram, rest)


def run(*entries, extra=(), **fields):
    rows, footprints = zip(*entries, strict=True)
    fields = {"footprints": footprints, "images": (LICENSED,)} | fields
    return results(*rows, *extra, **fields)


def provider(pick):
    return pick.chosen.row.id.provider


def screen(measured):
    return first_screen.lines(answers.of(measured), measured, "results/20250101/report.html")


def test_each_pick_has_its_time_memory_and_licence():
    measured = run(entry("gnu", 6400, 9000), entry("dual", 12800, 5000, 8), entry("free", 64000))
    (answer,) = answers.of(measured)
    picks = (answer.fastest, answer.smallest, answer.permissive)
    assert list(map(provider, picks)) == ["gnu", "free", "dual"]
    words = [line.split() for line in screen(measured)]
    assert ["fastest", f"gnu/{GCM}", "100", "9,000", "300", "GPL-3.0+"] in words
    assert ["permissive", f"dual/{GCM}", "200", "5,000", "308", "Apache-2.0"] in words


@pytest.mark.parametrize(
    ("lead", "flash", "ram", "winner", "decider"),
    [
        (MARGIN * 1.01, 900, 0, "gnu", "speed"),
        (MARGIN * 0.99, 900, 99, "free", "flash"),
        (MARGIN * 0.99, 1000, 99, "gnu", "RAM"),
        (MARGIN * 0.99, 1000, 0, "free", "licence"),
    ],
)
def test_a_lead_within_the_models_error_is_level(lead, flash, ram, winner, decider):
    measured = run(entry("gnu", 1000), entry("free", 1000 * (1 + lead), flash, ram))
    pick = answers.of(measured)[0].fastest
    assert (provider(pick), pick.decided_by) == (winner, decider)
    assert ("level with" in "\n".join(screen(measured))) == (decider != "speed")


@pytest.mark.parametrize(
    ("slower", "level"),
    [((1500,), True), ((900, 1500, 2400, 1400, 3000), True), ((1500, 1510, 1490, 1505), False)],
)
def test_a_noisy_lead_needs_the_same_test_that_the_report_tabulates(slower, level):
    fast = (1000, 1010, 990, 1005)
    measured = run(
        entry("gnu", 0, samples=fast), entry("free", 0, samples=slower), target=DESKTOP
    )  # fmt: skip
    assert bool(answers.of(measured)[0].fastest.level) == level
    assert [test.differs for test in leads.tests([measured.rows], DESKTOP)] == [not level]


@pytest.mark.parametrize(
    ("rival", "extra"),
    [
        (entry("gnu", 1, 1, rest="aes-128/ecb/encrypt"), ()),
        (entry("gnu", 1, 1, rest="3des-168/cbc/encrypt"), ()),
        (entry("gnu", 1, 1, rest="future-128/cbc/encrypt"), ()),
        (entry("gnu", 1, 1, overhead_only=True), ()),
        (entry("gnu", 1, 1), (row("gnu/aes-128/gcm/decrypt", 16, status="wrong"),)),
    ],
)
def test_what_is_unfit_unknown_or_wrong_is_never_recommended(rival, extra):
    (answer,) = answers.of(run(entry("free", 1000), rival, extra=extra))
    assert [one.row.id.provider for one in answer.candidates] == ["free"]


def test_ram_has_the_key_setups_stack_and_is_unknown_with_an_unmeasured_heap(capsys):
    key_setup = row("free/aes-128/gcm/setkey-encrypt", 0, **NEEDS | {"stack_bytes": 500})
    measured = run(entry("free", 9, ram=7), entry("gnu", 1, heap_bytes=None), extra=[key_setup])
    needs = memory.by_row(measured)
    assert [needs[one.key].ram_bytes for one in measured.rows] == [707, None, 707]
    table.show(measured)
    for text in (capsys.readouterr().out, "\n".join(screen(measured))):
        assert " 707 " in text and " unknown " in text


def test_work_put_off_to_the_first_message_is_shown(capsys):
    key_setup = row("free/aes-128/gcm/setkey-encrypt", 0, 3300, deferred=3200.0)
    measured = run(entry("free", 1000), extra=[key_setup])
    assert "takes 50 µs more" in "\n".join(screen(measured))
    table.show(measured)
    assert "3,200" in capsys.readouterr().out


@pytest.mark.parametrize("target", [MODELLED, EMULATED, DESKTOP])
def test_the_screen_keeps_its_size_whatever_the_run_holds(target):
    big = large(900, target, noise=0.01)
    long = [
        f"{letter * 32}/{rest}/digest"
        for letter in "ab"
        for rest in ("aes-128/cmac", "sha-256/hash")
    ]
    failures = [row(f"p{n}/{GCM}", status="error", detail="why " * 60) for n in range(50)]
    measured = replace(big, rows=(*big.rows, *map(row, long), *failures), notes=("note " * 90,))
    lines = screen(measured)
    assert len(lines) <= 38 and max(map(len, lines)) <= 100
    assert all(any(line.startswith(job) for line in lines) for job in answers.JOBS.values())
    assert any(line.startswith("ERROR p0/") for line in lines)


@pytest.mark.parametrize(
    ("expression", "permissive"),
    [
        ("LicenseRef-Public-Domain OR WTFPL", True),
        ("Apache-2.0 WITH LLVM-exception", True),
        ("GPL-2.0-only OR (MIT AND ISC)", True),
        ("MIT AND GPL-2.0-only", False),
        ("(MIT OR ISC) AND LGPL-2.1-only", False),
        ("GPL-2.0-or-later, or commercial", False),
        ("LicenseRef-Nordic-5-Clause", False),
        ("not stated", False),
        ("", False),
    ],
)
def test_only_a_licence_known_to_be_permissive_counts_as_one(expression, permissive):
    assert licences.is_permissive(expression) == permissive
