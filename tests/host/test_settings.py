"""The user's settings, releases and flags are the ones that are built."""

import shutil

import pytest

from cipherbench.catalogue import libraries as catalogue
from cipherbench.firmware.fetch import sources, workspace
from own_code import QEMU, library, provider, row

CBC = "mbedtls{}/aes-128/cbc/encrypt"


def test_a_trees_own_header_takes_effect_beside_the_stock_release(cli, tmp_path):
    (mbedtls,) = (each for each in catalogue.built_in() if each.name == "mbedtls")
    for part in "include", "library":
        shutil.copytree(sources.obtain(mbedtls).path / part, tmp_path / part)
    header = tmp_path / mbedtls.release.config
    text = header.read_text()
    for name in "ROM_TABLES", "FEWER_TABLES", "ONLY_128_BIT_KEY_LENGTH":
        text = text.replace(f"//#define MBEDTLS_AES_{name}", f"#define MBEDTLS_AES_{name}")
    header.write_text(f"{text}#define ACME_ROUNDS 10\n")
    both = ("--release", "mbedtls=3.6", "--source", f"mbedtls={tmp_path}")
    run = cli("run", *QEMU, *both, "--only", "mbedtls*/aes-[12][25]*/cbc/encrypt", status=0)

    stock, own = (run.row(CBC.format(mark), 64) for mark in ("", "@tree"))
    assert int(stock["ram_bytes"]) > 8000 and int(own["ram_bytes"]) < 100
    assert own["median"] != stock["median"]
    macros = {
        tuple(one["providers"]): one["macros"] for one in run.results["images"][0]["libraries"]
    }
    assert "MBEDTLS_AES_ROM_TABLES" not in macros["mbedtls",]
    assert {"MBEDTLS_AES_ROM_TABLES": "1", "ACME_ROUNDS": "10"}.items() <= macros[
        "mbedtls@tree",
    ].items()
    (skipped,) = run.results["skipped"]
    assert skipped["case"] == "mbedtls@tree/aes-256/cbc/encrypt"
    assert "ONLY_128_BIT_KEY_LENGTH" in skipped["reason"]


@pytest.mark.skipif(not workspace.current(), reason="it needs a west workspace")
def test_another_copy_of_mbedtls_builds_on_zephyr_without_the_modules_settings(cli):
    zephyr = {"ZEPHYR_BASE": str(workspace.current().zephyr_base)}
    case = ("--only", CBC.format(""), "--sizes", "64", "--no-footprint", "-o", "out")
    run = cli("run", "--runtime", "zephyr", "--release", "mbedtls=3.6", *case, env=zephyr, status=0)
    assert run.row(CBC.format(""), 64)["status"] == "ok"
    assert library(run, "mbedtls")["origin"] != "west module"


def test_a_products_header_reaches_a_provider_and_compare_lists_a_change(cli, tmp_path):
    slow = "static int spin(void) { for (volatile int i = 0; i < SPINS; i++) {} return 0; }"
    own = provider(tmp_path / "mine", "mine", slow, "spin()")
    runs = []
    for spins in 1, 2000:
        (tmp_path / "product.h").write_bytes(b"\xef\xbb\xbf#define SPINS %d\r\n" % spins)
        runs.append(cli("run", *QEMU, *own, "--config", f"mine={tmp_path}/product.h", status=0))
    assert library(runs[1], "mine")["macros"] == {"SPINS": "2000"}
    assert "SPINS" in cli("compare", *(run.folder / "out" for run in runs), status=1).out


@pytest.mark.parametrize(
    ("arguments", "condition"),
    [
        (("--compiler", "clang"), "defined(__clang__)"),
        (("--", "-DEXTRA_CFLAGS=-O0 -DA -include stdlib.h"), "!__OPTIMIZE__ && A && RAND_MAX"),
        (
            (
                "-b",
                "nrf52840dk/nrf52840",
                "--",
                "-DEXTRA_CFLAGS=-flto -mfloat-abi=hard -mfpu=fpv4-sp-d16",
            ),
            "__ARM_PCS_VFP",
        ),
    ],
    ids=["clang", "O0", "hard float and LTO"],
)
def test_flags_reach_the_compiler_and_the_row_is_verified(cli, tmp_path, arguments, condition):
    check = f"#if !({condition})\n#error\n#endif\nstatic volatile float half = 0.5f;"
    run = cli("run", *QEMU, *provider(tmp_path, "mine", check, "half > 1"), *arguments, status=0)
    assert 500 < int(row(run, "mine")["flash_bytes"]) < 2500
