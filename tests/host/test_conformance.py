"""Published vectors, and Botan's answers, through the table of offers. `-s` shows the counts."""

import re
import struct
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pytest

import vectors
from cipherbench.bench import desktop
from cipherbench.cases import Case
from cipherbench.catalogue import boards, packages
from cipherbench.catalogue import libraries as catalogue
from cipherbench.firmware import build, workspace
from conftest import ROOT

DRIVER = catalogue.Library(ROOT / "tests" / "conformance", catalogue.Manifest(), ())
QEMU = (
    "qemu-system-arm", "-machine", "mps2-an385", "-no-reboot", "-display", "none",
    "-monitor", "none", "-nic", "none", "-serial", "stdio",
)  # fmt: skip
WEAK_DES_KEY = bytes([1] * 8)
SAMPLE = 200
"""About how many vectors of each algorithm a provider gets in QEMU, if the desktop has it too."""
NOT_ON_THE_DESKTOP = ("wolfcrypt-asm", "nettle", "tinycrypt")
"""The desktop's Nettle is the distribution's build."""


def field(*parts):
    content = b"".join(parts)
    return struct.pack("<I", len(content)) + content


@dataclass(frozen=True)
class Driver:
    runtime: str
    elf: Path
    cases: frozenset

    @property
    def providers(self):
        return sorted({case.provider for case in self.cases})

    def run(self, provider, by_algorithm):
        """Return each case's vectors passed, declined and failed, and the first that failed."""
        groups = (
            field(f"{provider}/{algorithm}/??crypt\0".encode())
            + field(*(field(part) for vector in some for part in vector))
            for algorithm, some in by_algorithm.items()
        )
        file = self.elf.with_name("vectors")
        file.write_bytes(b"".join(groups) + field())
        loader = f"loader,file={file},addr=0x21000000,force-raw=on"
        emulated = [*QEMU, "-kernel", self.elf.with_suffix(".bin"), "-device", loader]
        with file.open("rb") as stream:
            done = subprocess.run(
                [self.elf] if self.runtime == "desktop" else emulated,
                stdin=stream if self.runtime == "desktop" else subprocess.DEVNULL,
                env=desktop.environment(provider.endswith(packages.SOFT)),
                capture_output=True, text=True, timeout=300,
            )  # fmt: skip
        assert done.stdout.endswith("done\n"), (provider, done.stdout[-300:], done.stderr)
        found = re.findall(r"case=(\S+) tally=(\d+),(\d+),(\d+) first=(-?\d+)", done.stdout)
        tallies = {Case.parse(case): tuple(map(int, numbers)) for case, *numbers in found}
        return {case: tally for case, tally in tallies.items() if case in self.cases}


@pytest.fixture(scope="module", params=["desktop", "bare", "zephyr"])
def driver(request, tmp_path_factory):
    runtime = request.param
    board = boards.named("desktop" if runtime == "desktop" else "mps2/an385")
    libraries = [one for one in catalogue.built_in() if one.runs_on(board, runtime)]
    if runtime == "zephyr":
        if not workspace.current():
            pytest.skip("TinyCrypt is a west module, and this is no west workspace")
        libraries = [one for one in libraries if one.name == "tinycrypt"]
    present = map(packages.as_installed, libraries) if runtime == "desktop" else libraries
    cases = frozenset(case for one in present for case in one.cases if not case.is_setkey)
    contents = build.Contents((*libraries, DRIVER))
    image = build.image(build.Recipe(board, runtime), contents, tmp_path_factory.mktemp(runtime))
    return Driver(runtime, image.elf, cases)


def may_decline(case, vector):
    """What each library says that it lacks. Anything else that is declined is a failure."""
    if case.provider.startswith("wolfcrypt") and case.mode == "gcm":
        return len(vector.tag) < 12
    if case.provider == "wolfcrypt-asm" and case.mode in ("ctr", "cfb", "ofb"):
        return len(vector.plain) % 16 != 0
    if case.provider == "tinycrypt" and case.mode == "ccm":
        return len(vector.iv) != 13
    if case.provider == "libgcrypt" and case.cipher.endswith("des"):
        return vector.key[:8] == WEAK_DES_KEY
    return False


def check(driver, provider, by_algorithm, source):
    tallies = driver.run(provider, by_algorithm)
    own = (case for case in driver.cases if case.provider == provider)
    assert set(tallies) == {case for case in own if case.algorithm in by_algorithm}
    totals, faults = Counter(), []
    for case, (passed, declined, failed, first) in tallies.items():
        given = [one for one in by_algorithm[case.algorithm] if case.decrypts or not one.forged]
        excused = sum(may_decline(case, vector) for vector in given)
        if (passed, declined) != (len(given) - excused, excused):
            example = by_algorithm[case.algorithm][first] if failed else ""
            faults.append(f"{case}: {failed} failed, {declined} declined, not {excused} {example}")
        if case.decrypts:
            totals.update(passed=passed, declined=declined)
    print(f"{driver.runtime} {provider} {source}: {dict(totals)}")
    return faults


def test_the_package_is_read_whole():
    counts = Counter()
    for algorithm, some in vectors.published().items():
        counts[algorithm.partition("-")[0]] += len(some)
    print(counts, counts.total())
    assert len(vectors.published()["aes-128/gcm"]) == 2 * 7875
    assert counts.keys() == {"aes", "3des", "des", "camellia", "blowfish", "seed", "sm4"}


def test_published_vectors_pass(driver):
    every = vectors.published()
    sample = {name: some[:: len(some) // SAMPLE | 1] for name, some in every.items()}
    faults = []
    for provider in driver.providers:
        whole = driver.runtime == "desktop" or provider in NOT_ON_THE_DESKTOP
        faults += check(driver, provider, every if whole else sample, "published")
    assert not faults, "\n".join(faults)


def test_every_case_agrees_with_botan(driver):
    made = vectors.from_botan()
    assert {case.algorithm for case in driver.cases} <= made.keys()
    faults = [fault for name in driver.providers for fault in check(driver, name, made, "Botan")]
    assert not faults, "\n".join(faults)


def test_a_wrong_vector_fails(driver):
    def spoilt(data):
        return data[:-1] + bytes([data[-1] ^ 1])

    cbc, ccm = (vectors.published()[f"aes-128/{mode}"][-1] for mode in ("cbc", "ccm"))
    wrong = {
        "aes-128/cbc": [cbc, cbc._replace(sealed=spoilt(cbc.sealed))],
        "aes-128/ccm": [ccm, ccm._replace(tag=spoilt(ccm.tag))],
    }
    for provider in driver.providers:
        assert set(driver.run(provider, wrong).values()) == {(1, 0, 1, 1)}, provider
