"""The installed tool, away from the checkout, and the launcher on a machine that lacks things."""

import os
import shutil
import subprocess
import sys

import pytest

from cipherbench import system
from cipherbench.errors import Unusable
from conftest import ROOT

PIP = [sys.executable, "-m", "pip", "-q"]
CASE = "mbedtls/aes-128/cbc/encrypt"


def from_wheel(folder):
    subprocess.run([*PIP, "wheel", "--no-deps", "-w", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def from_git(folder):
    """Commits the files to a new repository. pip's partial clone of a shallow checkout would start
    one fetch inside another, without end."""
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    repository = folder / "repository"
    listing = ["git", "-c", f"safe.directory={ROOT}", "ls-files", "-z"]
    for name in system.run(listing, "git ls-files", ROOT).split("\0"):
        if (ROOT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "--force", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        system.run([*git, *step], "git", repository)
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize(
    ("source", "board"), [(from_wheel, "nrf52840dk/nrf52840"), (from_git, "mps2/an385")]
)
def test_main_job_runs_from_an_installation_in_a_path_with_spaces(cli, tmp_path, source, board):
    site = tmp_path / "my site (2)"
    subprocess.run([*PIP, "install", "--no-deps", "--target", site, source(tmp_path)], check=True)
    installed = {"PYTHONPATH": str(site)}
    assert str(site / "cipherbench/project/examples") in cli("doctor", env=installed).out
    run = cli("run", "-b", board, "--only", CASE, "-o", "out", env=installed, status=0)
    assert [row["status"] for row in run.rows] == ["ok"] * 3


def test_without_rights_the_error_is_one_command(monkeypatch, tmp_path):
    (tmp_path / "apt-get").symlink_to(shutil.which("false"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(Unusable, match=r"Run: sudo sh -c '.* cmake ninja-build qemu-system-arm'$"):
        system.ensure(system.CMAKE, system.NINJA, system.QEMU)


def test_a_machine_with_no_programs_is_told_all_that_the_tests_need(tmp_path):
    (tmp_path / "apt-get").symlink_to(shutil.which("false"))
    modules = f"{ROOT / 'host'}:{ROOT / 'tests/host'}"
    empty = {"PATH": str(tmp_path), "HOME": str(tmp_path), "PYTHONPATH": modules}
    done = subprocess.run(
        [sys.executable, ROOT / "tests/prepare.py"],
        env=empty | {system.INSTALL: "never"},
        capture_output=True,
        text=True,
    )
    assert done.stderr.startswith("error: missing: cmake, ")
    assert "libstdc++-arm-none-eabi-dev gcc-arm-none-eabi" in done.stderr


@pytest.mark.parametrize(("platform", "words"), [("darwin", "brew install"), ("win32", "winget")])
def test_other_systems_get_their_own_route(monkeypatch, platform, words):
    missing = system.Need("QEMU", lambda: False, "", system.QEMU.macos, system.QEMU.windows)
    monkeypatch.setattr(sys, "platform", platform)
    with pytest.raises(Unusable, match=words):
        system.ensure(missing)
