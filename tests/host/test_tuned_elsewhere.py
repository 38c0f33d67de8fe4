"""What `tune` writes names no folder of this machine, and compiles from its own copies."""

import subprocess

from cipherbench import cache
from cipherbench.firmware.fetch import toolchain
from conftest import ROOT


def test_the_files_of_a_users_provider_stand_alone(cli):
    words = ["aes-128/ecb", "--provider", ROOT / "examples/my-aes"]
    done = cli("tune", *words, "--only", "my-aes/*", "--size=16", "--json", "-o", "out", status=0)
    out = done.folder / "out"
    for text in [done.out, *(file.read_text() for file in out.rglob("*") if file.is_file())]:
        assert not [top for top in (ROOT, cache.root(), done.folder) if str(top) in text]
    flags = ["-c", "-Wall", "-Wextra", "-Werror", "--specs=picolibc.specs", "example.c"]
    subprocess.run([f"{toolchain.prefix()}gcc", *flags], cwd=out, check=True)
