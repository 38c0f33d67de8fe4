"""Flashing, with a mock of west whose runner starts the image in QEMU behind a pseudo-terminal."""

import contextlib
import dataclasses
import io
import json
import os
import shutil
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

import pty_board
from cipherbench.bench import emulators, flash, hardware, probes
from cipherbench.bench.probes import Probe
from cipherbench.catalogue import boards
from cipherbench.errors import Unusable
from cipherbench.firmware import build
from cipherbench.firmware.fetch import workspace
from pty_board import PtyBoard

KIT = Probe("000683000001", "1366:1051", "J-Link", ("/dev/ttyACM0",))
NUCLEO = Probe("066DFF", "0483:374b", "STM32 STLink", ("/dev/ttyACM1",))

# It hands its arguments to the test through one pipe, and gets its exit status through another.
WEST = """
import json, sys
folder = sys.argv[1]
with open(folder + "/asked", "w") as pipe:
    json.dump(sys.argv[2:], pipe)
status = int(open(folder + "/answer").read())
print("-- west flash: the chip is protected" if status else "-- west flash: done")
sys.exit(status)
"""


def as_zephyr_build(image, folder, default="pyocd", arguments=()):
    (folder / "zephyr").mkdir(parents=True)
    for suffix in (".elf", ".bin"):
        shutil.copy(image.elf.with_suffix(suffix), folder / "zephyr" / f"zephyr{suffix}")
    names = ["pyocd", "jlink", "nrfjprog", "uf2"]
    settings = {"runners": names, "flash-runner": default, "args": {default: list(arguments)}}
    (folder / "zephyr" / "runners.yaml").write_text(json.dumps(settings))
    return dataclasses.replace(image, build_folder=folder)


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    """Two images with a case each, as for a small board."""
    board, work, recipe = pty_board.request("mps2/an385", ["mbedtls/aes-128/c[bt][cr]/encrypt"])
    folder = tmp_path_factory.mktemp("images")
    with contextlib.closing(build.Builder(recipe, work.libraries, folder)) as builder:
        images = [
            builder.images([order], sized=False)[0][0] for order in builder.orders(work.cases)
        ]
    return SimpleNamespace(board=board, work=work, images=images)


@pytest.fixture
def rig(job, tmp_path, monkeypatch):
    for name in ("asked", "answer"):
        os.mkfifo(tmp_path / name)
    west = [sys.executable, "-c", WEST, str(tmp_path)]
    mock = SimpleNamespace(west=west, topdir=tmp_path, env={})
    monkeypatch.setattr(workspace, "current", lambda: mock)
    monkeypatch.setattr(hardware, "GLANCE_S", 1.0)
    images = [as_zephyr_build(image, tmp_path / image.hash) for image in job.images]
    device = PtyBoard(tmp_path / "tty")
    rig = SimpleNamespace(calls=[], status=0, device=device, images=images)
    rig.probes = [dataclasses.replace(KIT, ports=(str(device.path),))]
    monkeypatch.setattr(probes, "attached", lambda: rig.probes)

    def runner():
        while arguments := json.loads((tmp_path / "asked").read_text()):
            rig.calls.append(arguments)
            if not rig.status:  # The port goes away, and is back only after west has ended.
                device.unplug()
                elf = Path(arguments[arguments.index("-d") + 1], "zephyr", "zephyr.elf")
                device.boot(emulators.bench(job.board, elf).connect())
                device.after(0.3, device.plug)
            (tmp_path / "answer").write_text(str(rig.status))

    def measure(**options):
        return pty_board.measure(
            job.board, job.work, images, device.path, tmp_path / "out", **options
        )

    rig.measure = measure
    rig.put = lambda image: device.boot(pty_board.emulator(job.board, image))
    thread = threading.Thread(target=runner, daemon=True)
    thread.start()
    with contextlib.closing(device):
        yield rig
        (tmp_path / "asked").write_text("[]")
        thread.join()


def test_images_are_flashed_in_turn_through_the_named_probe(rig, capsys):
    results = rig.measure()
    assert [row.status for row in results.rows] == ["ok"] * 4
    assert [row.image for row in results.rows[::2]] == [image.hash for image in rig.images]
    assert rig.calls == [
        [
            "flash",
            "-d",
            str(image.build_folder),
            "--no-rebuild",
            "-r",
            "pyocd",
            "--dev-id=683000001",
            "--flash-opt=-Oauto_unlock=false",
            "--flash-opt=--no-wait",
        ]
        for image in rig.images
    ]
    assert "to mps2/an385 with pyocd, through J-Link 000683000001" in capsys.readouterr().err


def test_an_image_that_is_there_is_not_flashed_again(rig, monkeypatch):
    monkeypatch.setattr(hardware, "GLANCE_S", 15)
    rig.put(rig.images[0])
    assert rig.measure().complete
    assert [call[2] for call in rig.calls] == [str(rig.images[1].build_folder)]


def test_with_no_flash_each_image_is_asked_for_and_the_run_resumes(rig):
    rig.put(rig.images[0])
    with pytest.raises(Unusable, match=f"west flash -d {rig.images[1].build_folder}"):
        rig.measure(flashing=False)
    rig.put(rig.images[1])
    results = rig.measure(flashing=False, resume=True)
    assert results.complete
    assert len(results.rows) == 4
    assert not rig.calls


def test_a_board_that_hangs_with_no_watchdog_is_flashed_again(rig, monkeypatch):
    def stop():
        rig.device.to_host = lambda data: data if len(rig.calls) > 1 else b""
        pty_board.hasten(monkeypatch, lambda: len(rig.calls) == 1)

    rig.device.to_board = pty_board.when(b"cbc/encrypt", stop)
    assert [row.status for row in rig.measure().rows] == ["ok"] * 4
    assert len(rig.calls) == 3


def test_a_failure_shows_the_runners_words_and_nothing_is_recovered(rig):
    rig.status = 1
    with pytest.raises(Unusable, match=r"pyocd failed:\n.*the chip is protected"):
        rig.measure()
    assert len(rig.calls) == 1


def test_several_probes_and_no_terminal(rig, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    rig.probes.append(NUCLEO)
    with pytest.raises(Unusable, match=r"(?s)2 debug probes.*STLink 066DFF.*--probe SERIAL"):
        rig.measure()
    assert not rig.calls
    rig.measure(probe_serial="066DFF")
    assert all("--dev-id=066DFF" in call for call in rig.calls)


@pytest.mark.parametrize(("typed", "chosen"), [("\n", NUCLEO), ("9\n1\n", KIT)])
def test_a_terminal_is_asked_which_probe(monkeypatch, typed, chosen):
    terminal = io.StringIO(typed)
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stdin", terminal)
    assert probes.choose([KIT, NUCLEO], "/dev/ttyACM1", None) == chosen


def test_a_probe_that_has_nothing_to_do_with_the_port_is_not_used_unasked(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    with pytest.raises(Unusable, match="does not belong to the debug probe"):
        probes.choose([KIT], "/dev/pts/3", None)


def test_probes_are_found_once_each_with_or_without_a_port(monkeypatch, tmp_path):
    devices = {
        "1-1": ("000683000001", "1366", "1051", "J-Link"),
        "1-2": ("48FF", "0483", "3748", "STM32 STLink"),
        "1-3": ("A50285", "0403", "6001", "FT232R USB UART"),
    }
    for name, values in devices.items():
        (tmp_path / name).mkdir()
        for file, value in zip(("serial", "idVendor", "idProduct", "product"), values, strict=True):
            (tmp_path / name / file).write_text(f"{value}\n")
    port = SimpleNamespace(
        device="/dev/ttyACM0", vid=0x1366, pid=0x1051, product="J-Link", serial_number=KIT.serial
    )
    monkeypatch.setattr(probes, "_USB_DEVICES", tmp_path)
    monkeypatch.setattr(probes.list_ports, "comports", lambda: [port])
    assert probes.attached() == [KIT, Probe("48FF", "0483:3748", "STM32 STLink")]


@pytest.mark.parametrize(
    ("default", "arguments", "asked", "cause"),
    [
        ("pyocd", ["--erase"], "pyocd", "a mass erase"),
        ("pyocd", ["--flash-opt=-e=chip"], None, "a mass erase"),
        ("nrfjprog", ["--recover"], "nrfjprog", "a mass erase"),
        ("nrfjprog", [], None, "UICR.*--runner pyocd"),
        ("jlink", [], None, "may unlock a protected chip"),
        ("pyocd", [], "bossac", "one of this board's runners: pyocd, jlink"),
    ],
)
def test_what_may_erase_more_is_not_run(job, tmp_path, default, arguments, asked, cause):
    image = as_zephyr_build(job.images[0], tmp_path, default, arguments)
    with pytest.raises(Unusable, match=cause):
        flash.tool_for(job.board, image, asked)


def test_no_workspace_is_downloaded_for_a_build_of_the_users(job, tmp_path, monkeypatch):
    monkeypatch.setattr(workspace, "current", lambda: None)
    with pytest.raises(Unusable, match="needs a west workspace"):
        flash.tool_for(job.board, as_zephyr_build(job.images[0], tmp_path), None)


def test_a_runner_that_cannot_be_given_a_probe_needs_to_be_alone_with_it(job):
    tool = flash.Tool("uf2", job.images[0], SimpleNamespace(west=["west"]))
    assert flash.commands(tool, KIT, "port", several=False)[0][-2:] == ["-r", "uf2"]
    with pytest.raises(Unusable, match="unplug the other probes"):
        flash.commands(tool, KIT, "port", several=True)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("pyocd", "-e sector -Oauto_unlock=false --no-wait -u 683000001"),
        (
            "nrfutil",
            "=ERASE_RANGES_TOUCHED_BY_FIRMWARE,verify=VERIFY_READ --serial-number 683000001",
        ),
    ],
)
def test_the_bare_runtime_uses_the_tool_on_path(job, tmp_path, monkeypatch, name, words):
    board = boards.named(boards.DEFAULT)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Unusable, match="nrfutil or pyocd"):
        flash.tool_for(board, job.images[0], None)
    (tmp_path / name).write_text(f'#!/bin/sh\necho "$@" >> "{tmp_path}/calls"\n')
    (tmp_path / name).chmod(0o755)
    tool = flash.tool_for(board, job.images[0], None)
    flash.carry_out(tool, flash.commands(tool, KIT, "port", several=False))
    calls = (tmp_path / "calls").read_text()
    assert words in calls
    assert "cipherbench.hex" in calls
