"""The user's own trees and providers, and a cache that several runs share."""

import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from cipherbench.catalogue import libraries as catalogue
from cipherbench.firmware.fetch import sources
from conftest import ROOT

QEMU = ("-b", "mps2/an385")
CASE = "mbedtls/des-56/ecb/encrypt"
EXAMPLE = (ROOT / "examples/my-aes/my_aes.c").read_text()


def provider(folder, name, text=EXAMPLE):
    folder.mkdir(exist_ok=True)
    (folder / "aes.c").write_bytes(text.replace("my_aes", name).replace("my-aes", name).encode())
    return ("--provider", folder)


def test_own_tree_is_built_with_its_uncommitted_edits(cli, tmp_path):
    (mbedtls,) = (library for library in catalogue.built_in() if library.name == "mbedtls")
    tree = tmp_path / "my tree"
    for part in "include", "library":
        shutil.copytree(sources.obtain(mbedtls).path / part, tree / part)
    git = ["git", "-C", tree, "-c", "user.name=t", "-c", "user.email=t@example.com"]
    for words in ["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]:
        subprocess.run([*git, *words], check=True)
    commit = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    arguments = ("run", *QEMU, "--only", CASE, "--source", f"mbedtls={tree}", "-o", "out")

    before = cli(*arguments, status=0)
    des = tree / "library/des.c"
    dates = des.stat()
    des.write_text(des.read_text().replace("    DES_IP(X, Y);", "    DES_IP(X, Y); X ^= 1;"))
    os.utime(des, ns=(dates.st_atime_ns, dates.st_mtime_ns))
    after = cli(*arguments, status=1)

    (old,), (new,) = (run.results["images"][0]["libraries"] for run in (before, after))
    assert old["origin"] == f"local tree at commit {commit}"
    assert new["origin"] == f"local tree at commit {commit} with edits"
    assert old["hash"] != new["hash"]
    assert {row["status"] for row in after.rows} == {"wrong"}


def test_provider_that_never_fits_is_named(cli, tmp_path):
    text = EXAMPLE.replace("sbox[256]", "sbox[300000]")
    own = provider(tmp_path, "vast", text)
    assert "more RAM" in cli("run", *QEMU, *own, "--only", "vast/*", status=2).err


def test_compile_error_shows_the_compilers_words(cli, tmp_path):
    own = provider(tmp_path, "broken", EXAMPLE.replace("return 0;", "return zero;"))
    said = cli("run", *QEMU, *own, "--only", "broken/*", status=2).err
    assert "aes.c:" in said
    assert "zero" in said


@pytest.mark.parametrize("name", ["my aes (2)", "9é"])
def test_provider_saved_on_windows_in_any_folder(cli, tmp_path, name):
    own = provider(tmp_path / name, "mine", "\ufeff" + EXAMPLE.replace("\n", "\r\n"))
    run = cli("run", *QEMU, *own, "--only", "mine/*", "-o", "out", status=0)
    assert run.results["images"][0]["libraries"][0]["hash"].startswith("sha256:")


def test_two_first_runs_at_once_share_one_build(cli, tmp_path):
    arguments = ("run", *QEMU, *provider(tmp_path, "twin"), "--only", "twin/*", "-o", "out")
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: cli(*arguments, status=0), range(2))
    assert first.rows == second.rows
    assert (first.err + second.err).count("Building") == 1
