"""What CMake learns of a library.toml, in a build with or without the host tool."""

import json
import shutil
import subprocess
import sys

import pytest

from cipherbench import system
from cipherbench.firmware.fetch import workspace
from conftest import ROOT

M4 = "CPU_CORTEX_M ARMV7_M_ARMV8_M_MAINLINE CPU_CORTEX_M4 DT_HAS_NORDIC_NRF_ECB_ENABLED"


def read(folder, manifest, symbols=M4):
    (folder / "library.toml").write_bytes(manifest.encode())
    lines = (f"CONFIG_{symbol}=y\n" for symbol in symbols.split())
    (folder / ".config").write_text("".join(["# CONFIG_CPU_HAS_FPU is not set\n", *lines]))
    command = [sys.executable, ROOT / "app/cmake/manifest.py", folder, folder / ".config"]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("manifest", "symbols", "unmet"),
    [
        ('needs = ["dsp", "thumb2", "nordic,nrf-ecb"]', M4, ""),
        ('needs = ["dsp"]', "CPU_CORTEX_M33 ARMV8_M_DSP", ""),
        ('needs = ["dsp"]', "CPU_CORTEX_M33", "dsp"),
        ('needs = ["fpu", "dsp", "riscv"]', M4, "fpu and riscv"),
        ('needs = ["zba", "zbb"]', "RISCV RISCV_ISA_EXT_ZBA", "zbb"),
        ('needs_any = ["st,stm32-aes", "dsp"]', M4, ""),
        ('needs_any = ["st,stm32-aes", "fpu"]', M4, "st,stm32-aes or fpu"),
        ("\ufeff  needs = [\r\n  'fpu', # not \"riscv\" [yet]\r\n]\r\n", M4, "fpu"),
        ('[system]\nneeds = ["fpu"]', M4, ""),
    ],
)
def test_a_library_is_absent_for_just_what_the_board_lacks(tmp_path, manifest, symbols, unmet):
    absent = json.loads(read(tmp_path, manifest, symbols).stdout)["absent"]
    assert absent == (unmet and f"it needs {unmet}, which this board lacks")


@pytest.mark.parametrize(
    ("manifest", "cause"), [('needs = ["dsp"', "not valid TOML"), ('needs = "dsp"', "a list")]
)
def test_a_bad_manifest_is_refused_with_the_cause(tmp_path, manifest, cause):
    done = read(tmp_path, manifest)
    assert done.returncode and cause in done.stderr and "Traceback" not in done.stderr


@pytest.mark.skipif(not workspace.current(), reason="it needs a west workspace")
@pytest.mark.parametrize(
    ("board", "absent"),
    [("nucleo_f439zi", ""), ("nucleo_g071rb", "it needs dsp, which this board lacks")],
)
def test_plain_west_meets_dsp_on_a_cortex_m4_and_not_on_an_m0plus(tmp_path, board, absent):
    folder = shutil.copytree(ROOT / "examples/my-aes", tmp_path / "my aes")
    (folder / "library.toml").write_text("needs = ['dsp']\nlicence = 'MIT; \"or\" ${so}'\n")
    space = workspace.current()
    arguments = [*space.arguments_for("arm"), f"-DCIPHERBENCH_PROVIDER_DIRS={folder}"]
    command = space.configure(board, ROOT / "app", tmp_path / "build", arguments)
    system.run(command, "west build", space.topdir, space.env)
    unit = tmp_path / "build/units/own1_my_aes"
    about = set((unit / "about.txt").read_text().splitlines())
    assert {f"absent={absent}", 'licence=MIT; "or" ${so}'} <= about
    assert (unit / "sealing.txt").exists() == (not absent)
