"""Why CMake or Zephyr could not build at all, from what they printed."""

import re
from collections.abc import Iterator

from cipherbench import system

_ALLOWLIST = "to the allowlist in the workspace's west.yml, and run `west update`"
_CAUSES = (
    (
        r"CMake (\S+) or higher is required\.\s+You are running version (\S+)",
        "This needs CMake {0} or later, and the one on PATH is {1}. `pipx install cmake` gets the "
        "newest: put it first on PATH.",
    ),
    (
        r'Could NOT find Python3.*?unsuitable version\s+"(.+?)".*?at\s+least\s+"(.+?)"',
        "This Zephyr needs Python {1} or later, and west ran under {0}. Make a virtual environment "
        "with a newer one, `pip install -r zephyr/scripts/requirements-base.txt` there, and "
        "activate it.",
    ),
    (
        r"(?:No module named '|Missing (?=\w+ dependency))(\w+)",
        "The Python that runs west lacks the module {0}. Run `west packages pip --install`.",
    ),
    (
        r'Target "tfm" not found|No target "tfm"',
        "This is a non-secure (/ns) target, which needs TF-M, and the workspace lacks it. Choose "
        f"the board without /ns, or add trusted-firmware-m {_ALLOWLIST}.",
    ),
    (
        r"add_subdirectory given source\s+\S*(?:tf.psa.crypto|TF_PSA_CRYPTO)",
        f"This Zephyr's Mbed TLS needs a second module. Add tf-psa-crypto {_ALLOWLIST}.",
    ),
    (
        r"fatal error: (cmsis_\w+\.h|core_cm\w+\.h): No such file",
        f"{{0}} is missing, which CMSIS has. Add cmsis_6 {_ALLOWLIST}.",
    ),
    (
        r"zephyr/(?:boards|dts|soc|drivers)/\S+:\d+:\d+: fatal error: (\S+): No such file",
        "Zephyr's files for this board include {0}, which the workspace lacks. Such files come "
        f"with the vendor's HAL: add its hal_ project {_ALLOWLIST}.",
    ),
)
_KCONFIG_WARNING = re.compile(r"^(?:\S+:\d+: )?warning: .*(?:\n(?!\n|\S+:\d+: |error:).+)*", re.M)
_KCONFIG_BOILERPLATE = re.compile(r" \(defined at [^)]*\)| See http.*")
_SHOWN_WARNINGS = 8
# CMake writes NAME-NOTFOUND into a command in place of a program that it did not find.
_NOT_FOUND = re.compile(r"\b([A-Z]\w*)-NOTFOUND'?(?:: (?:command )?not found| is not recognized)")
_PROGRAMS = {
    "GPERF": system.program("gperf", "gperf", "gperf", "oss-winget.gperf"),
    "DTC": system.program("dtc", "device-tree-compiler", "dtc", "oss-winget.dtc"),
}


def lacks_a_program(output: str) -> bool:
    """Whether CMake must run again, to find a program that the user may install meanwhile."""
    return bool(_NOT_FOUND.search(output))


def _kconfig_warnings(output: str) -> Iterator[str]:
    for warning in _KCONFIG_WARNING.findall(output):
        yield _KCONFIG_BOILERPLATE.sub("", " ".join(warning.split()))[:400]


def of(output: str) -> str:
    """Return the cause with the next step, or nothing if it is none of the known ones."""
    if "Aborting due to Kconfig warnings" in output:
        # Those about a value that did not hold are printed too, and stop nothing.
        warnings = sorted(_kconfig_warnings(output), key=lambda text: " was assigned the " in text)
        return "\n".join(["Kconfig stopped at these warnings:", *warnings[:_SHOWN_WARNINGS]])
    if missing := _NOT_FOUND.search(output):
        need = _PROGRAMS.get(missing[1])
        step = f"Run: {need.route()}" if need else "Install it, and try again."
        return f"The build needs {missing[1].lower()}, which is not on PATH. {step}"
    for sign, text in _CAUSES:
        if found := re.search(sign, output, re.DOTALL):
            return text.format(*found.groups())
    return ""
