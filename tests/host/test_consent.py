"""Nothing is installed unasked. apt-get and sudo are mocks that note their calls."""

import contextlib
import os
import pty
import shutil
import subprocess
import sys

import pytest

from cipherbench import system
from cipherbench.errors import Unusable
from conftest import ROOT, environment


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Returns what apt-get was asked to do."""
    calls = tmp_path / "calls"
    scripts = {"apt-get": f'echo "$*" >> {calls}', "sudo": '[ "$1" = -n ] && shift; exec "$@"'}
    for name, text in scripts.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)
    for name in "sh", "dirname", "readlink", "sed", "cksum", "id":
        (tmp_path / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CIPHERBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv(system.INSTALL, "ask")
    return lambda: calls.read_text() if calls.exists() else ""


@pytest.mark.parametrize(
    ("user", "setting", "yes", "installs"),
    [
        (1000, "ask", False, False),
        (1000, "ask", True, True),
        (1000, "yes", False, True),
        (0, "ask", False, True),
        (0, "never", True, False),
    ],
)
def test_without_a_terminal(machine, monkeypatch, user, setting, yes, installs):
    monkeypatch.setattr(os, "geteuid", lambda: user)
    monkeypatch.setenv(system.INSTALL, setting)
    consent = system.installing("yes") if yes else contextlib.nullcontext()
    with consent, pytest.raises(Unusable, match="cmake ninja-build'"):
        system.ensure(system.CMAKE, system.NINJA)
    assert ("cmake ninja-build" in machine()) == installs


@pytest.mark.parametrize(("answer", "installs"), [("y", True), ("", False), ("no", False)])
def test_at_a_terminal_the_command_is_shown_and_asked_about_once(machine, answer, installs):
    ours, theirs = pty.openpty()
    os.write(ours, f"{answer}\n".encode())
    code = "from cipherbench.system import *; ensure(CMAKE, NINJA)"
    subprocess.run([sys.executable, "-c", code], stdin=theirs, stderr=theirs, env=environment())
    before, _ = os.read(ours, 65536).decode().split("Run it? [y/N]")
    assert "apt-get install -y --no-install-recommends cmake ninja-build" in before
    assert bool(machine()) == installs


@pytest.mark.parametrize(
    "command",
    [
        ("import", ROOT / "tests/host/samples/uart.log", "-o", "out"),
        ("report", ROOT / "tests/host/format-1", "-o", "page.html"),
        ("compare", ROOT / "tests/host/format-1", ROOT / "tests/host/format-1"),
        ("list",),
        ("list", "-b", "desktop"),
        ("list", "-b", "frdm_k64f", "--runtime", "zephyr"),
    ],
    ids=lambda command: command[0],
)
def test_reading_commands_install_nothing(machine, cli, tmp_path, command):
    launched = subprocess.run([ROOT / "cipherbench", *command], capture_output=True, text=True)
    assert launched.returncode == 2
    assert "python3-venv" in launched.stderr
    done = cli(*command, env={system.INSTALL: "yes"})
    assert done.status != 2, done.err
    assert not machine()
    assert not [*(tmp_path / "cache").glob("[rsz]*/*")]


def test_a_misspelt_setting_is_refused(monkeypatch):
    monkeypatch.setenv(system.INSTALL, "no")
    with pytest.raises(Unusable, match="should be ask, yes or never"):
        system.may_install("Renode")
