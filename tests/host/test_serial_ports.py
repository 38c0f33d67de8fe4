"""Ports that cannot be used, and emulators behind a port or cut off."""

import contextlib
import json
import os
import socket
import subprocess
from types import SimpleNamespace

import pytest
import serial
from msgspec.structs import replace

import pty_board
from cipherbench import system
from cipherbench.analysis import merge, store
from cipherbench.bench import emulators, serial_link
from cipherbench.errors import Unusable
from cipherbench.firmware import build
from conftest import COMMAND, environment
from pty_board import PtyBoard

CASES = ("mbedtls/aes-128/cbc/*",)
IN_QEMU = ("-b", "mps2/an385", "--only", "mbedtls/aes-*/cbc/*", "--sizes", "16,1K")


@pytest.fixture
def device(tmp_path):
    with contextlib.closing(PtyBoard(tmp_path / "tty")) as board:
        yield board


def test_a_missing_port_gets_the_likely_ones(monkeypatch, tmp_path):
    found = serial.tools.list_ports_common.ListPortInfo("/dev/ttyACM7", skip_link_detection=True)
    found.vid, found.description = 0x1366, "J-Link"
    monkeypatch.setattr(serial_link.list_ports, "comports", lambda: [found])
    monkeypatch.setattr(serial_link, "APPEARS_S", 0.1)
    with pytest.raises(Unusable, match=r"does not exist. Likely ports: /dev/ttyACM7 \(J-Link\)"):
        serial_link.Port(str(tmp_path / "ttyACM0"), 115200).open()


def test_a_server_that_is_not_there(monkeypatch):
    monkeypatch.setattr(serial_link, "APPEARS_S", 0.1)
    with socket.socket() as deaf, pytest.raises(Unusable, match="nothing listens"):
        deaf.bind(("127.0.0.1", 0))
        serial_link.Port(f"socket://127.0.0.1:{deaf.getsockname()[1]}", 115200).open()


def test_a_busy_port_is_refused_before_any_build(cli, device, tmp_path):
    with serial.Serial(str(device.path), exclusive=True):
        done = cli("run", "--port", device.path, status=2, env={"CIPHERBENCH_CACHE": str(tmp_path)})
    assert "is busy" in done.err
    assert not (tmp_path / "builds").exists()


def test_no_permission(device, tmp_path):
    device.path.chmod(0)
    ordinary = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*ordinary, *COMMAND, "run", "--port", device.path]
    done = subprocess.run(command, cwd=tmp_path, env=environment(), capture_output=True, text=True)
    assert done.returncode == 2
    assert f"no permission to open {device.path}" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--port", __file__), "is not a serial port"),
        (("--port", "pigeon://loft"), "pyserial URL"),
        (("--no-flash",), "--no-flash has no use without --port"),
        (("--port", "loop://", "--probe", "1; reset"), "--probe takes a serial number"),
        (("--image", __file__), "not a whole ELF file"),
        (("--shard", "0/4"), "not a shard"),
        (("--suite", "quick", "--shard", "1/400"), "at most so many shards"),
    ],
)
def test_a_bad_request_names_its_cause(cli, arguments, cause):
    done = cli("run", *arguments, status=2)
    assert cause in done.err
    assert "Building" not in done.err


@contextlib.contextmanager
def built(board_name):
    board, work, recipe = pty_board.request(board_name, CASES)
    with build.images(recipe, work.libraries, work.cases) as images:
        yield SimpleNamespace(board=board, work=work, images=images)


def measure(job, device, tmp_path):
    return pty_board.measure(job.board, job.work, job.images, device.path, tmp_path / "out")


def test_renode_with_its_stock_counter_is_not_hardware(device, tmp_path):
    with built("nrf52840dk/nrf52840") as job:
        device.boot(pty_board.emulator(job.board, job.images[0], pty_board.STOCK_DWT))
        target = measure(job, device, tmp_path).target
    assert (target.clock, target.unit) == ("emulated", "instructions")


def test_renode_with_no_counter_gives_no_figure(device, tmp_path):
    with built("nrf52840dk/nrf52840") as job, pytest.raises(Unusable, match="does not tick"):
        device.boot(pty_board.emulator(job.board, job.images[0], pty_board.NO_DWT))
        measure(job, device, tmp_path)


@pytest.mark.parametrize("icount", [True, False])
def test_qemu_is_not_hardware(device, tmp_path, monkeypatch, icount):
    start = system.started

    def in_real_time(command, **options):
        at = command.index("-icount")
        return start(command[:at] + command[at + 2 :], **options)

    with built("mps2/an385") as job:
        bench = emulators.bench(job.board, job.images[0].elf)
        with monkeypatch.context() as patch:
            if not icount:
                patch.setattr(system, "started", in_real_time)
            device.boot(bench.connect())
        target = measure(job, device, tmp_path).target
    assert (target.clock, target.unit) == ("emulated", "instructions" if icount else "ns")


def figures(rows):
    """In QEMU an instruction is several ticks, and a call may start anywhere within one."""
    return {row.key: replace(row, ticks=(), empty_ticks=0) for row in rows}


@pytest.fixture(scope="module")
def whole(cli):
    return store.load(cli("run", *IN_QEMU, "-o", "out", status=0).folder / "out")


def test_an_emulator_run_that_was_killed_resumes(cli, paused_run, whole, tmp_path):
    long = (*IN_QEMU[:-1], "16,1K,16K", "-o", "out")
    log = tmp_path / "out" / "uart.log"
    process = paused_run(*long)
    process.kill()
    process.wait()
    before = log.read_bytes()
    assert b" end count=" not in before

    other = cli("run", *IN_QEMU, "-o", "out", "--resume", cwd=tmp_path, status=2)
    assert "--resume needs the same" in other.err
    assert log.read_bytes() == before

    cli("run", *long, "--resume", cwd=tmp_path, status=0)
    resumed = store.load(tmp_path / "out")
    assert resumed.complete
    assert figures(row for row in resumed.rows if row.size <= 1024) == figures(whole.rows)


def test_shards_merge_into_the_whole_run(cli, whole):
    folders = [
        cli("run", *IN_QEMU, "--shard", f"{index}/3", "-o", "out", status=0).folder / "out"
        for index in (1, 2, 3)
    ]
    parts = list(map(store.load, folders))
    assert [len(part.rows) for part in parts] == [len(whole.rows) // 3] * 3
    (series,) = merge.merge(parts)
    assert figures(series.results.rows) == figures(whole.rows)


def test_the_image_that_is_handed_out_is_the_one_that_runs(cli, whole):
    done = cli("run", *IN_QEMU, "--build-only", "-o", "out", status=0)
    assert {f"out/cipherbench.{kind}" for kind in ("elf", "hex", "bin")} <= set(done.out.split())
    sized = json.loads((done.folder / "out" / "footprints.json").read_text())
    assert {each["case"]: each["flash_bytes"] for each in sized} == {
        each.case: each.flash_bytes for each in whole.footprints
    }
    assert build.build_id(done.folder / "out" / "cipherbench.elf") == whole.images[0].hash
    again = cli("run", *IN_QEMU, "--build-only", "-o", "out", cwd=done.folder, status=2)
    assert "--overwrite" in again.err
