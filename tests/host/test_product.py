"""--config with a product's prj.conf, its .config and its build folder."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cipherbench.catalogue import boards
from cipherbench.catalogue import libraries as catalogue
from cipherbench.errors import Unusable
from cipherbench.firmware.configure import arguments, product, product_kconfig, recipe
from cipherbench.firmware.fetch import workspace

BOARD = boards.named(boards.DEFAULT)
BUILT = """\
CONFIG_BOARD="nrf52840dk"
CONFIG_ARCH="arm"
CONFIG_BT=y
# CONFIG_SIZE_OPTIMIZATIONS is not set
CONFIG_SPEED_OPTIMIZATIONS=y
CONFIG_COMPILER_OPT=""
CONFIG_MINIMAL_LIBC=y
# CONFIG_PICOLIBC is not set
CONFIG_MBEDTLS_CFG_FILE="config-mbedtls.h"
# CONFIG_MBEDTLS_AES_ROM_TABLES is not set
CONFIG_MBEDTLS_SHA256_SMALLER=y
"""
TAKEN = {
    "CIPHERBENCH_PRODUCT": "y",
    "SPEED_OPTIMIZATIONS": "y",
    "MINIMAL_LIBC": "y",
    "COMMON_LIBC_MALLOC_ARENA_SIZE": "-1",
    "PICOLIBC": "n",
    "MBEDTLS_AES_ROM_TABLES": "n",
    "MBEDTLS_SHA256_SMALLER": "y",
    "MBEDTLS_CIPHER_AES_ENABLED": "y",
}
needs_zephyr = pytest.mark.skipif(not workspace.current(), reason="it needs a west workspace")


def write(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode())
    return file


def made(*paths, **more):
    configs = [product.absolute(str(path)) for path in paths]
    return recipe.make(BOARD, "zephyr", catalogue.built_in(), configs=configs, **more)


def taken(*paths, **more):
    values = arguments.definitions(made(*paths, **more).arguments)
    return {name.removeprefix("CONFIG_"): value for name, value in values.items()}


@pytest.mark.parametrize("given", ["", "zephyr", "zephyr/.config"])
def test_a_build_gives_what_shapes_the_libraries_and_nothing_else(tmp_path, given):
    write(tmp_path / "zephyr/.config", BUILT)
    assert taken(tmp_path / given) == TAKEN


@pytest.mark.parametrize("given", ["", "zephyr", "zephyr/.config", "lock", "lock/zephyr/.config"])
def test_sysbuild_stands_for_its_default_image(tmp_path, given):
    write(tmp_path / "domains.yaml", "default: lock\r\ndomains:\r\n  - name: mcuboot\r\n")
    write(tmp_path / "zephyr/.config", 'SB_CONFIG_BOARD="nrf52840dk"\n')
    write(tmp_path / "mcuboot/zephyr/.config", 'CONFIG_ARCH="arm"\nCONFIG_LTO=y\n')
    write(tmp_path / "lock/zephyr/.config", BUILT)
    assert taken(tmp_path / given) == TAKEN
    assert "LTO" in taken(tmp_path / "mcuboot")


@given(st.sampled_from(["", "\ufeff"]), st.sampled_from(["\n", "\r\n", " \n", "\n\n", "\r"]))
def test_a_file_reads_the_same_however_it_was_saved(tmp_path_factory, mark, ending):
    file = write(tmp_path_factory.mktemp("saved") / "lock.txt", mark + BUILT.replace("\n", ending))
    assert taken(file) == TAKEN


def test_the_command_line_outranks_the_product(tmp_path):
    config = write(tmp_path / ".config", BUILT)
    words = ["-DCONFIG_PICOLIBC=y", "-DCONFIG_MBEDTLS_SHA256_SMALLER=n"]
    outranked = {"SPEED_OPTIMIZATIONS", "MINIMAL_LIBC", "COMMON_LIBC_MALLOC_ARENA_SIZE"}
    kept = {name: TAKEN[name] for name in TAKEN.keys() - outranked}
    changed = {"PICOLIBC": "y", "MBEDTLS_SHA256_SMALLER": "n"}
    assert taken(config, opt="size", arguments=words) == kept | changed


@pytest.mark.parametrize(("wanted", "layer"), [("CCM", None), ("CTR", "y"), ("CBC_PKCS7", "y")])
def test_a_plain_mode_in_psa_brings_the_cipher_layer(tmp_path, wanted, layer):
    text = f"{BUILT}CONFIG_MBEDTLS_PSA_CRYPTO_C=y\nCONFIG_PSA_WANT_ALG_{wanted}=y\n"
    assert taken(write(tmp_path / ".config", text)).get("MBEDTLS_CIPHER") == layer


def test_a_builds_header_is_found_among_its_sources(tmp_path):
    header = write(tmp_path / "lock/include/tls.h", "")
    write(tmp_path / "build/zephyr/.config", f'{BUILT}CONFIG_MBEDTLS_USER_CONFIG_FILE="tls.h"\n')
    with pytest.raises(Unusable, match="there are 0 such files"):
        made(tmp_path / "build")
    write(tmp_path / "build/CMakeCache.txt", f"APPLICATION_SOURCE_DIR:PATH={tmp_path}/lock\n")
    found = {(each.source_name, each.config) for each in made(tmp_path / "build").libraries}
    assert {pair for pair in found if pair[1]} == {("mbedtls", header)}


def test_what_holds_no_settings_is_refused_by_name(tmp_path):
    with pytest.raises(Unusable, match="Build the product first"):
        made(tmp_path)
    with pytest.raises(Unusable, match="has no CONFIG_ line"):
        made(write(tmp_path / "tls.h", "#define MBEDTLS_AES_ROM_TABLES\n"))
    config = write(tmp_path / ".config", BUILT)
    with pytest.raises(Unusable, match="every setting of a build"):
        made(config, write(tmp_path / "prj.conf", "CONFIG_BT=y\n"))
    with pytest.raises(Unusable, match="needs --runtime zephyr"):
        product.configured(catalogue.built_in(), [str(config)], "bare", BOARD)


def test_a_header_in_utf_16_is_refused_and_not_read_as_empty(tmp_path):
    (header := tmp_path / "tls.h").write_text("#define MBEDTLS_AES_ROM_TABLES\n", "utf-16")
    with pytest.raises(Unusable, match="UTF-16"):
        product.configured(catalogue.built_in(), [f"mbedtls={header}"], "bare", BOARD)


def test_zephyr_is_asked_about_a_prj_conf_with_its_fragments(tmp_path, monkeypatch):
    monkeypatch.setattr(product_kconfig, "_completed", lambda conf, asked, board: asked)
    write(tmp_path / "prj.conf", "\ufeffCONFIG_FPU=y # fast\r\nCONFIG_LTO=y\r\nCONFIG_ASSERT=y\r\n")
    write(tmp_path / "boards/nrf52840dk_nrf52840.conf", "CONFIG_FPU=n\n")
    write(tmp_path / "boards/nucleo_f439zi.conf", "CONFIG_LTO=n\n")
    release = write(tmp_path / "release.conf", "CONFIG_ASSERT=n\n")
    assert taken(tmp_path, release) == {"CIPHERBENCH_PRODUCT": "y", "FPU": "n", "LTO": "y"}


@needs_zephyr
def test_a_prj_conf_gets_zephyrs_defaults_and_what_its_lines_imply(tmp_path, capsys):
    text = "CONFIG_MBEDTLS=y\nCONFIG_DEBUG=y\nCONFIG_OF_A_VENDOR=y\nCONFIG_LOCK_FAST=y\n"
    text += 'CONFIG_KERNEL_BIN_NAME="7"\n'
    own = 'config LOCK_FAST\n\tbool "Fast"\n\tselect FPU\nsource "Kconfig.zephyr"\n'
    write(tmp_path / "Kconfig", own)
    values = taken(write(tmp_path / "prj.conf", text))
    implied = ("MBEDTLS_SHA256_SMALLER", "DEBUG_OPTIMIZATIONS", "FPU")
    assert [values[name] for name in implied] == ["y"] * 3
    assert "unknown to this Zephyr: OF_A_VENDOR\n" in capsys.readouterr().err
