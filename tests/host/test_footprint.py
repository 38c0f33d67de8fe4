"""Footprints against minimal programs that are built with none of the project's code."""

import re
import subprocess

import pytest

from cipherbench.catalogue import libraries as catalogue
from cipherbench.firmware.fetch import sources, toolchain
from conftest import ROOT
from own_code import EXAMPLE, QEMU, offer

MINIMAL = ROOT / "tests" / "minimal"
FLAGS = "-Os -mcpu=cortex-m4 -mthumb -fno-strict-aliasing -ffunction-sections -fdata-sections -w"
MBEDTLS = '-Iinclude -DMBEDTLS_CONFIG_FILE="stddef.h" -DMBEDTLS_AES_C library/{aes,platform_util}.c'
PROGRAMS = {
    "mbedtls/aes-128/cbc/encrypt": ("mbedtls_cbc", f"{MBEDTLS} -DMBEDTLS_CIPHER_MODE_CBC"),
    "mbedtls/aes-128/gcm/encrypt": (
        "mbedtls_gcm",
        f"{MBEDTLS} -DMBEDTLS_GCM_C library/{{gcm,block_cipher,constant_time}}.c",
    ),
    "bearssl-ct/aes-128/cbc/decrypt": (
        "bearssl_cbc",
        "-Iinc -Isrc src/symcipher/{aes_ct,aes_ct_dec,aes_ct_cbcdec}.c",
    ),
    "nettle/aes-128/cbc/decrypt": (
        "nettle_cbc",
        "-I. -DNDEBUG -DHAVE_ALLOCA -Dalloca=__builtin_alloca {cbc,memxor,memxor3}.c "
        "aes128-{decrypt,set-decrypt-key,set-encrypt-key}.c "
        "aes-{decrypt-internal,encrypt-table,decrypt-table,invert-internal,set-key-internal}.c",
    ),
    "libtomcrypt/aes-128/ctr/encrypt": (
        "libtomcrypt_ctr",
        "-Isrc/headers -D{LTC_SOURCE,LTC_NOTHING,LTC_RIJNDAEL,LTC_CTR_MODE,ENCRYPT_ONLY} "
        "-D{LTC_NO_TEST,ARGTYPE=4,TAB_SIZE=1} src/ciphers/aes/aes.c "
        "src/modes/ctr/ctr_{start,encrypt}.c "
        "src/misc/crypt/crypt_{cipher_descriptor,cipher_is_valid,register_cipher}.c",
    ),
    "wolfcrypt/aes-128/gcm/encrypt": (
        "wolfcrypt_gcm",
        "-I. -D{WOLFCRYPT_ONLY,SINGLE_THREADED,NO_FILESYSTEM,WC_NO_RNG,WOLFSSL_NO_SOCK} "
        "-D{NO_WRITEV,HAVE_AESGCM,GCM_TABLE_4BIT} wolfcrypt/src/aes.c",
    ),
}
HEAP_CASES = ("libtomcrypt/aes-128/ccm/decrypt", "psa/aes-128/gcm/decrypt")


def expand(word):
    before, choices, after = re.fullmatch(r"([^{]*)(?:\{(.*)\}(.*))?", word).groups("")
    return [before + choice + after for choice in choices.split(",")]


def flash_and_ram(program, arguments, tree, elf):
    """Return the sizes of a program on picolibc's own start-up code and linker script."""
    words = [each for word in f"{FLAGS} {arguments}".split() for each in expand(word)]
    files = [MINIMAL / f"{program}.c", MINIMAL / "memory.c"]
    keep = [f"-u{name}" for name in ("key", "iv", "header", "in", "out", "tag", "context")]
    link = ["--specs=picolibc.specs", "-Wl,--gc-sections,--defsym=__flash_size=1M", *keep]
    subprocess.run(
        [f"{toolchain.prefix()}gcc", *words, *files, *link, "-o", elf], cwd=tree, check=True
    )
    listing = subprocess.check_output([f"{toolchain.prefix()}size", "-A", elf], text=True)
    size = {name: int(n) for name, n in re.findall(r"^\.(\w+) +(\d+)", listing, re.MULTILINE)}
    # Older releases of picolibc put the constants among the code.
    return size["text"] + size.get("rodata", 0) + size["data"], size["data"] + size["bss"]


@pytest.fixture(scope="module")
def run(cli):
    cases = (*PROGRAMS, *HEAP_CASES, "mbedtls/aes-128/cbc/*decrypt", "nrf-ecb/*/encrypt")
    only = (f"--only={case}" for case in (*cases, "wolfcrypt-asm/aes-128/gcm/encrypt"))
    return cli("run", "--runtime=bare", *only, "--sizes=16,1K", "-o", "out", status=0)


@pytest.mark.parametrize("case", PROGRAMS)
def test_a_footprint_is_within_five_percent_of_a_minimal_program(run, case, tmp_path):
    (library,) = (each for each in catalogue.built_in() if case in map(str, each.cases))
    tree = sources.obtain(library).path
    empty = flash_and_ram("empty", "", tree, tmp_path / "empty.elf")
    grown = flash_and_ram(*PROGRAMS[case], tree, tmp_path / "grown.elf")
    row = run.row(case, 16)
    assert int(row["flash_bytes"]) == pytest.approx(grown[0] - empty[0], rel=0.05)
    # Sections are padded to 8 bytes, which is more than 5% of a few.
    assert int(row["ram_bytes"]) == pytest.approx(grown[1] - empty[1], rel=0.05, abs=16)


def test_a_direction_pays_for_its_own_code_and_shares_it_with_its_key_setup(run):
    def flash(op, size):
        return int(run.row(f"mbedtls/aes-128/cbc/{op}", size)["flash_bytes"])

    assert flash("encrypt", 16) + 100 < flash("decrypt", 16) == flash("setkey-decrypt", 0)


def test_the_heap_is_the_peak_of_one_context_and_one_message(run):
    def heap(case, size):
        return int(run.row(case, size)["heap_bytes"])

    # LibTomCrypt decrypts into a buffer of the message's size, and frees it before it returns.
    assert all(size <= heap(HEAP_CASES[0], size) <= size + 16 for size in (16, 1024))
    # An AES context is 280 bytes. The engine's second one, which makes the input, is not counted.
    assert 280 <= heap(HEAP_CASES[1], 1024) <= 280 + 16
    assert heap("mbedtls/aes-128/cbc/encrypt", 1024) == 0


def test_the_table_and_the_results_have_the_same_figures(run):
    row = run.row("nrf-ecb/aes-128/ecb/encrypt", 1024)
    (line,) = (line for line in run.out.splitlines() if re.search(r" nrf-ecb  ", line))
    columns = ("flash_bytes", "total_ram_bytes", "stack_bytes", "heap_bytes")
    assert line.split()[-5:] == [*(row[column] for column in columns), "unknown"]
    assert 50 < int(row["flash_bytes"]) < 500, "the engine must not be counted"
    saved = {"case": row["case"], "flash_bytes": int(row["flash_bytes"]), "ram_bytes": 0}
    assert saved in run.results["footprints"]


def test_an_edit_to_a_provider_changes_its_footprint_and_the_option_skips_it(cli, tmp_path):
    text = EXAMPLE.replace("sbox[256]", "sbox[256] = {1}")
    (tmp_path / "mine").mkdir()

    def row(source, *more):
        (tmp_path / "mine/my_aes.c").write_text(source)
        arguments = ("-b", "mps2/an385", "--runtime=bare", "--provider=mine", "--overwrite")
        only = ("--only=my-aes/*/encrypt", "--sizes=16", "-o", "out")
        return cli("run", *arguments, *only, *more, cwd=tmp_path, status=0).rows[0]

    first, second = row(text), row(text.replace("sbox[256]", "sbox[1256]"))
    for column in ("flash_bytes", "ram_bytes"):
        assert int(second[column]) - int(first[column]) == pytest.approx(1000, abs=8)
    skipped = row(text, "--no-footprint")
    assert skipped["flash_bytes"] == "" and skipped["stack_bytes"]


def test_a_users_provider_of_both_directions_is_sized_for_one(cli, tmp_path):
    text = (
        EXAMPLE.partition("CB_LIBRARY(")[0]
        + """
        static const uint8_t table[3000] = {1};
        static int decrypt(struct cb_message *m) { return table[m->in[0]]; }
        static int either(void *context, struct cb_message *m)
        { return m->direction == CB_ENCRYPT ? encrypt(context, m) : decrypt(m); }
        CB_LIBRARY("mine", "1", "");
    """
    )
    both = offer("both", "either").replace("CB_ENCRYPT", "CB_BOTH")
    (tmp_path / "mine.c").write_text(text + offer("one") + both)
    only = ("--only=one/*/encrypt", "--only=both/*/encrypt")
    run = cli("run", *QEMU, "--provider", tmp_path, *only, status=0)
    one, both = (int(row["flash_bytes"]) for row in run.rows)
    assert both == pytest.approx(one, abs=32)


def test_a_footprint_is_of_the_configuration_that_was_timed(cli):
    macros = "-DEXTRA_CFLAGS=-DCB_NARROWED -DCB_ONLY_AES -DCB_ONLY_CCM"
    arguments = ("run", "-b", "mps2/an385", "--only=mbedtls/aes-128/ccm/??crypt", "--sizes=77")
    whole, narrowed = (
        cli(*arguments, "--no-footprint", "-o", "out", "--", *more, status=0).rows
        for more in ((), (macros,))
    )
    for timed, linked in zip(whole, narrowed, strict=True):
        assert float(timed["median"]) == pytest.approx(float(linked["median"]), rel=0.01)
        assert (timed["context_bytes"], timed["heap_bytes"]) == (linked["context_bytes"], "0")
