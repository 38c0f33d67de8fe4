"""A build argument takes effect or is refused, and a prj.conf gives its settings."""

import pytest

from cipherbench.catalogue import libraries as catalogue
from cipherbench.errors import Unusable
from cipherbench.firmware import arguments, product
from own_code import QEMU, provider


@pytest.mark.parametrize(
    ("runtime", "word", "said"),
    [
        ("bare", "-DCMAKE_C_FLAGS=-O3", "-DEXTRA_CFLAGS=-O3"),
        ("zephyr", "-DCMAKE_C_FLAGS_RELEASE:STRING=-O3", "-DEXTRA_CFLAGS=-O3"),
        ("bare", "-DCMAKE_C_COMPILER=clang", "--compiler clang"),
        ("bare", "-DCMAKE_BUILD_TYPE=Release", "--opt"),
        ("bare", "-DMBEDTLS_USER_CONFIG_FILE=a.h", "--config LIBRARY=a.h"),
        ("bare", "-DCONFIG_MBEDTLS_AES_ROM_TABLES=y", "--runtime zephyr"),
        ("bare", "-DCONFIG_CIPHERBENCH_PIECE_BYTE=512", "-DCONFIG_CIPHERBENCH_PIECE_BYTES"),
        ("bare", "-O3", "-DEXTRA_CFLAGS=-O3"),
        ("bare", "-DEXTRA_CFLAGS=-Wl,-x", "-DEXTRA_LDFLAGS"),
        ("zephyr", "-DEXTRA_CFLAGS=-flto", "-DCONFIG_LTO=y"),
        ("zephyr", "-DEXTRA_CFLAGS=-mfloat-abi=hard", "-DCONFIG_FPU=y"),
        ("zephyr", "-DEXTRA_CONF_FILE=absent.conf", "does not exist"),
    ],
)
def test_a_spelling_that_would_do_nothing_is_refused_with_the_right_one(runtime, word, said):
    with pytest.raises(Unusable, match=said):
        arguments.checked([word], runtime, "gcc")


def test_only_one_of_two_values_would_count():
    with pytest.raises(Unusable, match="twice"):
        arguments.checked(["-DEXTRA_CFLAGS=-O3", "-DEXTRA_CFLAGS=-g"], "bare", "gcc")


def test_a_value_that_kconfig_did_not_keep_is_refused(tmp_path):
    (file := tmp_path / ".config").write_text('CONFIG_A=y\n# CONFIG_B is not set\nCONFIG_C="x y"\n')
    arguments.check_effect(["-DCONFIG_A=y", "-DCONFIG_B=n", '-DCONFIG_C="x y"'], "", file)
    with pytest.raises(Unusable, match="Kconfig makes it n"):
        arguments.check_effect(["-DCONFIG_B=y"], "", file)


def test_a_misspelt_argument_is_refused_every_time(cli, tmp_path):
    for _ in range(2):
        done = cli("run", *QEMU, *provider(tmp_path, "mine"), "--", "-DEXTRA_CFLAG=-O3", status=2)
        assert "Did you mean -DEXTRA_CFLAGS?" in done.err


def test_a_prj_conf_gives_what_shapes_the_libraries_and_nothing_else(tmp_path):
    (header := tmp_path / "include" / "tls.h").parent.mkdir()
    header.write_text("")
    (conf := tmp_path / "prj.conf").write_bytes(
        b"\xef\xbb\xbfCONFIG_MBEDTLS_AES_ROM_TABLES=y\r\nCONFIG_BT=y\r\n"
        b'CONFIG_SPEED_OPTIMIZATIONS=y # fast\r\nCONFIG_MBEDTLS_USER_CONFIG_FILE="tls.h"\r\n'
    )
    libraries, words = product.configured(catalogue.built_in(), [str(conf)], "zephyr")
    assert words == [
        "-DCONFIG_MBEDTLS_AES_ROM_TABLES=y",
        "-DCONFIG_SPEED_OPTIMIZATIONS=y",
        "-DCONFIG_MBEDTLS_CIPHER_AES_ENABLED=y",
    ]
    assert {(each.source_name, each.config) for each in libraries if each.config} == {
        ("mbedtls", header)
    }
    with pytest.raises(Unusable, match="needs --runtime zephyr"):
        product.configured(catalogue.built_in(), [str(conf)], "bare")


def test_a_header_in_utf_16_is_refused_and_not_read_as_empty(tmp_path):
    (header := tmp_path / "tls.h").write_text("#define MBEDTLS_AES_ROM_TABLES\n", "utf-16")
    with pytest.raises(Unusable, match="UTF-16"):
        product.configured(catalogue.built_in(), [f"mbedtls={header}"], "bare")
