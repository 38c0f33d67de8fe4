"""The engine and every portable provider under AddressSanitizer and UBSan."""

import sys

import pytest

from cipherbench.catalogue import boards
from cipherbench.catalogue import libraries as catalogue
from cipherbench.firmware.fetch import sources
from conftest import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the desktop target needs Linux")

# On x86 three libraries load unaligned words by default. Each has its own switch against that.
SANITIZE = (
    "-DEXTRA_CFLAGS=-O0 -fsanitize=address,undefined -fno-sanitize-recover=all "
    "-DBR_LE_UNALIGNED=0 -DLTC_NO_FAST -DWOLFSSL_USE_ALIGN"
)
PORTABLE = [
    library
    for library in catalogue.built_in()
    if library.manifest.source and library.runs_on(boards.named("desktop"), "desktop")
]
CONTROLS = {"peeks": "heap-buffer-overflow", "overflows": "signed integer overflow"}


@pytest.fixture(scope="module")
def run(cli):
    """A sanitizer's report ends the process, which makes its case's rows errors."""
    providers = {case.provider for library in PORTABLE for case in library.cases}
    only = [f"--only={name}/*" for name in (*providers, "my-aes", *CONTROLS)]
    # Where the desktop would link the system's build, which has no sanitizer in it.
    trees = [
        f"--source={library.name}={sources.obtain(library).path}"
        for library in PORTABLE
        if library.manifest.system
    ]
    return cli(
        "run",
        "-b",
        "desktop",
        *only,
        *trees,
        "--sizes",
        "16,33,640",
        "--samples",
        "1",
        "--provider",
        ROOT / "examples/my-aes",
        "--provider",
        ROOT / "tests/desktop/planted",
        "-o",
        "out",
        "--",
        SANITIZE,
        "-DCONFIG_CIPHERBENCH_PIECE_BYTES=512",
        status=1,
    )


@pytest.mark.parametrize("library", PORTABLE, ids=lambda library: library.name)
def test_library_is_clean(run, library):
    cases = set(map(str, library.cases))
    rows = [row for row in run.rows if row["case"] in cases]
    assert [row["case"] for row in rows if row["status"] != "ok"] == [], run.err[:1500]
    skipped = {skip["case"] for skip in run.results["skipped"] if "does not" in skip["reason"]}
    assert rows
    assert {row["case"] for row in rows} >= cases - skipped


@pytest.mark.parametrize(("provider", "report"), CONTROLS.items())
def test_sanitizers_are_awake(run, provider, report):
    assert run.row(f"{provider}/aes-128/ecb/encrypt", 16)["detail"] == "it faulted"
    assert report in run.err
