"""A user's HMAC, HKDF, SHA-384 and SHA-512: the honest ones are sized, and the faulty caught."""

import pytest

from conftest import ROOT

HMAC, HKDF = "sha-256/hmac/digest", "sha-256/hkdf/derive"
SHA384, SHA512 = "sha-384/hash/digest", "sha-512/hash/digest"
SIZES = (16, 256)
WRONG = {
    f"short-key/{HMAC}": "first differs at byte 0",
    f"one-block/{HKDF}": "first differs at byte 32",
    f"no-salt/{HKDF}": "first differs at byte 0",
    f"no-info/{HKDF}": "first differs at byte 0",
    f"rounds-up/{HKDF}": "outside its buffer",
    f"wipes-key/{HKDF}": "changed its key",
    f"pads-late/{SHA512}": "answer of 112 bytes",
    f"half/{SHA512}": "first differs at byte 32",
    f"too-long/{SHA384}": "outside its buffer",
}


@pytest.fixture(scope="module")
def run(cli):
    return cli(
        "run",
        "-b",
        "mps2/an385",
        "--runtime=bare",
        "--provider",
        ROOT / "tests/planted/kinds",
        *(f"--only={case}" for case in (*WRONG, "honest/*", "short-key/*")),
        f"--sizes={','.join(map(str, SIZES))}",
        "-o",
        "out",
        status=1,
    )


@pytest.mark.parametrize("case", WRONG)
def test_fault_is_wrong_at_every_size(run, case):
    for row in (run.row(case, size) for size in SIZES):
        assert (row["status"], row["median"]) == ("wrong", "")
        assert WRONG[case] in row["detail"]


@pytest.mark.parametrize("case", [HMAC, HKDF, SHA384, SHA512])
def test_a_users_provider_is_timed_and_sized(run, case):
    short, long = (run.row(f"honest/{case}", size) for size in SIZES)
    assert (short["status"], long["status"]) == ("ok", "ok")
    assert 0 < float(short["median"]) < float(long["median"])
    assert 1000 < int(long["flash_bytes"]) < 4000


def test_a_footprint_has_only_what_the_algorithm_calls(run):
    flash = {case: int(run.row(f"honest/{case}", 16)["flash_bytes"]) for case in (HMAC, HKDF)}
    assert flash[HMAC] + 100 < flash[HKDF]


def test_a_macs_key_setup_has_a_row(run):
    statuses = [
        run.row(f"{name}/sha-256/hmac/setkey-digest", 0)["status"]
        for name in ("honest", "short-key")
    ]
    assert statuses == ["ok", "wrong"]


def test_import_of_the_log_gives_the_same_rows(run, cli):
    imported = cli("import", run.folder / "out/uart.log", "-o", "out", status=1)
    assert imported.results["rows"] == run.logged
