"""The CI recipe of docs/guide/gate.md, run as it is written there, on real builds in Renode."""

import re
import shlex
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from cipherbench.analysis import store
from cipherbench.catalogue import libraries as catalogue
from cipherbench.firmware.fetch import sources
from conftest import COMMAND, ROOT, environment

RECORD, GATE = re.findall(
    r"```sh\n(.*?)```",
    (ROOT / "docs/guide/gate.md").read_text("utf-8"),
    re.DOTALL,
)[:2]
ROW = ("mbedtls/aes-128/cbc/encrypt", 1024, 0, 0, 0)
IN_THE_CBC_LOOP = "mbedtls_xor_no_simd(output, input, ivp, 16);"
DELAY = r'__asm__ volatile("movs r3, #%d\n 1: subs r3, #1\n bne 1b" ::: "r3", "cc");'
CYCLES_A_TURN = 3
ABOUT_3_PERCENT = pytest.approx(0.03, abs=0.003)


def checkout(folder):
    """Return a user's project, which has its own Mbed TLS."""
    (library,) = (each for each in catalogue.built_in() if each.name == "mbedtls")
    for part in ("include", "library"):
        shutil.copytree(sources.obtain(library).path / part, folder / "mbedtls" / part)
    return folder


def follow(recipe, project):
    script = f'cipherbench() {{ {shlex.join(COMMAND)} "$@"; }}\n{recipe}'
    return subprocess.run(
        ["sh", "-ec", script],
        cwd=project,
        env=environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )


def cycles(folder):
    return {row.key: row.median for row in store.load(folder).rows}


def test_an_unchanged_rebuild_passes_and_a_3_percent_slowdown_fails(tmp_path):
    developer, runner = checkout(tmp_path / "developer"), checkout(tmp_path / "runner")
    recorded = follow(RECORD, developer)
    assert recorded.returncode == 0, recorded.stderr
    shutil.copytree(developer / "baseline", runner / "baseline")
    baseline = cycles(runner / "baseline")

    unchanged = follow(GATE, runner)
    assert unchanged.returncode == 0, unchanged.stdout + unchanged.stderr
    assert "Building" in unchanged.stderr and cycles(runner / "new") == baseline

    aes = runner / "mbedtls/library/aes.c"
    source = aes.read_text("utf-8")
    assert source.count(IN_THE_CBC_LOOP) == 1
    # The delay also moves code, which has a cost of its own. The second try allows for that.
    turns, slowdown = 0, 0.0
    for _ in range(3):
        turns += round((0.03 - slowdown) * baseline[ROW] / (ROW[1] // 16) / CYCLES_A_TURN)
        aes.write_text(source.replace(IN_THE_CBC_LOOP, IN_THE_CBC_LOOP + DELAY % turns), "utf-8")
        shutil.rmtree(runner / "new")
        slowed = follow(GATE, runner)
        slowdown = cycles(runner / "new")[ROW] / baseline[ROW] - 1
        if slowdown == ABOUT_3_PERCENT:
            break
    assert slowdown == ABOUT_3_PERCENT
    assert slowed.returncode == 1, slowed.stdout + slowed.stderr
    assert re.search(rf"SLOWER +{ROW[0]} 1 KiB", slowed.stdout)
    assert re.search(r"1 KiB .* cycles in mbedtls_aes_crypt_cbc \+", slowed.stdout)
    assert "mbedtls source hash" in slowed.stdout
    assert f"| SLOWER | {ROW[0]} 1 KiB |" in (runner / "summary.md").read_text("utf-8")
    failed = ElementTree.parse(runner / "junit.xml").findall(".//failure/..")
    assert f"{ROW[0]} 1 KiB" in [case.get("name") for case in failed]
