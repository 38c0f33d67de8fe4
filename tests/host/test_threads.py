"""The engines' code while interrupts and threads pre-empt it, and while the radio aborts it."""

import itertools
from typing import NamedTuple

import pytest

from cipherbench import system
from cipherbench.bench import emulators, renode
from cipherbench.catalogue import boards, libraries
from cipherbench.firmware.fetch import sources, toolchain, workspace
from conftest import ROOT

PROGRAM = ROOT / "tests/threads"
PROVIDERS = ROOT / "app/src/providers"
RADIO = ["ecb AbortEvery 7"]
EVERY_USE = {f"{way}-{bits}": 0 for way in ("encrypt", "decrypt") for bits in (128, 192, 256)} | {
    "copy": 0,
    "bad-size": 0,
}


class Tally(NamedTuple):
    right: int
    wrong: int
    refused: int

    @property
    def flawless(self):
        return self.right > 0 and self.wrong == self.refused == 0


def outcomes(platform, elf, extra=()):
    """Return the library's checks, and the two users' tallies by rival and contest."""
    with renode.board(platform, elf, extra) as uart, uart.makefile() as stream:
        uart.settimeout(300)
        lines = [line.split() for line in itertools.takewhile("done\n".__ne__, stream)]
    library = {words[1]: int(words[2]) for words in lines if words[:1] == ["library"]}
    contests = {
        (words[0], words[1]): (Tally(*map(int, words[2:5])), Tally(*map(int, words[5:])))
        for words in lines
        if words[:1] in (["thread"], ["interrupt"])
    }
    return library, contests


@pytest.fixture(scope="module")
def bare_image(tmp_path_factory):
    system.ensure(*toolchain.needs("arm"))
    tree = sources.obtain(next(one for one in libraries.built_in() if one.name == "mbedtls")).path
    elf = tmp_path_factory.mktemp("threads") / "bare.elf"
    folders = (tree / "include", PROVIDERS / "mbedtls", ROOT / "app/include")
    command = [
        *["arm-none-eabi-gcc", "--specs=picolibc.specs", "-mcpu=cortex-m4", "-Os", "-o", elf],
        *(f"-I{folder}" for folder in folders),
        *["-DCB_MBEDTLS_HW", "-DWITH_MBEDTLS", '-DMBEDTLS_CONFIG_FILE="cipherbench_mbedtls.h"'],
        *["-nostartfiles", "-T", PROGRAM / "bare.ld", PROGRAM / "bare.c", PROGRAM / "contest.c"],
        *(PROVIDERS / "mbedtls-hw" / name for name in ("nrf_ecb_hooks.c", "software_aes.c")),
        *(tree / "library" / name for name in ("aes.c", "platform_util.c")),
    ]
    system.run(command, "building the contests")
    return elf


@pytest.fixture(scope="module")
def on_bare(bare_image):
    return outcomes("nrf52840", bare_image)


def test_the_hooks_leave_the_library_every_key_size_and_direction(on_bare):
    assert on_bare[0] == EVERY_USE


@pytest.mark.parametrize(
    "contest",
    [
        "example/same_key",
        "example/own_key",
        "new_key/example",
        "example/new_key",
        "example/stranger",
        "stranger/example",
    ],
)
def test_an_interrupt_spoils_no_block_of_either_user(on_bare, contest):
    assert all(tally.flawless for tally in on_bare[1]["interrupt", contest]), on_bare[1]


def test_the_same_interrupt_spoils_blocks_where_there_is_no_lock(on_bare):
    assert on_bare[1]["interrupt", "stranger/other_stranger"][0].wrong > 20


def test_a_block_that_the_radio_aborts_is_run_again(bare_image):
    library, contests = outcomes("nrf52840", bare_image, RADIO)
    assert library == EVERY_USE
    assert all(tally.flawless for tally in contests["interrupt", "example/own_key"])
    stranger, ours = contests["interrupt", "stranger/example"]
    assert ours.flawless and stranger.refused > 0 and stranger.wrong == 0


@pytest.mark.skipif(not workspace.current(), reason="it needs a west workspace")
@pytest.mark.parametrize(
    ("provider", "name", "runtime"),
    [
        ("mbedtls-hw", boards.DEFAULT, "bare"),
        ("mbedtls-hw", "nucleo_u5a5zj_q", "zephyr"),
        ("nrf-ecb", boards.DEFAULT, "bare"),
        ("zephyr-driver", boards.DEFAULT, "zephyr"),
    ],
)
def test_what_tune_hands_over_is_right_under_zephyrs_threads(cli, provider, name, runtime):
    west, board = workspace.current(), boards.named(name)
    asked = ["aes-128/ecb", "--size=16", f"--only={provider}/*", "-b", name, "--runtime", runtime]
    here = {"ZEPHYR_BASE": str(west.zephyr_base)}
    folder = cli("tune", *asked, "-o", "out", env=here, status=0, timeout=1800).folder
    build = ["build", "-b", board.zephyr, "-d", folder / "build", PROGRAM, "--"]
    arguments = [*west.arguments_for("arm"), f"-DTUNED={folder / 'out'}"]
    system.run([*west.west, *build, *arguments], "west build", west.topdir, west.env)
    radio = RADIO if name == boards.DEFAULT else []
    elf = folder / "build/zephyr/zephyr.elf"
    library, contests = outcomes(emulators.platform(board), elf, radio)
    assert library == (EVERY_USE if provider == "mbedtls-hw" else {})
    assert {rival for rival, _ in contests} == {"thread", "interrupt"}
    for (rival, _), (first, second) in contests.items():
        refuses = (provider, rival) == ("zephyr-driver", "interrupt")
        assert first.flawless, contests
        assert second[:2] == (0, 0) if refuses else second.flawless, contests
