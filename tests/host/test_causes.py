"""A build that cannot start names its own cause: from CMake's real output, or Zephyr 4.3's."""

import os
import shutil
import sys

import pytest

from cipherbench import system
from cipherbench.catalogue import boards
from cipherbench.firmware.compile import diagnosis
from cipherbench.firmware.configure import facts
from conftest import ROOT

NO_TFM = """CMake Error at /ws/zephyr/cmake/reports/CMakeLists.txt:49 (add_custom_target):
  Error evaluating generator expression:

    $<TARGET_PROPERTY:tfm,TFM_S_ELF_FILE>

  Target "tfm" not found.
"""
NO_HAL = (
    "/ws/zephyr/boards/nxp/frdm_k64f/frdm_k64f-pinctrl.dtsi:9:10: fatal error: "
    "nxp/kinetis/MK64FN1M0VLL12-pinctrl.h: No such file or directory\n"
)
NO_CMSIS = "/ws/zephyr/include/arch.h:2:10: fatal error: cmsis_core.h: No such file or directory\n"
NO_CRYPTO = '  add_subdirectory given source\n  "${ZEPHYR_TF_PSA_CRYPTO_MODULE_DIR}" which is not\n'
KCONFIG = """Merged configuration '/app/prj.conf'

warning: FPU (defined at boards/shields/nxp_m2_wifi_bt/Kconfig.defconfig:142,
arch/Kconfig:1037) was assigned the value 'y' but got the value 'n'. Check these unsatisfied
dependencies: CPU_HAS_FPU (=n). See
http://docs.zephyrproject.org/latest/kconfig.html#CONFIG_FPU and/or look up FPU in the
menuconfig/guiconfig interface.


/app/my.conf:3: warning: attempt to assign the value 'y' to the undefined symbol NO_SUCH

error: Aborting due to Kconfig warnings

CMake Error at /ws/zephyr/cmake/modules/kconfig.cmake:393 (message):
  command failed with return code: 1
"""


def complaint(output, folder):
    return str(facts._complaint(boards.named("some_board"), output, folder / "log"))


@pytest.mark.parametrize(
    ("output", "words"),
    [
        (NO_TFM, "without /ns, or add trusted-firmware-m"),
        (NO_HAL, "MK64FN1M0VLL12-pinctrl.h, which the workspace lacks"),
        (NO_CMSIS, "Add cmsis_6"),
        (NO_CRYPTO, "Add tf-psa-crypto"),
        ("ModuleNotFoundError: No module named 'elftools'", "lacks the module elftools"),
        ("  Missing jsonschema dependency\n", "lacks the module jsonschema"),
        ("/ws/zephyr/include/a.h:1:2: fatal error: cstdint: No such file", "cstdint"),
        ("/bin/sh: 1: GPERF-NOTFOUND: not found", "needs gperf, which is not on PATH"),
        ("CMake Error at x.cmake:1 (message):\n  the moon is full\n", "the moon is full"),
    ],
)
def test_only_a_missing_hal_is_blamed_on_the_hal(output, words, tmp_path):
    for message in (complaint(output, tmp_path), diagnosis.explain(output)):
        assert words in message
        assert ("HAL" in message) == (output == NO_HAL)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("cmake_minimum_required(VERSION 99.1)", "needs CMake 99.1 or later, and the one on PATH"),
        (
            "cmake_minimum_required(VERSION 3.20)\nproject(p NONE)\n"
            "find_package(Python3 3.99 REQUIRED)",
            f"needs Python 3.99 or later, and west ran under 3.{sys.version_info.minor}.",
        ),
    ],
)
def test_a_tool_that_is_too_old_is_named_with_both_versions(lines, words, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(lines)
    done = system.capture(["cmake", "-GNinja", f"-DPython3_EXECUTABLE={sys.executable}"], tmp_path)
    assert words in complaint(done.stdout, tmp_path)


def test_kconfigs_warnings_are_shown_with_the_fatal_one_first():
    assert diagnosis.explain(KCONFIG).splitlines()[1:] == [
        "/app/my.conf:3: warning: attempt to assign the value 'y' to the undefined symbol NO_SUCH",
        "warning: FPU was assigned the value 'y' but got the value 'n'. "
        "Check these unsatisfied dependencies: CPU_HAS_FPU (=n).",
    ]


def test_a_program_is_found_once_it_is_installed(cli, tmp_path):
    provider = shutil.copytree(ROOT / "examples/my-aes", tmp_path / "my-aes")
    (provider / "library.cmake").write_text(
        "find_program(TABULATOR cb-tabulator)\n"
        "add_custom_target(tables COMMAND ${TABULATOR})\n"
        "add_dependencies(${provider_target} tables)\n"
    )
    env = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    env["CIPHERBENCH_CACHE"] = str(tmp_path / "cache")
    run = ("run", "-b", "desktop", "--provider", provider, "--only=my-aes/*", "--build-only")
    run += ("--no-footprint", "-o", "out")
    assert "needs tabulator, which is not on PATH" in cli(*run, env=env, status=2).err
    (tmp_path / "cb-tabulator").symlink_to(shutil.which("true"))
    cli(*run, env=env, status=0)
