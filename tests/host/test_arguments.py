"""A build argument takes effect or is refused, and a prj.conf gives its settings."""

import pytest

from cipherbench.errors import Unusable
from cipherbench.firmware.configure import arguments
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
