"""Time the tool itself, and print the tables of docs/speed.md. For Linux, on an idle machine.

    scripts/python scripts/benchmark.py [rows] [commands] [fresh]

Inside a west workspace, `rows` also runs the Zephyr runtime, and Zephyr's own Mbed TLS benchmark
in the same Renode to compare with.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from cipherbench import cache, system
from cipherbench.analysis import store
from cipherbench.bench import renode
from cipherbench.catalogue import boards
from cipherbench.firmware import toolchain, workspace

CASE = "mbedtls/aes-128/cbc/encrypt"
CIPHER_ROW = re.compile(rb"(?:3?DES|AES|ARIA|CAMELLIA)\S* *:.*KiB/s")
RIVAL_ROWS = 12
LOOP = ".syntax unified;.thumb;.global f;.thumb_func;f: ldr r0, ={};1: subs r0, #1;bne 1b;bx lr\n"


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    """The peak of the largest process."""

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def timed(*arguments: str | Path, tool: Path = cache.PROJECT, env: Mapping[str, str] = {}) -> Cost:
    command = [tool / "cipherbench", *arguments]
    with tempfile.TemporaryFile() as said:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=said, stderr=said, env={**os.environ, **env})
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if process.returncode:
            said.seek(0)
            sys.exit(f"{command} failed:\n{said.read().decode()[-2000:]}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def warm(*arguments: str | Path) -> Cost:
    """The cost once everything is built."""
    timed(*arguments)
    return timed(*arguments)


def into(folder: Path) -> tuple[str | Path, ...]:
    return ("-o", folder, "--overwrite")


def rival_rows_a_second(scratch: Path, space: workspace.Workspace) -> float:
    """Zephyr's benchmark from its first cipher row, on our platform less the timing model."""
    build: system.Command = ["build", "-b", boards.DEFAULT, "-d", scratch / "rival"]
    source = space.zephyr_base / "tests/benchmarks/mbedtls"
    system.run(
        [*space.west, *build, source, "--", *space.arguments_for("arm")],
        "its build",
        space.topdir,
        space.env,
    )
    blocks = (renode.FOLDER / "nrf52840.repl").read_text("utf-8").split("\n\n")
    plain = [block for block in blocks if "timing:" not in block]
    plain.append("rng: Miscellaneous.NRF52840_RNG @ sysbus 0x4000D000\n    -> nvic@13\n")
    (scratch / "plain.repl").write_text("\n\n".join(plain), "utf-8")
    (scratch / "plain.resc").write_text(
        "mach create\nmachine LoadPlatformDescription $ORIGIN/plain.repl\n"
        f"include {renode.quoted(renode.FOLDER / 'boot.resc')}\n",
        "utf-8",
    )
    times = []
    with renode.board(str(scratch / "plain"), scratch / "rival/zephyr/zephyr.elf") as uart:
        uart.settimeout(120)
        for line in uart.makefile("rb"):
            if CIPHER_ROW.search(line):
                times.append(time.perf_counter())
            if len(times) > RIVAL_ROWS:
                break
    return RIVAL_ROWS / (times[-1] - times[0])


def rows(scratch: Path) -> Iterator[tuple[str, ...]]:
    space = workspace.current()
    rival = rival_rows_a_second(scratch, space) if space else None
    yield "Standard suite, nRF52840 in Renode", "Rows", "Seconds", "Rows a second", "Ratio"
    if rival:
        yield "Zephyr's Mbed TLS benchmark", "", "", f"{rival:.2f}", "1"
    for runtime in ["bare", *["zephyr"] * bool(space)]:
        seconds = warm("run", "--runtime", runtime, *into(scratch / runtime)).seconds
        count = len(store.load(scratch / runtime).rows)
        ratio = f"{count / seconds / rival:.0f}" if rival else "needs a west workspace"
        yield runtime, str(count), f"{seconds:.1f}", f"{count / seconds:.1f}", ratio


def loop(scratch: Path, rounds: int) -> Path:
    source = scratch / f"loop{rounds}.s"
    source.write_text(LOOP.format(rounds), "utf-8")
    flags = ["-mcpu=cortex-m4", "-nostdlib", "-Wl,-e,f"]
    system.run(
        [f"{toolchain.prefix()}gcc", *flags, source, "-o", source.with_suffix(".elf")], "gcc"
    )
    return source.with_suffix(".elf")


def commands(scratch: Path) -> Iterator[tuple[str, ...]]:
    small, large = scratch / "small", scratch / "large"
    bare = ("--runtime", "bare")
    qemu = ("run", "-b", "mps2/an385", *bare, "--no-footprint")
    yield "Command", "Small", "", "Large", ""
    yield "`--help`", "", str(warm("--help")), "", ""
    yield "`doctor`", "", str(warm("doctor")), "", ""
    yield "`list`", "", str(warm("list", *bare)), "", ""
    one = ("run", *bare, "--only", CASE, *into(scratch / "one"))
    yield (
        "`run`, one case",
        "3 sizes",
        str(warm(*one)),
        "2.5 MiB",
        str(timed(*one, "--sizes", "2.5M")),
    )
    costs = warm(*qemu, *into(small)), timed(*qemu, "--suite", "full", *into(large))
    few, many = (f"{len(store.load(folder).rows):,} rows" for folder in (small, large))
    yield "`run` in QEMU", few, str(costs[0]), many, str(costs[1])
    jobs: dict[str, Callable[[Path], tuple[str | Path, ...]]] = {
        "import": lambda folder: (folder / "uart.log", *into(scratch / "imported")),
        "report": lambda folder: (folder, "-o", folder / "again.html"),
        "compare": lambda folder: (folder, folder),
    }
    for name, arguments in jobs.items():
        first, second = (str(timed(name, *arguments(folder))) for folder in (small, large))
        yield f"`{name}`", few, first, many, second
    first, second = (
        str(warm("cycles", loop(scratch, rounds), "--call", "f", "--core", "cortex-m4"))
        for rounds in (500_000, 5_000_000)
    )
    yield "`cycles`", "1 M instructions", first, "10 M", second
    yield (
        "`leaks`",
        "one case",
        str(warm("leaks", *bare, "--only", CASE)),
        "standard suite",
        str(timed("leaks", *bare)),
    )
    first, second = (
        str(timed("tune", "aes-128/gcm", *bare, "--size", size, "-o", scratch / f"tune{size}"))
        for size in ("1K", "10K")
    )
    yield "`tune aes-128/gcm`", "1 KiB", first, "10 KiB, built", second


def fresh(scratch: Path) -> Iterator[tuple[str, ...]]:
    clone = scratch / "clone"
    system.run(["git", "clone", cache.PROJECT, clone], "git clone")
    env = {"CIPHERBENCH_CACHE": str(scratch / "cache"), "PIP_NO_CACHE_DIR": "1"}
    run = ("run", "--runtime", "bare", *into(scratch / "fresh"))
    yield "From a fresh clone and an empty cache", "Seconds"
    yield "First table", f"{timed(*run, tool=clone, env=env).seconds:.0f}"
    yield "The same again", f"{timed(*run, tool=clone, env=env).seconds:.0f}"


def main() -> None:
    parts = {part.__name__: part for part in (rows, commands, fresh)}
    if unknown := set(sys.argv[1:]) - set(parts):
        sys.exit(f"no part named {', '.join(unknown)}\n\n{__doc__}")
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            for index, cells in enumerate(parts[name](Path(scratch))):
                rule = "\n" + "|---" * len(cells) + "|" if index == 0 else ""
                print("\n" * (index == 0) + f"| {' | '.join(cells)} |{rule}", flush=True)


if __name__ == "__main__":
    main()
