"""The bare images of the Pico 2, on both of its cores."""

import json
import struct

import pytest

from conftest import ROOT

PLANTED = ROOT / "tests/planted/pico2"
IMAGE_TYPES = {"m33": 0x1021, "hazard3": 0x1101}


def command(name, core, providers, *more):
    """All share one image. Its small pieces bring the watchdog's deadline near."""
    only = [f"--only={provider}/aes-128/ecb/encrypt" for provider in providers]
    board = ["-b", f"rpi_pico2/rp2350a/{core}", "--provider", PLANTED]
    return [name, *board, *only, *more, "--", "-DCONFIG_CIPHERBENCH_PIECE_BYTES=256"]


@pytest.fixture(scope="module", params=IMAGE_TYPES)
def core(request):
    return request.param


@pytest.fixture(scope="module")
def run(cli, core):
    chosen = ["hangs", "traps", "strays", "misaligns", "honest"]
    return cli(*command("run", core, chosen, "--sizes=16", "--jobs=1", "-o", "out"), status=1)


def row(run, provider):
    return run.row(f"{provider}/aes-128/ecb/encrypt", 16)


def test_cycles_are_modelled_and_code_that_runs_from_sram_counts_as_ram_too(run, core):
    honest = row(run, "honest")
    assert (honest["status"], honest["clock"]) == ("ok", "modelled")
    assert 1 < float(honest["median"]) / float(honest["instructions"]) < 2
    assert int(honest["flash_bytes"]) > 300
    assert 256 <= int(honest["ram_bytes"]) - int(honest["flash_bytes"]) < 300


def test_the_run_goes_on_after_a_fault(run, core):
    assert row(run, "hangs")["detail"] == "it hung"
    assert row(run, "traps")["detail"] == "it faulted"
    assert row(run, "strays")["status"] == "error"
    assert row(run, "misaligns")["status"] == {"m33": "ok", "hazard3": "error"}[core]


def test_the_boot_rom_can_start_the_image(cli, core):
    done = cli(*command("run", core, ["honest"], "--build-only", "--no-footprint", "-o", "out"))
    (file,) = (done.folder / "out").rglob("*.bin")
    image = file.read_bytes()
    block = struct.pack("<5I", 0xFFFFDED3, IMAGE_TYPES[core] << 16 | 0x142, 0x1FF, 0, 0xAB123579)
    assert image.index(block, 0, 4096) % 4 == 0
    assert len(image) < 256 * 1024


def test_leaks_are_found_at_their_lines(cli, core):
    done = cli(*command("leaks", core, ["divides", "looks-up"], "--json"))
    lines = (PLANTED / "pico2.c").read_text().splitlines()
    for finding in json.loads(done.out):
        provider = finding["case"].split("/")[0]
        planted = [lines[at["line"] - 1] for at in finding["places"] if at["file"] == "pico2.c"]
        assert len(planted) == 1 and f"/* {provider}" in planted[0]
        # An application's constants are behind the flash cache, though this image's are not.
        assert finding["leaks_time"] is True
    assert len(json.loads(done.out)) == 2
