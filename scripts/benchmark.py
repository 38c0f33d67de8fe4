"""Time the tool itself, and print the tables of docs/internals/speed.md. For an idle Linux.

    scripts/python scripts/benchmark.py [rows] [ratios] [commands] [fresh] [cold]

`rows`, `ratios` and `cold` time the first release too, from this repository's history.
Inside a west workspace they also time the Zephyr runtime, and `rows` times Zephyr's own Mbed TLS
benchmark in the same Renode. Everything is built afresh, unless CIPHERBENCH_CACHE names a cache.
"""

import functools
import os
import re
import shutil
import statistics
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

FIRST_RELEASE = "19aaa16214bd89e9ced64b3fb24bcb0206b202a0"
FIRST_ROWS = ("--suite", "block-ciphers", "--release", "wolfcrypt=5.7")
"""What the first release's standard suite measured."""
CASE = "mbedtls/aes-128/cbc/encrypt"
TUNE = ("tune", "aes-128/gcm", "--size", "1K")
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


def warm(*arguments: str | Path, tool: Path = cache.PROJECT, times: int = 1) -> Cost:
    """The median cost once everything is built."""
    timed(*arguments, tool=tool)
    costs = [timed(*arguments, tool=tool) for _ in range(times)]
    return sorted(costs, key=lambda cost: cost.seconds)[times // 2]


def first_release() -> Path:
    def check_out(folder: Path) -> None:
        system.run(["git", "clone", "--no-checkout", cache.PROJECT, folder / "tree"], "git clone")
        system.run(["git", "checkout", FIRST_RELEASE], "git checkout", folder / "tree")

    return cache.once(f"benchmark/{FIRST_RELEASE}", check_out) / "tree"


def runtimes() -> list[str]:
    return ["bare", "zephyr"] if workspace.current() else ["bare"]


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
    yield "nRF52840 in Renode", "Runtime", "Rows", "Seconds", "Rows a second", "Ratio"
    if rival:
        yield "Zephyr's Mbed TLS benchmark", "", "", "", f"{rival:.2f}", "1"
    runs = (
        ("Release 0.1.0", first_release(), ()),
        ("The same rows today", cache.PROJECT, FIRST_ROWS),
        ("Today's standard suite", cache.PROJECT, ()),
    )
    for runtime in runtimes():
        for name, tool, options in runs:
            run = ("run", "--runtime", runtime, *options, *into(scratch / "rows"))
            seconds = warm(*run, tool=tool, times=3 if tool == cache.PROJECT else 1).seconds
            count = len(store.load(scratch / "rows").rows)
            ratio = f"{count / seconds / rival:.0f}" if rival else "needs a west workspace"
            yield name, runtime, str(count), f"{seconds:.1f}", f"{count / seconds:.1f}", ratio


def after_an_edit(scratch: Path, tool: Path) -> float:
    """A provider of the user's is changed, built and measured. Its table is the answer."""
    folder = Path(tempfile.mkdtemp(dir=scratch)) / "my-aes"
    shutil.copytree(first_release() / "examples" / "my-aes", folder)
    case = ("--provider", folder, "--only", "my-aes/aes-128/ecb/encrypt")
    seconds = []
    for edit in range(4):
        with (folder / "my_aes.c").open("a", encoding="utf-8") as source:
            source.write(f"int edit_{edit}(void) {{ return {edit}; }}\n")
        run = ("run", "--runtime", "bare", *case, *into(scratch / "edited"))
        seconds.append(timed(*run, tool=tool).seconds)
    return statistics.median(seconds[1:])


def after_a_run(scratch: Path, tool: Path, runtime: str, *command: str | Path) -> float:
    """A command's first use, once the standard suite has been built."""
    run = ("run", "--runtime", runtime, "--build-only", "--no-footprint", *into(scratch / "built"))
    timed(*run, *(FIRST_ROWS if FIRST_ROWS[1] in command else ()), tool=tool)
    return timed(*command, "--runtime", runtime, tool=tool).seconds


def side_by_side(name: str, job: Callable[[Path], float]) -> tuple[str, ...]:
    then, now = job(first_release()), job(cache.PROJECT)
    return name, f"{then:.1f}", f"{now:.1f}", f"{then / now:.1f}"


def ratios(scratch: Path) -> Iterator[tuple[str, ...]]:
    one = ("run", "--runtime", "bare", "--only", CASE, *into(scratch / "one"))

    def leaks(tool: Path) -> float:
        same_cases = FIRST_ROWS if tool == cache.PROJECT else ()
        return after_a_run(scratch, tool, "bare", "leaks", *same_cases)

    def tune(runtime: str, tool: Path) -> float:
        output = ("-o", Path(tempfile.mkdtemp(dir=scratch)) / "tuned")
        return after_a_run(scratch, tool, runtime, *TUNE, *output)

    jobs: dict[str, Callable[[Path], float]] = {
        "One case": lambda tool: warm(*one, tool=tool, times=5).seconds,
        "One case, after an edit to its source": functools.partial(after_an_edit, scratch),
        "One case at 2.5 MiB": lambda tool: timed(*one, "--sizes", "2.5M", tool=tool).seconds,
        "`leaks` on the suite of 0.1.0": leaks,
    }
    for runtime in runtimes():
        jobs[f"`tune aes-128/gcm`, {runtime}"] = functools.partial(tune, runtime)
    yield "Seconds", "Release 0.1.0", "Today", "Ratio"
    for name, job in jobs.items():
        yield side_by_side(name, job)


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
    bare, sizes, profiles = ("--runtime", "bare"), ("1K", "256K"), into(scratch / "profile")
    qemu = ("run", "-b", "mps2/an385", *bare, "--no-footprint")
    yield "Command", "Small", "", "Large", ""
    yield "`--help`", "", str(warm("--help")), "", ""
    yield "`doctor`", "", str(warm("doctor")), "", ""
    yield "`list`", "", str(warm("list", *bare)), "", ""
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
    first, second = (str(warm("profile", CASE, *bare, "--size", size, *profiles)) for size in sizes)
    yield "`profile`", sizes[0], first, sizes[1], second


def fresh(scratch: Path) -> Iterator[tuple[str, ...]]:
    clone = scratch / "clone"
    system.run(["git", "clone", cache.PROJECT, clone], "git clone")
    env = {"CIPHERBENCH_CACHE": str(scratch / "cache"), "PIP_NO_CACHE_DIR": "1"}
    run = ("run", "--runtime", "bare", *into(scratch / "fresh"))
    yield "From a fresh clone and an empty cache", "Seconds"
    yield "First table", f"{timed(*run, tool=clone, env=env).seconds:.0f}"
    yield "The same again", f"{timed(*run, tool=clone, env=env).seconds:.0f}"


def cache_without_builds(folder: Path) -> dict[str, str]:
    folder.mkdir()
    for kept in "python", "renode", "sources":
        (cache.root() / kept).mkdir(parents=True, exist_ok=True)
        (folder / kept).symlink_to(cache.root() / kept)
    return {"CIPHERBENCH_CACHE": str(folder)}


def cold(scratch: Path) -> Iterator[tuple[str, ...]]:
    def tune(runtime: str, tool: Path) -> float:
        folder = Path(tempfile.mkdtemp(dir=scratch))
        env = cache_without_builds(folder / "cache") | {"CCACHE_DISABLE": "1"}
        return timed(
            *TUNE, "--runtime", runtime, "-o", folder / "tuned", tool=tool, env=env
        ).seconds

    yield "`tune aes-128/gcm` with nothing built", "Release 0.1.0", "Today", "Ratio"
    timed("--help", tool=first_release())
    for runtime in runtimes():
        yield side_by_side(runtime, functools.partial(tune, runtime))


def main() -> None:
    parts = {part.__name__: part for part in (rows, ratios, commands, fresh, cold)}
    if unknown := set(sys.argv[1:]) - set(parts):
        sys.exit(f"no part named {', '.join(unknown)}\n\n{__doc__}")
    with tempfile.TemporaryDirectory() as scratch:
        if "CIPHERBENCH_CACHE" not in os.environ:
            os.environ.update(cache_without_builds(Path(scratch, "own-cache")))
        for name in sys.argv[1:] or parts:
            for index, cells in enumerate(parts[name](Path(scratch))):
                if index == 0:
                    print(f"\n| {' | '.join(cells)} |\n{'|---' * len(cells)}|")
                else:
                    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
