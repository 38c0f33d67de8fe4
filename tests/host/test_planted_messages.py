"""Faults that only some lengths, pieces or forgeries show, beside honest providers."""

import pytest

from conftest import ROOT

GCM, CHACHA = "aes-128/gcm", "chacha20-256/poly1305"
CTR, CBC = "aes-128/ctr/encrypt", "aes-128/cbc/encrypt"
CMAC, SHA = "aes-128/cmac/digest", "sha-256/hash/digest"

WRONG = {
    f"long-open/{GCM}/decrypt": "forged tag",
    f"one-bit/{GCM}/decrypt": "forged tag",
    f"xor-sum/{GCM}/decrypt": "forged tag",
    f"add-sum/{GCM}/decrypt": "forged tag",
    f"as-text/{GCM}/decrypt": "forged tag",
    f"last-tag/{GCM}/decrypt": "forged ciphertext",
    f"any-tag/{CHACHA}/decrypt": "forged tag",
    f"no-carry/{CTR}": "whose counter passes 255",
    f"no-carry/{CHACHA}/encrypt": "whose counter passes 255",
    f"whole-words/{CTR}": "answer of 3 bytes",
    f"whole-words/{CMAC}": "answer of 3 bytes",
    f"rounds-up/{CTR}": "outside its buffer",
    f"restarts/{SHA}": "in pieces",
    f"restarts/{CMAC}": "in pieces",
    f"pads-late/{SHA}": "answer of 56 bytes",
    f"half/{SHA}": "first differs at byte 16",
    f"too-long/{CMAC}": "outside its buffer",
    f"wipes-input/{CBC}": "changed its input",
    f"wipes-input/{SHA}": "changed its input",
    f"wipes-header/{GCM}/encrypt": "changed its header",
    f"pads-header/{GCM}/encrypt": "outside its buffer",
    f"wipes-key/{CBC}": "changed its key",
    f"pads-key/{CBC}": "outside its buffer",
}
ONLY_AT_OTHER_LENGTHS = [
    f"{name}/{GCM}/decrypt" for name in ("short-tag", "odd-nonce", "bare-open")
]
LONGEST = f"the-longest-name/{CHACHA}/setkey-encrypt"
HONEST = [f"whole-tag/{GCM}/decrypt", f"says-words/{CTR}", f"mbedtls/{SHA}", f"mbedtls/{CMAC}"]
OTHERS = [f"no-pieces/{CBC}", f"small/{CTR}", LONGEST, f"one-bit/{GCM}/setkey-decrypt"]


@pytest.fixture(scope="module")
def measure(cli):
    cases = [*WRONG, *ONLY_AT_OTHER_LENGTHS, *HONEST, *OTHERS]

    def rows(*options):
        done = cli(
            "run",
            "-b",
            "mps2/an385",
            "--runtime",
            "bare",
            "--no-footprint",
            "-o",
            "out",
            "--provider",
            ROOT / "tests/planted/messages",
            *(f"--only={case}" for case in cases),
            *options,
            status=1,
        )
        found = {}
        for row in done.results["rows"]:
            found.setdefault(row["case"], []).append(row)
        return found

    return rows


@pytest.fixture(scope="module")
def rows(measure):
    return measure("--sizes", "16,256")


def statuses(rows):
    return {row["status"] for row in rows}


@pytest.mark.parametrize("case", WRONG)
def test_fault_is_wrong_at_every_size(rows, case):
    assert [row["status"] for row in rows[case]] == ["wrong", "wrong"]
    assert all(WRONG[case] in row["detail"] for row in rows[case])


@pytest.mark.parametrize("case", [*HONEST, *ONLY_AT_OTHER_LENGTHS, LONGEST])
def test_right_answers_pass(rows, case):
    assert statuses(rows[case]) == {"ok"}


def test_forgeries_have_the_rows_own_lengths(measure):
    rows = measure("--sizes", "16", "--tag", "8", "--nonce", "13", "--aad", "0")
    assert [statuses(rows[case]) for case in ONLY_AT_OTHER_LENGTHS] == [{"wrong"}] * 3
    assert statuses(rows[HONEST[0]]) == {"ok"}


def test_a_gcm_nonce_of_24_bytes_runs(cli):
    done = cli(
        "run",
        "-b",
        "mps2/an385",
        "--runtime=bare",
        f"--only=mbedtls/{GCM}/??crypt",
        "--nonce=24",
        "--sizes=61",
        "--no-footprint",
        "-o",
        "out",
        status=0,
    )
    assert [(row["status"], row["nonce"]) for row in done.results["rows"]] == [("ok", 24)] * 2


def test_key_setup_of_a_wrong_case_has_no_figure(rows):
    assert statuses(rows[f"one-bit/{GCM}/setkey-decrypt"]) == {"wrong"}


def test_provider_that_says_it_streams_must(rows):
    assert all("in pieces" in row["detail"] for row in rows[f"no-pieces/{CBC}"])
    assert statuses(rows[f"no-pieces/{CBC}"]) == {"error"}


def test_check_that_a_provider_is_too_small_for_is_named(rows):
    (row,) = rows[f"small/{CTR}"]
    assert (row["status"], row["unchecked"]) == ("ok", ["counter carry"])
    assert "unchecked" not in rows[f"says-words/{CTR}"][0]


def test_faults_in_ascon_are_caught(cli):
    done = cli(
        "run",
        "-b",
        "mps2/an385",
        "--runtime",
        "bare",
        "--no-footprint",
        "-o",
        "out",
        "--provider",
        ROOT / "tests/planted/ascon",
        "--only",
        "*/ascon-128/aead/decrypt",
        "--sizes",
        "16",
        status=1,
    )
    honest, any_tag, header_tail = (
        done.row(f"{name}/ascon-128/aead/decrypt", 16)
        for name in ("honest", "any-tag", "header-tail")
    )
    assert (honest["status"], any_tag["status"], header_tail["status"]) == ("ok", "wrong", "wrong")
    assert "forged tag" in any_tag["detail"] and "answer" in header_tail["detail"]
