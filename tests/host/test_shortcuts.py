"""Resting and timing blocks from memory change no figure: see docs/internals/simulator.md."""

import dataclasses

import pytest

from cipherbench.bench import emulators
from cipherbench.firmware import build
from cipherbench.workflows import runner
from cipherbench.workflows.request import Request, resolve

# Tables in flash, a loop that outgrows a cache, and a stream cipher.
CASES = (
    "bearssl-big/aes-128/gcm/*",
    "bearssl-ct/aes-128/cbc/*crypt",
    "bearssl*/chacha20-256/*/en*",
)


@pytest.mark.parametrize(
    ("board", "memory"),
    [
        ("nrf52840dk/nrf52840", ""),
        ("nrf52840dk/nrf52840", "stm32f4:5"),
        ("rpi_pico2/rp2350a/hazard3", ""),
    ],
)
def test_rows_are_the_same_without_shortcuts(tmp_path_factory, monkeypatch, board, memory):
    job = resolve(Request(board=board, runtime="bare", only=CASES, sizes=(16, 1040)))
    board, plan = job.recipe.board, job.whole
    if memory:
        other_flash = tmp_path_factory.mktemp("board") / "board.repl"
        other_flash.write_text(f'timing:\n    memory: "{memory}"\n')
        board = dataclasses.replace(board, platform=(*board.platform, other_flash))

    def bench_for(image):
        return emulators.bench(board, image.elf)

    def rows(images, shortcuts):
        monkeypatch.setenv("CIPHERBENCH_SHORTCUTS", shortcuts)
        return runner.measure(plan, images, bench_for, tmp_path_factory.mktemp("out"), jobs=1).rows

    with build.images(job.recipe, plan.libraries, plan.cases) as images:
        quick, plain = rows(images, "1"), rows(images, "0")
    assert len(quick) >= 12
    assert all(row.status == "ok" and row.functions for row in quick)
    assert quick == plain
