"""`west cipherbench`, with this repository as the manifest and as a module in another's."""

import shutil
import sys

import pytest

from cipherbench import cache, system

AS_MANIFEST = "manifest:\n  self: {west-commands: zephyr/west-commands.yml}\n"
AS_MODULE = """manifest:
  projects:
  - {name: cipherbench, url: unused, path: tools/bench, west-commands: zephyr/west-commands.yml}
"""
SHOW_ARGUMENTS = 'printf "[%s]" "$CIPHERBENCH_WEST_PYTHON" "$@"; exit 1\n'


@pytest.mark.parametrize(("manifest", "path"), [(AS_MANIFEST, "top"), (AS_MODULE, "tools/bench")])
@pytest.mark.parametrize(
    "words", [["--help"], ["-h"], ["run", "-v", "--only", "a b*", "--", "-DX=1", "--"], []]
)
def test_every_word_and_the_exit_status_pass_through(tmp_path, manifest, path, words):
    topdir = tmp_path / "with spaces"
    shutil.copytree(cache.PROJECT / "zephyr", topdir / path / "zephyr")
    (topdir / path / "cipherbench").write_text(SHOW_ARGUMENTS)
    for name, text in {
        ".west/config": "[manifest]\npath = top\n",
        "top/west.yml": manifest,
    }.items():
        (topdir / name).parent.mkdir(exist_ok=True)
        (topdir / name).write_text(text)
    done = system.capture([sys.executable, "-m", "west", "cipherbench", *words], topdir)
    assert done.stdout.endswith("".join(f"[{word}]" for word in [sys.executable, *words]))
    assert done.returncode == 1
